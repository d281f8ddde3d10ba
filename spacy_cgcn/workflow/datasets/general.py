"""The general corpus: 18 types on news, Wikipedia, headlines, microblogs and chat."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path

from ...corpus.sentence import Sentence
from ...io.console import progress
from . import sportsner, uner
from .documents import Document, Key, read_documents
from .overlap import ScoredText
from .standoff import article_files, paragraphs, place_labels, require, sentences_of

LABELS = Path("assets/general_labels.jsonl")
ASSETS = (LABELS, sportsner.LABELS, sportsner.EVENT_ARTICLES, sportsner.ARTICLES)
TEXTS = (
    *("chinanews_2023", "tencent_2015", "crud", "topics"),
    *("cmrc", "drcd", "wiki", "weibo", "kdconv"),
)
_HELD_OUT_PERCENT = 12


def rebuild(downloads: Path) -> tuple[dict[str, list[Sentence]], dict[str, list[str]]]:
    """Return the three splits, and the lines of each text file that goes with them."""
    require(*ASSETS)
    documents = read_documents(downloads, TEXTS)
    placed = place_labels(LABELS, documents)
    splits = sentences_of(placed)
    neutral = [*uner.read(downloads, "dev"), *uner.read(downloads, "test")]
    scored = [sentence.text for sentence in splits["dev"] + splits["test"] + neutral]
    free = _free_documents(documents, scored)
    unlabelled = paragraphs(f"{document.title}\n{document.text}" for document in free)
    return splits, {"unlabelled.txt": unlabelled, **article_files(placed, documents)}


def _free_documents(documents: dict[Key, Document], scored: list[str]) -> Iterator[Document]:
    """Training documents that no score uses: of this corpus, of SportsNER or of event records."""
    barred = _sports_documents() & documents.keys()
    held_out = ScoredText([*scored, *_sports_sentences(documents)])
    barred_texts = {documents[key].text for key in documents if key in barred or _held_out(key)}
    for document in progress(dict.fromkeys(documents.values()), "Sifting", unit="documents"):
        whole = f"{document.title}\n{document.text}"
        if document.text not in barred_texts and not held_out.reprinted_in(whole):
            yield document


def _held_out(key: Key) -> bool:
    return int(hashlib.sha1("/".join(key).encode()).hexdigest(), 16) % 100 < _HELD_OUT_PERCENT


def _sports_documents() -> set[Key]:
    names = sportsner.EVENT_ARTICLES.read_text(encoding="utf-8").split()
    names += [article["doc"] for article in _scored_lines(sportsner.ARTICLES)]
    keys = {(label["source"], str(label["doc"])) for label in _scored_lines(sportsner.LABELS)}
    return keys | {("chinanews_2023", name) for name in names}


def _sports_sentences(documents: dict[Key, Document]) -> Iterator[str]:
    for label in _scored_lines(sportsner.LABELS):
        if document := documents.get((label["source"], str(label["doc"]))):
            yield document.text[label["start"] : label["end"]]


def _scored_lines(path: Path) -> Iterator[dict]:
    lines = map(json.loads, path.read_bytes().splitlines())
    return (line for line in lines if line["split"] != "train")
