"""SportsNER, rebuilt from stand-off labels and the news that they point into."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from ...corpus.sentence import Sentence
from ...io.console import progress
from .documents import Document, Key, read_documents
from .overlap import HeldOut, letters_of
from .standoff import Placed, article_files, paragraphs, place_labels, require, sentences_of

# Workflows run in the project's folder.
LABELS = Path("assets/sportsner_labels.jsonl")
# The articles on which event records are scored.
EVENT_ARTICLES = Path("assets/event_articles.txt")
ARTICLES = Path("assets/sportsner_articles.jsonl")

# Long enough to mark a reprint
LONG_SENTENCE = re.compile(r"[^。！？\n]{30,}")
_SENTENCE = re.compile(r"[^。！？]+[。！？]*[”’」』）]*")
_SHORTEST_SENTENCE = 5
_SPORTING_WORD = re.compile(
    "赛|棋|体育|运动|健身|冠军|选手|教练|俱乐部|马拉松|[奥亚]运|[足篮排网]球|球[队员迷星场]"
)


def rebuild(downloads: Path) -> tuple[dict[str, list[Sentence]], dict[str, list[str]]]:
    """Return the three splits, and the lines of each text file that goes with them."""
    check_assets()
    documents = read_documents(downloads)
    placed = place_labels(LABELS, documents)
    splits = sentences_of(placed)
    held_out = HeldOut(sentence.text for sentence in splits["dev"] + splits["test"])
    free = list(_free_documents(documents, placed["dev"] + placed["test"]))
    training = [s.text for s in splits["train"] if not held_out.found_in(s.text)]
    return splits, {
        "unlabelled.txt": paragraphs([*training, *(f"{d.title}\n{d.text}" for d in free)]),
        "unlabelled_sports.txt": _unlabelled_sports(free, splits["train"]),
        **article_files(placed, documents),
    }


def check_assets() -> None:
    require(LABELS, EVENT_ARTICLES)


def event_texts(documents: dict[Key, Document]) -> list[str]:
    names = EVENT_ARTICLES.read_text(encoding="utf-8").split()
    return [documents["chinanews_2023", name].text for name in names]


def _free_documents(documents: dict[Key, Document], scored: list[Placed]) -> Iterator[Document]:
    """The documents that may be learned from: no score, here or of `cgcn news`, uses them."""
    barred = {item.key for item in scored}
    barred |= {key for key in documents if key[0] == "tencent_2015" and "/test/" in key[1]}
    events = event_texts(documents)
    barred_texts = {documents[key].text for key in barred} | set(events)
    sentences = [item.sentence.text for item in scored]
    sentences += [sentence for text in events for sentence in LONG_SENTENCE.findall(text)]
    held_out = HeldOut(sentences)
    for document in progress(dict.fromkeys(documents.values()), "Sifting", unit="documents"):
        whole = f"{document.title}\n{document.text}"
        if document.text not in barred_texts and not held_out.found_in(whole):
            yield document


def _unlabelled_sports(documents: list[Document], labelled: list[Sentence]) -> list[str]:
    """The sports sections, then the sentences of other sections that have a sporting word."""
    sports = _sentences(document for document in documents if document.sports)
    others = _sentences(document for document in documents if not document.sports)
    sentences = paragraphs([*sports, *filter(_SPORTING_WORD.search, others)])
    has_labels = HeldOut(sentence.text for sentence in labelled)
    return [
        sentence
        for sentence in sentences
        if len(letters_of(sentence)) >= _SHORTEST_SENTENCE and not has_labels.found_in(sentence)
    ]


def _sentences(documents: Iterable[Document]) -> Iterator[str]:
    for paragraph in paragraphs(f"{d.title}\n{d.text}" for d in documents):
        yield from _SENTENCE.findall(paragraph)
