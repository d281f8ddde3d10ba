"""How far `span._.confidence` can be trusted, and what a threshold on it would give."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .outcomes import Judged

BINS = 10
THRESHOLDS = (0.0, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)


def calibration(texts: Sequence[Judged], n_gold: int) -> dict[str, Any] | None:
    """None if no prediction has a confidence. One that has none passes every threshold."""
    right = [entity.confidence for judged in texts for entity in judged.correct]
    wrong = [entity.confidence for judged in texts for entity in judged.false_positives]
    confidences = np.array(right + wrong, float)  # None becomes NaN.
    is_right = np.arange(len(confidences)) < len(right)
    has_one = ~np.isnan(confidences)
    if not has_one.any():
        return None
    bins = _bins(confidences[has_one], is_right[has_one])
    count = int(has_one.sum())
    gaps = sum(row["predicted"] * abs(row["confidence"] - row["p"]) for row in bins)
    return {
        "predicted": count,
        "confidence": float(confidences[has_one].mean()),
        "p": float(is_right[has_one].mean()),
        "expected_error": gaps / count,
        "bins": bins,
        "thresholds": [
            {"threshold": threshold} | _scores(is_right[~(confidences < threshold)], n_gold)
            for threshold in THRESHOLDS
        ],
    }


def _bins(confidences: np.ndarray, is_right: np.ndarray) -> list[dict[str, Any]]:
    numbers = np.minimum(confidences * BINS, BINS - 1).astype(int)
    return [
        {
            "from": number / BINS,
            "to": (number + 1) / BINS,
            "predicted": int((numbers == number).sum()),
            "confidence": float(confidences[numbers == number].mean()),
            "p": float(is_right[numbers == number].mean()),
        }
        for number in np.unique(numbers).tolist()
    ]


def _scores(is_right: np.ndarray, n_gold: int) -> dict[str, Any]:
    kept, correct = len(is_right), int(is_right.sum())
    return {
        "predicted": kept,
        "p": correct / max(kept, 1),
        "r": correct / n_gold,
        "f": 2 * correct / (kept + n_gold),
    }
