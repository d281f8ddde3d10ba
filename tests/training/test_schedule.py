import itertools

import pytest
import toy
from hypothesis import given
from hypothesis import strategies as st

from spacy_cgcn.training.loop import fit
from spacy_cgcn.training.schedule import size_epoch, size_run, warmup_decay


@given(st.integers(1, 3000))
def test_any_run_reaches_the_full_rate_early_and_ends_at_zero(steps):
    rates = list(itertools.islice(warmup_decay(0.004, steps), steps + 1))
    assert rates.index(0.004) == min(50, steps // 10)
    assert (max(rates), rates[-1]) == (0.004, 0)


@pytest.mark.parametrize("steps", [0, "${training.max_steps}"])
def test_a_run_of_unknown_length_has_a_steady_rate(steps):
    assert set(itertools.islice(warmup_decay(0.004, steps), 5000)) == {0.001}


@pytest.mark.parametrize(
    ("characters", "soft", "epochs", "expected"),
    [
        (10, 0, 0, (100, 10, 1400)),
        (14_000, 0, 0, (200, 20, 1400)),
        (14_000, 0, 1, (10, 1, 1400)),
        (9_000_000, 0, 0, (9000, 900, 1400)),
        (14_000, 280_000, 2, (200, 20, 1400)),
        (300_000, 280_000, 2, (200, 20, 3000)),
    ],
)
def test_a_run_is_sized_to_its_corpus(characters, soft, epochs, expected):
    settings = {"max_steps": 2000, "batcher": {"size": 1400}}
    config = {"training": settings}
    size_run(config, size_epoch(config, characters, soft), epochs=epochs)
    sizes = settings["max_steps"], settings["eval_frequency"], settings["batcher"]["size"]
    assert sizes == expected


def test_early_stopping_counts_its_patience_in_epochs():
    settings = {"max_steps": 0, "patience": 1000, "eval_frequency": 100, "max_epochs": 200}
    size_run({"training": settings}, 7)
    assert settings == {"max_steps": 0, "patience": 70, "eval_frequency": 7, "max_epochs": 200}


def test_fit_trains_only_the_component_named():
    nlp = toy.trained(steps=0)
    other = nlp.add_pipe("cgcn_ner", "other", source=toy.trained(steps=0))
    before, examples = other.to_bytes(), [toy.example(nlp, marked) for marked in toy.MARKED]
    fit(nlp, "cgcn_ner", examples, steps=50, learn_rate=0.03, dropout=0.1, batch_size=200)
    assert nlp.remove_pipe("other")[1].to_bytes() == before
    assert nlp.evaluate(examples)["ents_f"] > 0.95
