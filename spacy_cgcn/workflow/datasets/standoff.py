"""Corpora that are stored as stand-off labels, and rebuilt from the text that those point into."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ...corpus.sentence import Sentence, Span
from ...errors import InputError
from .documents import Document, Key


class Placed(NamedTuple):
    """A labelled sentence and where it stands."""

    sentence: Sentence
    key: Key
    start: int


def require(*assets: Path) -> None:
    for path in assets:
        if not path.is_file():
            raise InputError("no such file; run the workflow in the project's folder", path)


def place_labels(labels: Path, documents: dict[Key, Document]) -> dict[str, list[Placed]]:
    placed: dict[str, list[Placed]] = {"train": [], "dev": [], "test": []}
    for number, line in enumerate(labels.read_bytes().splitlines(), 1):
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
            message = "does not match the text; restore this file and fetch the text again"
            raise InputError(message, labels, number)
    return placed


def sentences_of(placed: dict[str, list[Placed]]) -> dict[str, list[Sentence]]:
    return {split: [item.sentence for item in items] for split, items in placed.items()}


def paragraphs(texts: Iterable[str]) -> list[str]:
    lines = (line.strip() for text in texts for line in text.splitlines())
    return list(dict.fromkeys(filter(None, lines)))


def article_files(
    placed: dict[str, list[Placed]], documents: dict[Key, Document]
) -> dict[str, list[str]]:
    """The lines of the files with which dev and test are scored inside their whole documents."""
    return {
        f"{split}_articles.jsonl": list(_articles(placed[split], documents))
        for split in ("dev", "test")
    }


def _articles(placed: list[Placed], documents: dict[Key, Document]) -> Iterator[str]:
    """Each whole document as a JSON line, with its labelled sentences in its own offsets."""
    by_document: dict[Key, list[Placed]] = defaultdict(list)
    for item in sorted(placed, key=lambda item: (item.key, item.start)):
        by_document[item.key].append(item)
    for key, items in by_document.items():
        article = {
            "source": key[0],
            "text": documents[key].text,
            "sentences": [(start, start + len(sentence.text)) for sentence, _, start in items],
            "spans": [
                (start + span.start, start + span.end, span.label)
                for sentence, _, start in items
                for span in sentence.spans
            ],
        }
        # Escaped, so that no reader takes a U+2028 in the text for a line end.
        yield json.dumps(article)
