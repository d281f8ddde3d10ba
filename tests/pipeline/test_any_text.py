"""The text is never changed, and the answer does not depend on batch or process."""

import subprocess
import sys

import numpy as np
import pytest
import spacy
import toy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import DocBin

import spacy_cgcn
from spacy_cgcn.model.passages import Entities
from spacy_cgcn.pipeline.windows import OVERLAP, WINDOW, tag_in_windows

SENTENCE = "昨晚，中国女排在杭州以3比0战胜日本队，夺得亚运会冠军。"
PIECES = [
    SENTENCE,
    "广州",
    "NBA",
    "Los Angeles",
    " ",
    "\u3000",
    "\r\n",
    "\x00",
    "👍🏽",
    "𠮷",
    "…",
    "”",
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=12).map("".join)


@pytest.fixture(scope="module", params=["", "torch"], ids=["fastest", "torch"])
def nlp(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CGCN_BACKEND", request.param)
        pipeline = spacy_cgcn.load()
        pipeline("云")  # The first call picks the backend.
    return pipeline


@given(text=TEXTS)
def test_text_is_unchanged_and_entities_are_trimmed_slices(nlp, text):
    doc = nlp(text)
    assert (doc.text, len(doc)) == (text, len(text))
    for span in doc.ents:
        assert text[span.start_char : span.end_char] == span.text == span.text.strip()
        assert 0 <= span._.confidence <= 1


@given(texts=st.lists(TEXTS, max_size=5), batch_size=st.integers(1, 5))
def test_answers_do_not_depend_on_the_batch(nlp, texts, batch_size):
    alone, together = [nlp(text) for text in texts], list(nlp.pipe(texts, batch_size=batch_size))
    assert list(map(toy.ents, together)) == list(map(toy.ents, alone))
    for one, other in zip(alone, together, strict=True):
        assert one.user_data == pytest.approx(other.user_data, abs=1e-4)


def test_blank_texts_come_back_in_order(nlp):
    texts = ["", " ", "\n\t", "云", SENTENCE]
    docs = list(nlp.pipe(texts))
    assert [doc.text for doc in docs] == texts
    assert [bool(doc.ents) for doc in docs] == [False, False, False, False, True]


def test_offsets_count_code_points(nlp):
    doc = nlp(" 🏳\ufe0f\u200d🌈𠮷\u3000\r\n" + SENTENCE)
    assert (12, 16, "STeam") in toy.ents(doc)


@pytest.mark.parametrize(
    "twin",
    [
        "昨晚,中国女排在杭州以３比０战胜日本队,夺得亚运会冠军。",
        "昨晚，中國女排在杭州以3比0戰勝日本隊，奪得亞運會冠軍。",
    ],
)
def test_width_and_script_twins_get_the_same_answer(nlp, twin):
    assert nlp(twin).text == twin
    assert toy.answers([nlp(twin)]) == toy.answers([nlp(SENTENCE)])


def test_a_sentence_is_tagged_the_same_inside_an_article(nlp):
    before = "\u3000\u3000他说：“我们准备好了。”"
    expected = [
        (a + len(before), b + len(before), label) for a, b, label in toy.ents(nlp(SENTENCE))
    ]
    assert toy.ents(nlp(before + SENTENCE + "天" * 200))[: len(expected)] == expected


def test_long_text_without_punctuation_has_no_seams(nlp):
    doc = nlp("中国女排在杭州获胜" * 3000)
    assert [(span.start, span.text) for span in doc.ents] == [
        (9 * repeat + start, name)
        for repeat in range(3000)
        for start, name in ((0, "中国女排"), (5, "杭州"))
    ]


@given(st.integers(0, 2**32), st.integers(1, 4 * WINDOW), st.sampled_from([3, 3 * OVERLAP]))
def test_windows_that_disagree_never_give_overlapping_entities(seed, length, longest):
    rng = np.random.default_rng(seed)

    def predict(passages):
        spans = []
        for start, size in zip(passages.starts, passages.lengths, strict=True):
            cuts = np.unique(np.cumsum(rng.integers(0, longest, size + 1)).clip(max=size)) + start
            spans += zip(cuts, cuts[1:], strict=False)
        starts, ends = np.array(spans, int).reshape(-1, 2).T
        return Entities(starts, ends, starts * 0, starts * 0.0)

    found = tag_in_windows("云" * length, np.full(length, 7), predict)
    assert (found.starts[1:] >= found.ends[:-1]).all()
    assert found.ends.max(initial=0) <= length


def test_a_million_characters_fit_in_two_gigabytes():
    if sys.platform != "linux":
        pytest.skip("reads /proc, since getrusage counts the parent's peak too")
    script = """
import spacy_cgcn
doc = spacy_cgcn.load()("中国女排在杭州获胜了" * 100_001)
print(len(doc.ents), int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) * 1024)
"""
    entities, peak = map(int, subprocess.check_output([sys.executable, "-c", script]).split())
    assert entities == 200_002
    assert peak < 2e9


def test_prediction_leaves_no_state_behind(nlp):
    tagger = nlp.get_pipe("cgcn_ner")
    before = tagger.to_bytes()
    list(nlp.pipe(chr(0x20000 + number) * 3 + SENTENCE for number in range(50)))
    assert tagger.to_bytes() == before
    assert all(weight.grad is None for weight in tagger.shim.network.parameters())


def test_confidences_survive_a_docbin(sports):
    doc = sports(SENTENCE)
    data = DocBin(docs=[doc], store_user_data=True).to_bytes()
    restored = DocBin(store_user_data=True).from_bytes(data).get_docs(spacy.blank("zh").vocab)
    assert toy.answers(restored) == toy.answers([doc])


@pytest.mark.parametrize(("method", "backend"), [("fork", ""), ("fork", "torch"), ("spawn", "")])
def test_several_processes_give_the_same_answer(method, backend, monkeypatch):
    if method == "fork" and sys.platform != "linux":
        pytest.skip("fork is safe only on Linux")
    monkeypatch.setenv("CGCN_BACKEND", backend)
    script = f"""
import multiprocessing, torch, spacy_cgcn
multiprocessing.set_start_method({method!r})
torch.set_num_threads(2)
nlp = spacy_cgcn.load()
texts = [{SENTENCE!r}[start % 9 :] for start in range(64)]
def read(docs):
    return [[(s.start, s.end, s.label_, s._.confidence > 0) for s in d.ents] for d in docs]
expected = read(nlp.pipe(texts))
assert all(expected) and read(nlp.pipe(texts, n_process=2, batch_size=16)) == expected
assert torch.get_num_threads() == 2
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=300)
