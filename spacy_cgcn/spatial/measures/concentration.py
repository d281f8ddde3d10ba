"""How much of the volume the leading regions hold. `volumes` are sorted, largest first."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..reasons import Reason

Volumes = NDArray[np.float64]


@dataclass(frozen=True)
class Primacy:
    """Jefferson's (1939) ratio and its extensions. `reason` explains the first that is missing."""

    e2: float | None
    e4: float | None
    e11: float | None
    dominant: bool | None
    over_concentrated: bool | None
    reason: Reason | None


def primacy(volumes: Volumes, *, e2_threshold: float, e4_threshold: float) -> Primacy:
    positive = volumes[volumes > 0]

    def ratio(regions: int, factor: int = 1) -> float | None:
        if len(positive) < regions:
            return None
        return factor * float(positive[0]) / math.fsum(positive[1:regions])

    # The factor 2 puts E11 on E4's scale: both are then near 1 under Zipf's law.
    e2, e4, e11 = ratio(2), ratio(4), ratio(11, factor=2)
    needs = (Reason.UNDER_2_POSITIVE, Reason.UNDER_4_POSITIVE, Reason.UNDER_11_POSITIVE)
    missing = (need for need, value in zip(needs, (e2, e4, e11), strict=True) if value is None)
    return Primacy(
        e2,
        e4,
        e11,
        dominant=None if e2 is None else _exceeds(e2, e2_threshold),
        over_concentrated=None if e4 is None else _exceeds(max(e4, e11 or 0), e4_threshold),
        reason=next(missing, None),
    )


def _exceeds(value: float, threshold: float) -> bool:
    return value > threshold and not math.isclose(value, threshold, rel_tol=1e-12)


def gini(volumes: Volumes) -> float | None:
    """Σ|P_i − P_j| / (2n·ΣP), summed over the gaps between neighbours in rank."""
    if not volumes.any():
        return None
    n = len(volumes)
    above = np.arange(1, n)
    gaps = volumes[:-1] - volumes[1:]
    return float(gaps @ (above * (n - above)) / (n * volumes.sum()))


def hhi(volumes: Volumes) -> float | None:
    """The Herfindahl-Hirschman index: the sum of the squared shares."""
    return float(np.square(volumes / volumes.sum()).sum()) if volumes.any() else None
