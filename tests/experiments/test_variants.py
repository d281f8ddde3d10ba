from pathlib import Path

import pytest
import spacy
import toy
from thinc.api import fix_random_seed

from spacy_cgcn.workflow.experiments.trials import variant_config
from spacy_cgcn.workflow.experiments.variants import TABLES

# The adversarial table's variants have tests of their own, on a tiny transformer.
VARIANTS = {
    repr(changes): pytest.param(table, changes, id=f"{name}-{variant}")
    for name, table in TABLES.items()
    for variant, changes in table.variants.items()
    if changes and name != "adversarial"
}


@pytest.fixture(autouse=True)
def in_the_project(monkeypatch):
    monkeypatch.chdir(Path(__file__).parents[2])


@pytest.mark.parametrize(("table", "changes"), VARIANTS.values())
def test_it_learns_and_answers_alike_alone_and_after_loading(table, changes, tmp_path):
    config = variant_config(table, changes).interpolate()
    nlp = spacy.util.load_model_from_config(config, auto_fill=True)
    examples = [toy.example(nlp, marked) for marked in toy.MARKED[::3]]
    fix_random_seed(0)
    nlp.initialize(lambda: examples)
    losses = toy.update(nlp, examples, 12, learn_rate=0.004)
    assert losses[-1] < 0.8 * losses[0]
    nlp.to_disk(tmp_path)
    texts = [example.text for example in examples]
    together = list(map(toy.ents, nlp.pipe(texts)))
    assert list(map(toy.ents, map(spacy.load(tmp_path), texts))) == together


@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_variants_differ_and_claims_name_them(table):
    configs = [variant_config(table, changes).to_str() for changes in table.variants.values()]
    assert len(set(configs)) == len(configs)
    assert {name for claim in table.claims for name in claim[1:]} <= set(table.variants)
