"""SportsNER, rebuilt from stand-off labels and the news that they point into."""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ...corpus.sentence import Sentence, Span
from ...corpus.split import fold
from ...errors import InputError
from ...io.console import progress
from .news_text import Document, Key, read_documents
from .overlap import HeldOut

# Workflows run in the project's folder.
LABELS = Path("assets/sportsner_labels.jsonl")
# The articles on which event records are scored.
EVENT_ARTICLES = Path("assets/event_articles.txt")

# Long enough to mark a reprint
LONG_SENTENCE = re.compile(r"[^。！？\n]{30,}")
_SENTENCE = re.compile(r"[^。！？]+[。！？]*[”’」』）]*")
_SHORTEST_SENTENCE = 5
_SPORTING_WORD = re.compile(
    "赛|棋|体育|运动|健身|冠军|选手|教练|俱乐部|马拉松|[奥亚]运|[足篮排网]球|球[队员迷星场]"
)


class Placed(NamedTuple):
    """A labelled sentence and where it stands."""

    sentence: Sentence
    key: Key
    start: int


def rebuild(downloads: Path) -> tuple[dict[str, list[Sentence]], dict[str, list[str]]]:
    """Return the three splits, and the lines of each text file that goes with them."""
    check_assets()
    documents = read_documents(downloads)
    placed = _place_labels(documents)
    splits = {split: [item.sentence for item in items] for split, items in placed.items()}
    held_out = HeldOut(sentence.text for sentence in splits["dev"] + splits["test"])
    free = list(_free_documents(documents, placed["dev"] + placed["test"]))
    training = [s.text for s in splits["train"] if not held_out.found_in(s.text)]
    return splits, {
        "unlabelled.txt": _paragraphs([*training, *(f"{d.title}\n{d.text}" for d in free)]),
        "unlabelled_sports.txt": _unlabelled_sports(free, splits["train"]),
        "dev_articles.jsonl": list(_articles(placed["dev"], documents)),
        "test_articles.jsonl": list(_articles(placed["test"], documents)),
    }


def check_assets() -> None:
    for path in (LABELS, EVENT_ARTICLES):
        if not path.is_file():
            raise InputError("no such file; run the workflow in the project's folder", path)


def event_texts(documents: dict[Key, Document]) -> list[str]:
    names = EVENT_ARTICLES.read_text(encoding="utf-8").split()
    return [documents["chinanews_2023", name].text for name in names]


def _place_labels(documents: dict[Key, Document]) -> dict[str, list[Placed]]:
    placed: dict[str, list[Placed]] = {"train": [], "dev": [], "test": []}
    for number, line in enumerate(LABELS.read_bytes().splitlines(), 1):
        try:
            label = json.loads(line)
            key = label["source"], str(label["doc"])
            text = documents[key].text[label["start"] : label["end"]]
            spans = tuple(Span(*span) for span in label["spans"])
            placed[label["split"]].append(Placed(Sentence(text, spans), key, label["start"]))
            intact = hashlib.sha1(text.encode()).hexdigest()[:12] == label["sha1"]
        except (ValueError, KeyError, TypeError):
            intact = False
        if not intact:
            message = "does not match the news text; restore this file and fetch the news again"
            raise InputError(message, LABELS, number)
    return placed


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


def _paragraphs(texts: Iterable[str]) -> list[str]:
    lines = (line.strip() for text in texts for line in text.splitlines())
    return list(dict.fromkeys(filter(None, lines)))


def _unlabelled_sports(documents: list[Document], labelled: list[Sentence]) -> list[str]:
    """The sports sections, then the sentences of other sections that have a sporting word."""
    sports = _sentences(document for document in documents if document.sports)
    others = _sentences(document for document in documents if not document.sports)
    sentences = _paragraphs([*sports, *filter(_SPORTING_WORD.search, others)])
    has_labels = HeldOut(sentence.text for sentence in labelled)
    return [
        sentence
        for sentence in sentences
        if len(fold(sentence)) >= _SHORTEST_SENTENCE and not has_labels.found_in(sentence)
    ]


def _sentences(documents: Iterable[Document]) -> Iterator[str]:
    for paragraph in _paragraphs(f"{d.title}\n{d.text}" for d in documents):
        yield from _SENTENCE.findall(paragraph)


def _articles(placed: list[Placed], documents: dict[Key, Document]) -> Iterator[str]:
    """Each whole document as a JSON line, with its labelled sentences in its own offsets."""
    by_document: dict[Key, list[Placed]] = defaultdict(list)
    for item in sorted(placed, key=lambda item: (item.key, item.start)):
        by_document[item.key].append(item)
    for key, items in by_document.items():
        article = {
            "text": documents[key].text,
            "sentences": [(start, start + len(sentence.text)) for sentence, _, start in items],
            "spans": [
                (start + span.start, start + span.end, span.label)
                for sentence, _, start in items
                for span in sentence.spans
            ],
        }
        # Escaped, so that no reader takes a U+2028 in the news for a line end.
        yield json.dumps(article)
