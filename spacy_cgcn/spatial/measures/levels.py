"""Diffusion levels: Fisher-Jenks classes of the positive volumes, level 1 the weakest."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ..reasons import Reason
from .concentration import Volumes


@dataclass(frozen=True)
class Levels:
    """`bounds[i]` is the inclusive upper bound of level i + 1, which has `counts[i]` regions."""

    bounds: list[float]
    counts: list[int]
    not_reached: int
    pyramid: bool | None
    reason: Reason | None


def natural_breaks(volumes: Volumes, classes: int) -> list[float]:
    """Upper bounds of the partition with the least squared error within classes (Fisher 1958)."""
    values, weights = np.unique(volumes[volumes > 0], return_counts=True)
    if len(values) <= classes:
        return values.tolist()
    n = len(values)
    # least[k, end]: the least error of values[:end] in k classes, the last from starts[k, end].
    least = np.full((classes + 1, n + 1), np.inf)
    starts = np.zeros((classes + 1, n + 1), dtype=int)
    least[0, 0] = 0
    for end in range(1, n + 1):
        errors = least[:-1, :end] + _errors_of_tails(values[:end], weights[:end])
        least[1:, end], starts[1:, end] = errors.min(axis=1), errors.argmin(axis=1)
    ends = [n]
    for k in range(classes, 1, -1):
        ends.append(starts[k, ends[-1]])
    return [float(values[end - 1]) for end in reversed(ends)]


def _errors_of_tails(values: Volumes, weights: NDArray[np.intp]) -> Volumes:
    """For each start, the squared error of values[start:] about its mean."""
    # Measured from the last value, so that a class of small values keeps its precision.
    offsets, weights = values[::-1] - values[-1], weights[::-1]
    sums = np.cumsum(weights * offsets)
    return (np.cumsum(weights * offsets**2) - sums**2 / np.cumsum(weights))[::-1]


def level_of(volumes: Volumes, bounds: Sequence[float]) -> NDArray[np.intp]:
    """0 for a volume of 0. A period's mean can exceed the whole span's top bound, and joins it."""
    # The slack keeps a sum that was added up in another order on its own bound.
    levels = np.searchsorted(np.multiply(bounds[:-1], 1 + 1e-12), volumes) + 1
    return np.where(volumes > 0, levels, 0)


def count_levels(volumes: Volumes, bounds: Sequence[float]) -> Levels:
    zeros, *counts = np.bincount(level_of(volumes, bounds), minlength=len(bounds) + 1).tolist()
    if not any(counts):
        return Levels(list(bounds), counts, zeros, None, Reason.NO_VOLUME)
    narrowing = all(lower >= upper for lower, upper in pairwise(counts))
    return Levels(list(bounds), counts, zeros, narrowing and counts[0] > counts[-1], None)
