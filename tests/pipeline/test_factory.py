import subprocess
import sys

import spacy
import toy


def test_pipelines_without_the_tagger_import_next_to_nothing():
    script = "import sys, spacy; spacy.blank('en'); print(*sys.modules)"
    modules = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    ours = {name for name in modules if name.startswith("spacy_cgcn")}
    assert "spacy_cgcn.pipeline.factory" in ours and len(ours) <= 6
    assert not modules & {"opencc", "rjieba"}


def test_the_scorer_is_a_setting():
    @spacy.registry.scorers("tests.count_examples")
    def make_counter():
        return lambda examples, labels, **_: {"examples": len(examples), "labels": labels}

    nlp = toy.trained(steps=0, scorer={"@scorers": "tests.count_examples"})
    scores = nlp.evaluate([toy.example(nlp, toy.MARKED[0])])
    assert (scores["examples"], scores["labels"]) == (1, ("LOC", "TEAM"))
    assert "ents_f" not in scores
