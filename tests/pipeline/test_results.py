import pickle
import random

import numpy as np
import pytest
import spacy
from spacy.tokens import DocBin
from spacy.training import Example

import spacy_cgcn
from spacy_cgcn import InputError
from spacy_cgcn.extraction import extract
from spacy_cgcn.model.results.reading import Role, read
from spacy_cgcn.model.results.statement import Result, Statement, sentence_spans
from spacy_cgcn.pipeline.results.scoring import score_results
from spacy_cgcn.pretrained import RESULTS
from spacy_cgcn.training.result_variants import vary

SMALL = {"model": {"members": 1, "width": 16, "hidden_width": 16, "depth": 1}, "variants": False}


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy_cgcn.load()
    nlp.add_pipe("cgcn_results")
    return nlp


def plain(value):
    if isinstance(value, dict):
        return tuple(plain(field) for name, field in value.items() if name != "confidence")
    return list(map(plain, value)) if isinstance(value, list) else getattr(value, "text", value)


@pytest.mark.parametrize(
    ("text", "results"),
    [
        ("英超第五轮，埃弗顿0比2不敌富勒姆。", [("win", ["富勒姆"], ["埃弗顿"], "0比2", "英超")]),
        ("魔术主场被活塞绝杀。", [("win", ["活塞"], ["魔术"], None, None)]),
        ("里昂1-1战平马赛。", [("draw", [["里昂"], ["马赛"]], "1-1", None)]),
        (
            "林远舟、蒲文清分获冠亚军。",
            [("placing", ["林远舟"], 1, None), ("placing", ["蒲文清"], 2, None)],
        ),
        ("林远舟/蒲文清获得第五名。", [("placing", ["林远舟", "蒲文清"], 5, None)]),
        (
            "天气转凉。\n灰熊队输球了。太阳队明天将迎战火箭队。",
            [("win", [], ["灰熊队"], None, None)],
        ),
        ("奥运冠军林远舟希望再次夺冠。", []),
        ("", []),
    ],
)
def test_the_built_in_weights(nlp, text, results):
    assert plain(nlp(text)._.results) == results
    assert plain(next(extract([text], results=True))["results"]) == results


def test_the_weights_are_small():
    assert RESULTS.stat().st_size <= 1_500_000


def test_results_survive_a_docbin_and_the_component_a_pickle(nlp):
    doc = nlp("今天有雨。里昂2-1战胜马赛。")
    data = DocBin(store_user_data=True, docs=[doc]).to_bytes()
    (copy,) = DocBin().from_bytes(data).get_docs(nlp.vocab)
    assert [span.start_char for span in copy._.results[0]["winner"]] == [5]
    copy._.results = []
    linker = pickle.loads(pickle.dumps(nlp.get_pipe("cgcn_results")))
    assert plain(linker(copy)._.results) == plain(doc._.results)


def test_a_batch_does_not_change_an_answer(nlp):
    shim = nlp.get_pipe("cgcn_results").shim
    short = read("甲胜乙", [(0, 1, "STeam"), (2, 3, "STeam")])
    long = read("甲、乙、丙分获前三名", [(k, k + 1, "SPER") for k in (0, 2, 4)])
    np.testing.assert_allclose(shim.logits([long, short])[1], shim.logits([short])[0], atol=1e-3)


def labelled(nlp, text, winner):
    doc = nlp.make_doc(text)
    doc.ents = [doc.char_span(k, k + 1, "STeam") for k in (0, len(text) - 1)]
    doc._.results = [{"kind": "win", "winner": [doc.ents[winner]], "loser": [doc.ents[1 - winner]]}]
    return doc


def test_training_teaches_even_the_opposite_and_it_is_saved(tmp_path):
    spacy.util.fix_random_seed(0)
    nlp = spacy.blank("zh")
    nlp.add_pipe("cgcn_results", config=SMALL)
    docs = [labelled(nlp, "甲战胜乙", winner=1), labelled(nlp, "甲不敌乙", winner=0)]
    with pytest.raises(InputError, match="no weights for a model of these sizes"):
        nlp(docs[0].copy())
    examples = [Example(doc.copy(), doc) for doc in docs]
    optimizer = nlp.initialize(lambda: examples)
    optimizer.learn_rate = 0.02
    for _ in range(40):
        nlp.update(examples, sgd=optimizer)
    nlp.to_disk(tmp_path)
    found = spacy.load(tmp_path).pipe(doc.copy() for doc in docs)
    assert [plain(doc._.results) for doc in found] == [plain(doc._.results) for doc in docs]
    weights = tmp_path / "cgcn_results" / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-9])
    with pytest.raises(InputError, match="damaged"):
        spacy_cgcn.load(tmp_path)


def test_scores_count_pairs(nlp):
    gold = [labelled(nlp, "甲胜乙", 0) for _ in range(4)]
    found = [
        labelled(nlp, "甲胜乙", 0),
        labelled(nlp, "甲胜乙", 1),
        *nlp.tokenizer.pipe(["甲胜乙"] * 2),
    ]
    scores = score_results(map(Example, found, gold))
    assert (scores["results_p"], scores["results_r"]) == (0.5, 0.25)


def test_variants_keep_their_labels_true():
    entities = [(0, 1, "STeam"), (1, 4, "SN"), (6, 7, "STeam")]
    statement = Statement("子3比1战胜丑。", entities, [Result("win", ((0,), (2,)), score=1)])
    variants = vary([statement] * 200, random.Random(0))
    wins = set()
    for text, spans, results in variants:
        for result in (result for result in results if result.kind == "win"):
            wins.add(tuple(text[slice(*spans[number][:2])] for number in result.entities))
    assert wins == {("子", "丑", "3比1"), ("丑", "子", "1比3")}
    assert len({variant.text for variant in variants}) > 30


def test_a_described_side_keeps_its_result():
    entities = [(0, 1, "STeam"), (3, 4, "STeam")]
    statement = Statement("子战胜丑。", entities, [Result("win", ((0,), (1,)))])
    variants = [v for v in vary([statement] * 400, random.Random(0)) if "丁" in v.text]
    assert variants
    for text, spans, results in variants:
        assert list(spans) == sorted(spans)
        assert {label for start, end, label in spans if text[start:end] == "丁"} == {"SPER"}
        for win in (result for result in results if result.kind == "win"):
            assert {text[slice(*spans[number][:2])] for number in win.entities} == {"子", "丑"}


@pytest.mark.parametrize(
    ("text", "places"),
    [
        ("冠亚季军", [1, 2, 3]),
        ("第二、三名", [2, 3]),
        ("第五至第八名", [5, 6, 7, 8]),
        ("第三届", []),
    ],
)
def test_words_for_places(text, places):
    assert [node.place for node in read(text, []).nodes if node.role == Role.RANK] == places


def test_a_headline_stays_whole_and_an_endless_line_is_cut():
    assert list(sentence_spans("胜!负\n胜!负。")) == [(0, 3), (4, 8)]
    assert list(sentence_spans("胜" * 700)) == [(0, 300), (300, 600), (600, 700)]


def test_a_pipeline_without_sides_is_refused():
    with pytest.raises(InputError, match="finds no SPER or STeam"):
        list(extract(["甲胜乙"], model="blank:zh", results=True))
