"""Living beside other tokenizers and components."""

import subprocess
import sys
from importlib.metadata import distribution

import pytest
import spacy
import toy
from spacy.tokens import Doc

import spacy_cgcn

TEXT = "昨晚，中国女排在杭州以3比0战胜日本队。"


def test_every_entry_point_gives_its_registered_name():
    points = [
        p for p in distribution("spacy-cgcn").entry_points if p.name.startswith("spacy_cgcn.")
    ]
    assert {"spacy_cgcn.CGCNSAN.v1", "spacy_cgcn.CharGCN.v1"} <= {point.name for point in points}
    for point in points:
        assert spacy.registry.get(point.group.partition("_")[2], point.name) is point.load()


def test_the_plugin_costs_other_spacy_users_nothing():
    script = """
import sys, spacy
spacy.blank("en")
assert "spacy_cgcn.pipeline.factory" in sys.modules
assert not {"gensim", "networkx", "transformers", "shapely"} & set(sys.modules)
assert not spacy.tokens.Span.has_extension("confidence")
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_default_config_learns_on_a_blank_pipeline():
    nlp = spacy.blank("zh")
    nlp.add_pipe("cgcn_ner")
    examples = [toy.example(nlp, marked) for marked in toy.MARKED]
    optimizer = nlp.initialize(lambda: examples)
    for _ in range(50):
        nlp.update(examples[::3], sgd=optimizer)
    assert [span.text for span in nlp("青岚队 来到 云溪市。").ents] == ["青岚队", "云溪市"]


def test_shows_in_displacy(sports):
    page = spacy.displacy.render(sports(TEXT), style="ent")
    assert "中国女排" in page
    assert "STeam" in page


def test_entities_of_a_ruler_are_kept_and_decoded_around():
    nlp = spacy_cgcn.load()
    ruler = nlp.add_pipe("entity_ruler", first=True)
    ruler.add_patterns([{"label": "MINE", "pattern": "女排在", "id": "entry-1"}])
    found = {span.text: span for span in nlp(TEXT).ents}
    assert (found["女排在"].label_, found["女排在"].id_) == ("MINE", "entry-1")
    assert found["女排在"]._.confidence is None
    assert found["日本队"].label_ == "STeam"


def test_blocked_tokens_stay_outside(sports):
    doc = sports.make_doc(TEXT)
    doc.set_ents([], blocked=[doc[8:10]], default="unmodified")
    names = [span.text for span in sports(doc).ents]
    assert "杭州" not in names
    assert "日本队" in names


def test_entities_follow_jiebas_tokens(sports):
    nlp = spacy.blank("zh", config={"nlp": {"tokenizer": {"segmenter": "jieba"}}})
    nlp.add_pipe("cgcn_ner", source=spacy_cgcn.load())
    doc = nlp(TEXT)
    assert len(doc) < len(TEXT)
    assert toy.ents(doc) == toy.ents(sports(TEXT))


def test_entities_never_split_a_token(sports):
    doc = Doc(
        sports.vocab, words=["中国女排", "在杭", "州", "战胜", "日本队"], spaces=[0, 0, 0, 1, 0]
    )
    names = [span.text for span in sports(doc).ents]
    assert {"中国女排", "日本队"} <= set(names)
    assert all(span._.confidence is not None for span in doc.ents)


def test_unaligned_gold_spans_are_counted_and_still_learned():
    nlp = toy.blank()
    example = toy.example(nlp, "我去[云溪|LOC]市")
    example.predicted = Doc(nlp.vocab, words=["我", "去", "云溪市"], spaces=[False] * 3)
    with pytest.warns(UserWarning, match="1 gold span.*云溪"):
        nlp.initialize(lambda: [example])
    toy.update(nlp, [example], 30)
    assert toy.ents(nlp("我去云溪市")) == [(2, 4, "LOC")]


def test_writes_to_a_span_group_beside_another_ner(sports):
    nlp = spacy_cgcn.load(config={"components.cgcn_ner.spans_key": "sports"})
    nlp.add_pipe("entity_ruler", first=True).add_patterns([{"label": "GPE", "pattern": "中国"}])
    doc = nlp(TEXT)
    assert toy.ents(doc) == [(3, 5, "GPE")]
    spans = [(s.start_char, s.end_char, s.label_, s._.confidence) for s in doc.spans["sports"]]
    assert [spans] == toy.answers([sports(TEXT)])
    gold = spacy.training.Example(nlp.make_doc(TEXT), sports(TEXT))
    assert nlp.evaluate([gold])["spans_sports_f"] == 1


def test_threshold_drops_the_unsure(sports):
    (everything,) = toy.answers([sports(TEXT)])
    threshold = sorted(entity[3] for entity in everything)[2]
    nlp = spacy_cgcn.load(config={"components.cgcn_ner.threshold": threshold})
    assert toy.answers([nlp(TEXT)]) == [[e for e in everything if e[3] >= threshold]]


def test_scores_agree_with_spacys_scorer(sports):
    marked = ["[中国女排|STeam]在[杭|SLOC]州获胜", "[梅西|SPER]和[北京|STeam]", "[昨晚|STime]"]
    examples = [toy.example(sports, text) for text in marked]
    examples.append(toy.example(sports, "[姚明|SPER]来到上海", rest="missing"))
    for example in examples:
        example.predicted = sports(example.predicted)
    scores = sports.get_pipe("cgcn_ner").score(examples)
    assert 0 < scores["ents_f"] < 1
    assert scores == spacy.scorer.get_ner_prf(examples)


@pytest.mark.parametrize(
    "config", [{"threshold": 50.0}, {"entity_swap": -1.0}, {"model": {"encoder": {"depth": 0}}}]
)
def test_a_bad_setting_is_named(config):
    with pytest.raises(ValueError, match="threshold|entity_swap|depth"):
        spacy.blank("zh").add_pipe("cgcn_ner", config=config)


def test_characters_first_met_in_a_memory_zone_are_tokens_after_it():
    nlp, text = toy.blank(), "鲲 X鹏\0"
    with nlp.memory_zone():
        assert nlp.make_doc(text).text == text
    for _ in range(2):
        assert [token.text for token in nlp.make_doc(text)] == list(text)
