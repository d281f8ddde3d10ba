"""Precision, recall and F1, with intervals from resampling whole texts."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from ..chinese.alphabet import fold
from ..io.console import progress
from .outcomes import Judged

RESAMPLES = 1000
LEVEL = 0.95


def score(texts: Sequence[Judged], seen_names: Collection[str] | None, seed: int) -> dict[str, Any]:
    """`total` and `per_type`; given the folded names of training, also `seen` and `unseen`."""
    rows = [
        (number, entity.label, fold(judged.text[entity.start : entity.end]), outcome)
        for number, judged in enumerate(texts)
        for outcome, entities in enumerate(
            (judged.correct, judged.false_positives, judged.false_negatives)
        )
        for entity in entities
    ]
    owners, types, names, outcomes = zip(*rows, strict=True)
    labels, label_ids = np.unique(np.array(types, object), return_inverse=True)
    is_seen = np.array([name in (seen_names or ()) for name in names], int)
    shape = (len(labels), 2, 3)
    cells = np.ravel_multi_index((label_ids, is_seen, np.array(outcomes)), shape)
    counts = _resample(np.array(owners), cells, len(texts), shape, seed)

    def table(part: np.ndarray) -> dict[str, Any]:
        per_type = {label: _row(part[:, index]) for index, label in enumerate(labels)}
        return {"total": _row(part.sum(axis=1)), "per_type": per_type}

    return table(counts.sum(axis=2)) | {
        "seen": None if seen_names is None else table(counts[:, :, 1]),
        "unseen": None if seen_names is None else table(counts[:, :, 0]),
    }


def _resample(
    owners: np.ndarray, cells: np.ndarray, n_texts: int, shape: tuple[int, ...], seed: int
) -> np.ndarray:
    """The corpus's own counts, then each resample's: (1 + resamples, labels, seen, outcome).

    Entities of one text go wrong together, so texts are drawn, not entities.
    """
    generator, size = np.random.default_rng(seed), int(np.prod(shape))
    counts = [np.bincount(cells, minlength=size)]
    for _ in progress(range(RESAMPLES if n_texts > 1 else 0), "Resampling", unit="draws"):
        times_drawn = np.bincount(generator.integers(n_texts, size=n_texts), minlength=n_texts)
        counts.append(np.bincount(cells, times_drawn[owners], size))
    return np.reshape(counts, (-1, *shape))


def _row(counts: np.ndarray) -> dict[str, Any]:
    """From (1 + resamples, 3) counts of correct entities, false positives and false negatives."""
    correct = counts[:, 0]
    predicted, gold = correct + counts[:, 1], correct + counts[:, 2]
    row: dict[str, Any] = {
        "gold": int(gold[0]),
        "predicted": int(predicted[0]),
        "correct": int(correct[0]),
    }
    for name, whole in (("p", predicted), ("r", gold), ("f", (predicted + gold) / 2)):
        shares = correct / np.where(whole, whole, 1)  # 0 out of 0 is 0, as in spaCy.
        row[name] = float(shares[0])
        row[f"{name}_interval"] = _interval(shares[1:][whole[1:] > 0])
    return row


def _interval(drawn: np.ndarray) -> list[float] | None:
    """None if the resamples agree: 2 right out of 2 is no reason to be certain."""
    if not len(drawn):
        return None
    low, high = np.quantile(drawn, [(1 - LEVEL) / 2, (1 + LEVEL) / 2]).tolist()
    return [low, high] if low < high else None
