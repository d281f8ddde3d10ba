import hashlib
import json
from pathlib import Path
from random import Random

import pytest
import spacy

from spacy_cgcn import InputError
from spacy_cgcn.corpus.sentence import Sentence, Span
from spacy_cgcn.model.results.statement import Result
from spacy_cgcn.pipeline.results.records import get_results
from spacy_cgcn.workflow.datasets.sportsner import LABELS
from spacy_cgcn.workflow.results.docbins import (
    HARD_RESULTS,
    HELD_OUT_RESULTS,
    labelled_docs,
    read_labels,
    with_results,
)
from spacy_cgcn.workflow.results.patterns import PATTERNS, drawn_sentences

ROOT = Path(__file__).parents[2]


def test_labels_find_their_sentence_by_its_checksum(tmp_path):
    spans = (Span(0, 2, "STeam"), Span(4, 6, "STeam"))
    sentences = [Sentence("青岚不敌云溪", spans), Sentence("青岚迎战云溪", spans)]
    win = {"kind": "win", "winner": [1], "loser": [0], "score": None, "competition": None}
    line = {"sha1": hashlib.sha1(sentences[0].text.encode()).hexdigest()[:12], "results": [win]}
    (path := tmp_path / "results.jsonl").write_text(json.dumps(line))
    labelled = with_results(sentences, read_labels(path))
    docs = labelled_docs(labelled).get_docs(spacy.blank("xx").vocab)
    assert [[r["winner"][0].text for r in get_results(doc)] for doc in docs] == [["云溪"], []]


def test_the_hard_sentences_are_from_no_scored_document():
    def documents(path, *splits):
        lines = map(json.loads, (ROOT / path).read_bytes().splitlines())
        return {(line["source"], line["doc"]) for line in lines if line["split"] in splits}

    hard = documents(HARD_RESULTS, "train")
    assert hard and hard.isdisjoint(documents(LABELS, "dev", "test"))
    held_out = documents(HELD_OUT_RESULTS, "dev")
    assert held_out and held_out.isdisjoint(documents(LABELS, "dev", "test"))


def test_no_held_out_sentence_is_trained_on():
    def checksums(path):
        return {json.loads(line)["sha1"] for line in (ROOT / path).read_bytes().splitlines()}

    assert checksums(HELD_OUT_RESULTS).isdisjoint(checksums(HARD_RESULTS) | checksums(LABELS))


def drawn(tmp_path, patterns):
    (path := tmp_path / "patterns.txt").write_text(patterns, encoding="utf-8")
    return list(drawn_sentences(path, Random(0)))


def test_a_pattern_gives_its_wordings_with_their_results(tmp_path):
    found = drawn(tmp_path, "# 注\n\nX：P/Q迎战R，R{以|最终}Z告负 P夺冠 PQ>R,P#1\n")
    assert {sentence.text[10] for sentence, _ in found} == {"以", "最"}
    for sentence, results in found:
        labels = [span.label for span in sentence.spans]
        assert labels == ["SCOM", "SPER", "SPER", "SPER", "SPER", "SN", "SPER"]
        assert results == [
            Result("win", ((6, 2), (4,)), score=5, competition=0),
            Result("placing", ((6,),), competition=0, place=1),
        ]


@pytest.mark.parametrize("pattern", ["A胜B", "A胜B A>C", "A胜B A<B", "A胜G A>"])
def test_a_damaged_pattern_is_named_by_its_line(tmp_path, pattern):
    with pytest.raises(InputError, match="line 2: not a pattern"):
        drawn(tmp_path, f"A负B B>A\n{pattern}\n")


def test_the_patterns_leave_no_choice_unmade():
    texts = [sentence.text for sentence, _ in drawn_sentences(ROOT / PATTERNS, Random(0))]
    assert len(texts) > 1000 and not set("{|}") & set("".join(texts))
