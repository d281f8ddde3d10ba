"""Text as people paste it, and what spaCy users do with a `Doc`."""

import json
import pickle
import warnings

import pytest
import spacy
import toy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab

import spacy_cgcn
from spacy_cgcn.pipeline.annotation.texts import TextBatch
from spacy_cgcn.pipeline.wrapping import unwrap

PROSE = (
    "昨晚，中国女排在杭州奥体中心以3比0战胜日本队，夺得亚运会冠军。"
    "主教练蔡斌在赛后说，队伍将回到北京备战世界女排联赛，袁心玥和李盈莹都会参加。"
)
TWO = "中国女排在杭州获胜；日本队告负。朱婷来到北京。"
PIECES = st.lists(
    st.sampled_from(
        ["中国女排在杭州战胜日本队", "。", "！", "，", " ", "\n", "\r\n", "\u3000", "NBA"]
    ),
    max_size=12,
).map("".join)


def wrapped(text, width, joint="\n"):
    return joint.join(text[at : at + width] for at in range(0, len(text), width))


def names(doc):
    return [("".join(span.text.replace(">", "").split()), span.label_) for span in doc.ents]


def sentences(doc):
    return [sentence.text for sentence in doc.sents]


@pytest.mark.parametrize("joint", ["\n", "\r\n", " \n", "\n  "])
@pytest.mark.parametrize("width", [13, 17, 20, 35])
def test_wrapped_lines_are_tagged_as_if_unwrapped(sports, width, joint):
    text = joint.partition("\n")[2] + wrapped(PROSE, width, joint)
    doc = sports(text)
    assert doc.text == text
    assert names(doc) == names(sports(PROSE))
    assert len(sentences(doc)) == 2


def test_ragged_lines_are_joined_where_a_word_runs_on():
    text = "女排夺冠\n\n昨晚，中国女排在杭州奥\n林匹克体育中心以3比0战胜了老对\n手日本队。"
    assert (
        unwrap(text).text
        == "女排夺冠\n\n昨晚，中国女排在杭州奥林匹克体育中心以3比0战胜了老对手日本队。"
    )


def test_a_quoted_mail_is_unwrapped_and_latin_words_stay_apart():
    text = "> 昨晚他在主场得到30分，帮助 Los\n> Angeles Lakers 战胜了对手。"
    assert unwrap(text).text == "> 昨晚他在主场得到30分，帮助 Los Angeles Lakers 战胜了对手。"


@pytest.mark.parametrize(
    "text",
    [
        "中国女排\n日本女排\n美国女排\n以上球队晋级。",
        "北京首钢男子篮球俱乐部\n广东宏远男子篮球俱乐部\n辽宁本钢男子篮球俱乐部",
        "中国女排3比0战胜日本队，夺得亚运会冠军\n国足公布新一期名单，武磊领衔韦世豪入选\n"
        "郑钦文晋级澳网决赛，将对阵萨巴伦卡",
        "1. 中国女排在杭州战胜了老对手日本队\n"
        "2. 国足公布新一期名单，武磊再次入选\n3. 郑钦文晋级澳网决赛。",
        "冠军：来自云南昆明的长跑选手林晓岚\n亚军：来自贵州毕节的长跑选手何青禾\n时间：昨天。",
        "中国女排3比0战胜日本队夺得亚运会冠军\n" + PROSE,
        "中国女排在杭州\t战胜了老对手日本队\n中国男排在成都\t输给了韩国队。",
    ],
)
def test_lists_and_headlines_stay_apart(text):
    assert unwrap(text).text == text


@given(PIECES)
def test_unwrapping_drops_only_white_space_and_knows_the_way_back(text):
    joined, offsets = unwrap(text)
    assert "".join(joined.split()) == "".join(text.split())
    assert all(text[at] == c or c == " " for at, c in zip(offsets, joined, strict=True))


def test_texts_of_one_batch_are_not_joined(sports):
    lines = wrapped(PROSE, 20).split("\n")
    assert list(map(names, sports.pipe(lines))) == [names(sports(line)) for line in lines]


def test_wrapping_the_test_sentences_costs_under_one_point(sports, data_dir):
    lines = (data_dir / "sportsner" / "test.jsonl").read_text(encoding="utf-8").splitlines()
    rows = list(map(json.loads, lines))
    gold = {(n, s["start"], s["end"], s["label"]) for n, r in enumerate(rows) for s in r["spans"]}

    def f1(width):
        docs = sports.pipe(wrapped(row["text"], width) for row in rows)
        found = {
            (number, start - start // (width + 1), end - end // (width + 1), label)
            for number, doc in enumerate(docs)
            for start, end, label in toy.ents(doc)
        }
        return 200 * len(found & gold) / (len(found) + len(gold))

    assert f1(20) > f1(10_000) - 1


@pytest.mark.parametrize(
    "address",
    [
        "http://t.cn/zOXAaic",
        "ｈｔｔｐ：／／ｔ．ｃｎ／ＮＢＡ",
        "www.nba.com",
        "t.cn/CBA",
        "cctv5@espn.com.cn",
    ],
)
def test_addresses_are_no_entities(sports, address):
    text = f"据{address}，NBA昨晚开赛。"
    assert [span.text for span in sports(text).ents if span.start <= len(address)] == []
    assert "NBA" in [span.text for span in sports(text).ents]
    assert not TextBatch([text]).permissions(["PER"])[1 : 1 + len(address)].any()
    assert TextBatch([text]).permissions(["PER", "EMAIL"]).all()


@pytest.mark.parametrize("dot", "•‧・･∙⋅\u0387")
def test_every_middle_dot_joins_a_name(sports, dot):
    assert f"勒布朗{dot}詹姆斯" in [
        span.text for span in sports(f"勒布朗{dot}詹姆斯得到30分。").ents
    ]


def test_half_an_emoji_is_replaced(sports):
    doc = sports("\ud83d中国女排在杭州获胜。")
    assert doc.text == "\ufffd中国女排在杭州获胜。"
    assert (1, 5, "STeam") in toy.ents(doc)


def test_docs_have_sentences_that_survive_saving(sports):
    expected = [" 他说：“赢了！”", "中国女排在杭州获胜。\n\n", "见 t.cn/a?b=1 和《加油！》\n", "完"]
    doc = sports("".join(expected))
    with warnings.catch_warnings(action="error"):
        copies = [Doc(Vocab()).from_bytes(doc.to_bytes()), pickle.loads(pickle.dumps(doc))]
    for copy in (doc, *copies):
        assert sentences(copy) == expected
    assert doc.ents[0].sent.text == expected[1]
    assert sentences(sports("中国女排")) == ["中国女排"]


@given(st.lists(PIECES, max_size=3))
def test_sentences_cover_the_text_and_cut_no_entity(sports, texts):
    for text, doc in zip(texts, sports.pipe(texts), strict=True):
        assert sentences(doc) == sentences(sports(text))
        assert "".join(sentences(doc)) == text
        assert all(span.end <= span.sent.end for span in doc.ents)


@pytest.mark.parametrize("place", ["first", "last"])
@pytest.mark.parametrize("sourced", [False, True])
def test_another_component_decides_the_sentences(place, sourced):
    nlp = own = toy.trained(steps=0)
    if sourced:
        nlp = spacy.blank("zh")
        nlp.add_pipe("cgcn_ner", source=own)
    assert sentences(nlp(TWO)) == [TWO[:16], TWO[16:]]
    nlp.add_pipe("sentencizer", config={"punct_chars": ["；"]}, **{place: True})
    assert sentences(nlp(TWO)) == [TWO[:10], TWO[10:]]


@given(PIECES)
def test_json_goes_round(sports, text):
    doc = sports(text)
    copy = Doc(Vocab()).from_json(doc.to_json(), validate=True)
    assert (copy.text, toy.ents(copy)) == (text, toy.ents(doc))
    assert [s.strip() for s in sentences(copy)] == [s.strip() for s in sentences(doc)]


def test_a_doc_from_another_vocab(sports):
    doc = sports(Doc(Vocab(), words=["中国", "女排", "在", "杭州", "获胜"], spaces=[False] * 5))
    assert names(doc) == [("中国女排", "STeam"), ("杭州", "SLOC")]
    assert doc.ents[0].sent.text == doc.text


def test_a_relabelled_entity_has_no_confidence():
    nlp = spacy_cgcn.load()
    ruler = nlp.add_pipe("entity_ruler", config={"overwrite_ents": True})
    ruler.add_patterns([{"label": "CITY", "pattern": "杭州"}])
    doc = nlp(TWO)
    saved = DocBin(store_user_data=True, docs=[doc]).to_bytes()
    (restored,) = DocBin(store_user_data=True).from_bytes(saved).get_docs(Vocab())
    for copy in (doc, restored, doc[0:9].as_doc(copy_user_data=True)):
        assert [span._.confidence is None for span in copy.ents[:2]] == [False, True]
    doc.ents[1]._.confidence = 0.5
    assert Span(doc, 5, 7, "CITY")._.confidence == 0.5
