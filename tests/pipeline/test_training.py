import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import spacy
import torch
import toy
from hypothesis import given
from hypothesis import strategies as st
from thinc.api import SGD, Adam

from spacy_cgcn.pipeline import gold
from spacy_cgcn.pipeline.windows import WINDOW
from spacy_cgcn.training.batching import batch_by_length

TEXT = "青岚队来到云溪市。"
BOTH = [(0, 3, "TEAM"), (5, 8, "LOC")]


def network(nlp):
    return nlp.get_pipe("cgcn_ner").shim.network


def test_gradients_reach_every_layer():
    nlp = toy.trained(steps=0)
    nlp.update([toy.example(nlp, marked) for marked in toy.MARKED], sgd=False)
    weights = dict(network(nlp).named_parameters())
    assert {name.split(".")[0] for name in weights} == {"embedders", "encoders", "output", "crf"}
    assert [name for name, w in weights.items() if w.grad is None or not w.grad.any()] == []


def test_the_same_seed_gives_the_same_weights_in_any_process():
    script = """
import hashlib, toy
nlp = toy.trained(steps=20, entity_swap=0.3)
print(hashlib.sha1(nlp.get_pipe("cgcn_ner").to_bytes()).hexdigest())
"""
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script],
            cwd=Path(toy.__file__).parent,
            env={**os.environ, "PYTHONHASHSEED": seed},
        )
        for seed in ("1", "2")
    )
    assert first == second


def test_dropout_from_the_training_config_takes_effect():
    nlp = toy.trained()
    examples = [toy.example(nlp, marked) for marked in toy.MARKED]
    light, heavy = (nlp.update(examples, drop=drop, sgd=False)["cgcn_ner"] for drop in (0.0, 0.9))
    assert heavy > 3 * light


@pytest.mark.parametrize("part", ["bigrams", "words"])
def test_ids_are_hidden_at_the_configured_rate_in_training_alone(part):
    model = {part: toy.SMALL_MODEL[part] | {"hide": 0.4}}
    embedder, ids = network(toy.trained(steps=0, model=model)).embedders[part], torch.ones(9999)
    assert embedder.train().hide_some(ids).mean() == pytest.approx(0.6, abs=0.03)
    assert embedder.eval().hide_some(ids).all()
    with pytest.raises(ValueError, match="hide is 1"):
        toy.blank({part: {"hide": 1.0}})


@pytest.mark.parametrize("decoupled", [True, False])
def test_l2_shrinks_the_weights(decoupled):
    sizes = []
    for strength in (0.0, 5.0):
        nlp = toy.trained(steps=0)
        optimizer = Adam(0.02, L2=strength, L2_is_weight_decay=decoupled)
        for _ in range(5):
            nlp.update([toy.example(nlp, toy.MARKED[0])], sgd=optimizer)
        sizes.append(sum(weight.square().sum() for weight in network(nlp).parameters()))
    assert sizes[1] < 0.9 * sizes[0]


def test_averaged_weights_are_used_and_put_back():
    nlp, optimizer = toy.trained(steps=0), Adam(0.02, use_averages=True)
    for _ in range(20):
        nlp.update([toy.example(nlp, marked) for marked in toy.MARKED], sgd=optimizer)
    last = toy.answers([nlp(TEXT)])
    with nlp.use_params(optimizer.averages):
        assert toy.answers([nlp(TEXT)]) != last
    assert toy.answers([nlp(TEXT)]) == last


def test_other_thinc_optimizers_work():
    nlp, optimizer = toy.trained(steps=0), SGD(0.1)
    examples = [toy.example(nlp, marked) for marked in toy.MARKED]
    losses = [nlp.update(examples, sgd=optimizer)["cgcn_ner"] for _ in range(10)]
    assert losses[-1] < 0.8 * losses[0]


def test_blank_and_unannotated_examples_teach_nothing():
    nlp = toy.trained(steps=0)
    examples = [toy.example(nlp, text) for text in ("", " ", "\n\t")]
    examples.append(toy.example(nlp, TEXT, rest="missing"))
    before = nlp.get_pipe("cgcn_ner").to_bytes()
    assert toy.update(nlp, examples, 1) == [0]
    assert nlp.get_pipe("cgcn_ner").to_bytes() == before


def test_growing_changes_no_answer():
    nlp = toy.trained()
    (before,) = toy.answers([nlp(TEXT + "龘")])
    nlp.get_pipe("cgcn_ner").prepare_for([toy.example(nlp, "[龘|EVENT]")])
    (after,) = toy.answers([nlp(TEXT + "龘")])
    assert [entity[:3] for entity in after] == [entity[:3] for entity in before]
    assert [entity[3] for entity in after] == pytest.approx([e[3] for e in before], abs=0.01)


def test_rounds_of_new_labels_and_characters_save_and_load(tmp_path):
    nlp = toy.trained(labels={"LOC"})
    for new in ([], ["[鲲鹏杯|EVENT]在[云溪市|LOC]开赛"] * 10):
        toy.update(nlp, [toy.example(nlp, marked) for marked in toy.MARKED + new], 40)
        nlp.to_disk(tmp_path)
        nlp = spacy.load(tmp_path)
    tagger = nlp.get_pipe("cgcn_ner")
    assert tagger.labels == ("LOC", "TEAM", "EVENT")
    assert "鲲" in tagger.shim.inventory.characters
    assert toy.ents(nlp(TEXT)) == BOTH
    assert toy.ents(nlp("鲲鹏杯在云溪市开赛")) == [(0, 3, "EVENT"), (4, 7, "LOC")]


@pytest.mark.parametrize(("rest", "expected"), [("missing", BOTH), ("outside", BOTH[:1])])
def test_unknown_annotation_is_not_outside(rest, expected):
    nlp = toy.trained(labels={"LOC"})
    examples = [toy.example(nlp, marked, {"TEAM"}, rest) for marked in toy.MARKED]
    toy.update(nlp, examples, 80, learn_rate=0.005)
    assert toy.ents(nlp(TEXT)) == expected


def test_the_users_own_vectors_seed_the_model(tmp_path):
    rows = zip(["鲲", "鵬", "鲲鹏"], np.eye(3).tolist(), strict=True)
    lines = [" ".join([key, *map(str, row)]) for key, row in rows]
    (tmp_path / "own.txt").write_text("\n".join(lines), encoding="utf-8")
    nlp = toy.blank()
    tagger, path = nlp.get_pipe("cgcn_ner"), tmp_path / "own.txt"
    tagger.initialize(lambda: [toy.example(nlp, TEXT)], char_vectors=path, word_vectors=path)
    inventory = tagger.shim.inventory
    assert inventory.characters.startswith("鲲鹏")
    assert inventory.words == ("鲲", "鹏", "鲲鹏")
    assert torch.count_nonzero(network(nlp).embedders["words"].vectors) == 9


BLANK = toy.blank()
FILLER = st.text("的 。\n”", max_size=5) | st.just("长" * (WINDOW + 9))
NAMES = st.sampled_from(["云溪", "云", "A B", "句。号", "名" * (WINDOW + 1)])


@given(st.lists(st.tuples(FILLER, NAMES), max_size=6), FILLER)
def test_cutting_into_sentences_loses_no_entity_and_no_text(pairs, tail):
    marked = "".join(f"{filler}[{name}|X]" for filler, name in pairs) + tail
    reference = toy.example(BLANK, marked).reference
    sentences = list(gold.read_sentences(reference, None))
    runs = [run for sentence in sentences for run in sentence]
    assert [run.text for run in runs if run.label] == [name for _, name in pairs]
    assert "".join("".join(run.text for run in runs).split()) == "".join(reference.text.split())
    assert all(len(s) == 1 or sum(len(run.text) for run in s) <= WINDOW for s in sentences)


@given(st.lists(st.text(max_size=30)), st.integers(1, 50))
def test_batches_hold_every_item_within_the_size(items, size):
    batches = list(batch_by_length(items, size))
    assert sorted(item for batch in batches for item in batch) == sorted(items)
    assert all(len(batch) == 1 or sum(map(len, batch)) <= size for batch in batches)


@pytest.mark.parametrize("factor", [0, 0.5])
def test_word_vectors_learn_only_if_asked_and_never_decay(factor, tmp_path):
    words = toy.SMALL_MODEL["words"] | {"learn_rate_factor": factor}
    nlp = toy.trained(steps=0, model={"words": words})
    shim = nlp.get_pipe("cgcn_ner").shim
    before = shim.network.embedders["words"].vectors.clone()
    example = toy.example(nlp, toy.MARKED[0])
    nlp.update([example], sgd=Adam(0.1, L2=0.5, use_averages=False))
    nlp.to_disk(tmp_path)
    after = spacy.load(tmp_path).get_pipe("cgcn_ner").shim.network.embedders["words"].vectors
    moves = (after - before).abs().amax(1)[1:]
    met = torch.tensor([word in example.text for word in shim.inventory.words])
    assert moves[met].max().item() == pytest.approx(0.1 * factor, abs=1e-3)
    assert moves[~met].max() == 0
