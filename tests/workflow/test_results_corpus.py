import hashlib
import json
from pathlib import Path

import spacy

from spacy_cgcn.corpus.sentence import Sentence, Span
from spacy_cgcn.pipeline.results.records import get_results
from spacy_cgcn.workflow.datasets.sportsner import LABELS
from spacy_cgcn.workflow.results.docbins import HARD_RESULTS, labelled_docs, read_labels

ROOT = Path(__file__).parents[2]


def test_labels_find_their_sentence_by_its_checksum(tmp_path):
    spans = (Span(0, 2, "STeam"), Span(4, 6, "STeam"))
    sentences = [Sentence("青岚不敌云溪", spans), Sentence("青岚迎战云溪", spans)]
    win = {"kind": "win", "winner": [1], "loser": [0], "score": None, "competition": None}
    line = {"sha1": hashlib.sha1(sentences[0].text.encode()).hexdigest()[:12], "results": [win]}
    (path := tmp_path / "results.jsonl").write_text(json.dumps(line))
    docs = labelled_docs(sentences, read_labels(path)).get_docs(spacy.blank("xx").vocab)
    assert [[r["winner"][0].text for r in get_results(doc)] for doc in docs] == [["云溪"], []]


def test_the_hard_sentences_are_from_no_scored_document():
    def documents(path, *splits):
        lines = map(json.loads, (ROOT / path).read_bytes().splitlines())
        return {(line["source"], line["doc"]) for line in lines if line["split"] in splits}

    hard = documents(HARD_RESULTS, "train")
    assert hard and hard.isdisjoint(documents(LABELS, "dev", "test"))
