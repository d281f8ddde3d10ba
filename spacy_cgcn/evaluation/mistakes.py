"""The errors summed up: the confusion matrix, and the worst of each kind in their sentences."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from .outcomes import KINDS, WRONG_SPAN, WRONG_TYPE, Entity, Error, Judged

_CONTEXT = 40  # Characters on either side of an error
_SENTENCE_END = re.compile(r"[。\n]")


def confusion(texts: Sequence[Judged], labels: Sequence[str]) -> dict[str, Any]:
    """Rows are the corpus's types, columns the pipeline's; then another span, and nothing.

    A type's row adds up to its entities, and its column to its predictions.
    """
    index = {label: number for number, label in enumerate(labels)}
    other_span, nothing = len(labels), len(labels) + 1
    matrix = [[0] * (nothing + 1) for _ in range(nothing + 1)]
    for judged in texts:
        for entity in judged.correct:
            matrix[index[entity.label]][index[entity.label]] += 1
        for error in judged.errors:
            if error.kind == WRONG_TYPE:
                matrix[index[error.gold[0].label]][index[error.predicted[0].label]] += 1
                continue
            edge = other_span if error.kind == WRONG_SPAN else nothing
            for entity in error.gold:
                matrix[index[entity.label]][edge] += 1
            for entity in error.predicted:
                matrix[edge][index[entity.label]] += 1
    return {"labels": list(labels), "matrix": matrix}


def worst_errors(texts: Sequence[Judged], limit: int) -> dict[str, Any]:
    """For each kind, its count and its worst: most often repeated, then most confident."""
    repeats: dict[str, dict[tuple, list[tuple[int, Error]]]] = {k: defaultdict(list) for k in KINDS}
    for number, judged in enumerate(texts):
        for error in judged.errors:
            same = tuple(
                tuple((judged.text[entity.start : entity.end], entity.label) for entity in side)
                for side in (error.gold, error.predicted + error.unjudged)
            )
            repeats[error.kind][same].append((number, error))
    summary = {}
    for kind, groups in repeats.items():
        most_confident = [
            (len(group), *max(group, key=lambda pair: _confidence(pair[1])))
            for group in groups.values()
        ]
        most_confident.sort(key=lambda row: (-row[0], -_confidence(row[2])))
        summary[kind] = {
            "count": sum(times for times, _, _ in most_confident),
            "worst": [
                {"times": times, "text_number": number + 1} | _excerpt(texts[number].text, error)
                for times, number, error in most_confident[:limit]
            ],
        }
    return summary


def _confidence(error: Error) -> float:
    return max((entity.confidence or 0.0 for entity in error.predicted), default=0.0)


def _excerpt(text: str, error: Error) -> dict[str, Any]:
    predicted = sorted(error.predicted + error.unjudged)
    start = min(entity.start for entity in error.gold + predicted)
    end = max(entity.end for entity in error.gold + predicted)
    # One character more than is shown tells whether the sentence goes on.
    before = _SENTENCE_END.split(text[max(0, start - _CONTEXT - 1) : start])[-1]
    after = text[end : end + _CONTEXT + 1]
    if stop := _SENTENCE_END.search(after):
        after = after[: stop.end()].rstrip()
    elif len(after) > _CONTEXT:
        after = after[:_CONTEXT] + "…"
    if len(before) > _CONTEXT:
        before = "…" + before[1:]
    shift = len(before) - start

    def described(entity: Entity) -> dict[str, Any]:
        return {
            "start": entity.start + shift,
            "end": entity.end + shift,
            "label": entity.label,
            "text": text[entity.start : entity.end],
        }

    return {
        "sentence": before + text[start:end] + after,
        "gold": [described(entity) for entity in error.gold],
        "predicted": [described(e) | {"confidence": e.confidence} for e in predicted],
    }
