"""How a corpus's labels relate to those of a trained tagger."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from spacy.language import Language
from spacy.tokens import Doc

from ...errors import InputError
from ...model import growing
from ..annotation.texts import TextBatch
from ..component import EntityTagger, find_tagger
from ..loading import load_pipeline

Entity = tuple[int, int, str]

_TEXTS_AT_ONCE = 256


def load_base(base: str | Path) -> tuple[Language, EntityTagger]:
    nlp = load_pipeline(base)
    tagger = find_tagger(nlp)
    if tagger is None:
        raise InputError("has no cgcn_ner component; choose a pipeline trained with one", base)
    return nlp, tagger


def marked(doc: Doc) -> list[Entity]:
    return [(span.start_char, span.end_char, span.label_) for span in doc.ents]


def predicted(tagger: EntityTagger, docs: Sequence[Doc]) -> Iterator[list[Entity]]:
    """What the tagger finds in each document's bare text."""
    labels = tagger.labels
    for first in range(0, len(docs), _TEXTS_AT_ONCE):
        texts = [doc.text for doc in docs[first : first + _TEXTS_AT_ONCE]]
        batch = TextBatch(texts)
        entities = tagger.find_entities(batch.folded, batch.permissions(labels))
        found: list[list[Entity]] = [[] for _ in texts]
        for owner, start, end, label, _ in batch.by_text(entities):
            found[owner].append((start, end, labels[label]))
        yield from found


def relabel(tagger: EntityTagger, docs: Sequence[Doc]) -> None:
    """Give the tagger the labels of `docs`, each starting from the old ones that it resembles."""
    shim, labels = tagger.shim, sorted({span.label_ for doc in docs for span in doc.ents})
    shared = np.zeros((1 + len(labels), 1 + len(tagger.labels)))
    for doc, found in zip(docs, predicted(tagger, docs), strict=True):
        size = len(doc.text)
        pairs = _numbered(marked(doc), labels, size), _numbered(found, tagger.labels, size)
        np.add.at(shared, pairs, 1)
    inventory, network = growing.inherit(shim.blueprint, shim.inventory, shim.network, labels)
    if set(labels) != set(tagger.labels):
        growing.start_from_old_tags(network, shim.network, torch.from_numpy(shared))
    shim.install(inventory, network)
    tagger.cfg["labels"] = labels


def _numbered(entities: list[Entity], labels: Sequence[str], size: int) -> np.ndarray:
    """Each character's label, counted from 1; 0 is outside."""
    numbers = np.zeros(size, np.int64)
    for start, end, label in entities:
        numbers[start:end] = 1 + labels.index(label)
    return numbers
