"""Training examples as labelled runs of characters."""

from collections.abc import Iterator, Sequence

import numpy as np
from spacy.attrs import ENT_IOB, IDX
from spacy.tokens import Doc, Span
from spacy.training import Example

from ..chinese.alphabet import fold
from ..chinese.sentences import sentences
from ..errors import InputError
from ..training.sentences import Run, Sentence
from .annotation.docs import IOB_MISSING
from .windows import WINDOW


def gold_spans(reference: Doc, spans_key: str | None) -> Sequence[Span]:
    return list(reference.spans[spans_key]) if spans_key in reference.spans else reference.ents


def unaligned_spans(example: Example, spans_key: str | None) -> list[str]:
    """The texts of the gold spans that do not lie on the pipeline's own token boundaries."""
    if len(example.predicted) == len(example.predicted.text):
        return []
    return [
        span.text
        for span in gold_spans(example.reference, spans_key)
        if example.predicted.char_span(span.start_char, span.end_char) is None
    ]


def read_sentences(reference: Doc, spans_key: str | None) -> Iterator[Sentence]:
    """Cut where prediction cuts, but never through an entity; skip what has no annotation."""
    folded = fold(reference.text)
    sentence: Sentence = []
    size = 0
    ends = {end for _, end in sentences(folded)}
    for start, end, label, known in _stretches(reference, folded, spans_key):
        cuts = [] if label else [place for place in range(start + 1, end) if place in ends]
        for piece_start, piece_end in zip([start, *cuts], [*cuts, end], strict=True):
            step = piece_end - piece_start if label else WINDOW
            for first in range(piece_start, piece_end, step):
                run = Run(folded[first : min(first + step, piece_end)], label, known)
                if size + len(run.text) > WINDOW:
                    yield from _trimmed(sentence)
                    sentence, size = [], 0
                sentence.append(run)
                size += len(run.text)
            if piece_end in ends:
                yield from _trimmed(sentence)
                sentence, size = [], 0
    yield from _trimmed(sentence)


def unlabelled_passages(doc: Doc) -> list[str]:
    """The folded sentences of `doc`, cut to the length of a window."""
    folded = fold(doc.text)
    return [
        folded[first : min(first + WINDOW, end)]
        for start, end in sentences(folded)
        for first in range(start, end, WINDOW)
    ]


def _stretches(
    reference: Doc, folded: str, spans_key: str | None
) -> Iterator[tuple[int, int, str | None, bool]]:
    """Start, end, label and whether it is annotated, for stretches that cover the text."""
    columns = reference.to_array([IDX, ENT_IOB]).astype(np.int64)
    known = np.repeat(columns[:, 1] != IOB_MISSING, np.diff(columns[:, 0], append=len(folded)))
    if spans_key in reference.spans:
        known[:] = True
    entities, reach = {}, 0
    for span in sorted(gold_spans(reference, spans_key), key=lambda span: span.start):
        text = folded[span.start_char : span.end_char]
        start, end = span.end_char - len(text.lstrip()), span.start_char + len(text.rstrip())
        if start >= end:
            continue
        if start < reach:
            raise InputError(f"the gold span {span.text!r} overlaps another; keep one of them")
        entities[start], reach = span.label_, end
        known[start:end] = True
        entities.setdefault(end, "")
    places = sorted({0, len(folded), *entities, *(np.flatnonzero(np.diff(known)) + 1).tolist()})
    for start, end in zip(places, places[1:], strict=False):
        yield start, end, entities.get(start) or None, bool(known[start])


def _trimmed(runs: Sentence) -> Iterator[Sentence]:
    if runs:
        runs[0] = runs[0]._replace(text=runs[0].text.lstrip())
        runs[-1] = runs[-1]._replace(text=runs[-1].text.rstrip())
    if any(run.known and run.text.strip() for run in runs):
        yield [run for run in runs if run.text]
