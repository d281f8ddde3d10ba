"""New characters and labels in the middle of training, and rehearsal against forgetting."""

import pytest
import torch
import toy
from thinc.api import SGD, Adam, RAdam, fix_random_seed

from spacy_cgcn.training.soap import make_soap

NEW = "[鲲鹏杯|EVENT]在[云溪市|LOC]开赛"
TABLE = "embedders.characters.table"


def warmed_up(optimizer):
    nlp = toy.trained(steps=0)
    examples = [toy.example(nlp, marked) for marked in toy.MARKED[::6]]
    for _ in range(4):
        nlp.update(examples, sgd=optimizer)
    return nlp, nlp.get_pipe("cgcn_ner"), examples


def corner(tensor, like):
    return tensor[tuple(map(slice, like.shape))]


@pytest.mark.parametrize("make", [Adam, make_soap])
def test_growing_keeps_every_moment_and_average(make):
    optimizer = make(0.01, use_averages=True)
    nlp, tagger, _ = warmed_up(optimizer)
    before = {name: tensor.clone() for name, tensor in tagger.trainer.state().items()}
    tagger.prepare_for([toy.example(nlp, NEW)])
    after = tagger.trainer.state()
    assert set(after) == set(before)
    for name in (f"{TABLE}/exp_avg", "output.weight/exp_avg_sq", "crf.transitions/average"):
        assert before[name].any() and len(after[name]) > len(before[name])
    assert [n for n in before if not torch.equal(corner(after[n], before[n]), before[n])] == []
    losses = [nlp.update([toy.example(nlp, NEW)], sgd=optimizer)["cgcn_ner"] for _ in range(25)]
    assert losses[-1] < losses[0] / 4


@pytest.mark.parametrize("make", [Adam, make_soap, RAdam, SGD])
def test_an_unseen_character_changes_no_later_step(make):
    weights = []
    for text in ("云", "龘"):
        optimizer = make(0.01)
        nlp, tagger, examples = warmed_up(optimizer)
        fix_random_seed(1)
        nlp.update(examples, sgd=False)  # A gradient that is waiting must be kept too.
        tagger.prepare_for([toy.example(nlp, text)])
        tagger.finish_update(optimizer)
        weights.append(dict(tagger.shim.network.named_parameters()))
    same, grown = weights
    assert len(grown[TABLE]) == len(same[TABLE]) + 1
    for name, weight in same.items():
        torch.testing.assert_close(corner(grown[name], weight), weight)


def test_rehearsal_keeps_what_training_alone_forgets():
    kept = []
    for rehearsing in (False, True):
        nlp = toy.trained()
        old = [toy.example(nlp, marked) for marked in toy.MARKED[::4]]
        raw = [toy.example(nlp, example.text, rest="missing") for example in old]
        optimizer = nlp.resume_training(sgd=Adam(0.01, use_averages=False))
        for _ in range(30):
            nlp.update([toy.example(nlp, "[鲲鹏杯|EVENT]来到雨天下了")], sgd=optimizer)
            if rehearsing:
                assert nlp.rehearse(raw, sgd=optimizer)["cgcn_ner"] > 0
        assert toy.ents(nlp("鲲鹏杯来到雨天下了")) == [(0, 3, "EVENT")]
        kept.append(nlp.evaluate(old)["ents_f"])
    assert kept[0] < 0.9 and kept[1] > 0.97


def test_rehearsal_needs_a_model_to_go_back_to():
    nlp = toy.trained(steps=0)
    with pytest.raises(ValueError, match="resume_training"):
        nlp.rehearse([toy.example(nlp, "云溪市")])
