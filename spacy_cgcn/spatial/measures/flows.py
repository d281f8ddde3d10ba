"""Flows from hosts to audiences: how much stays at home, and how it falls with distance."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from ..reasons import Reason
from .concentration import Volumes
from .ellipse import EARTH_KM, Points

_FEW_PAIRS = 10


@dataclass(frozen=True)
class Flow:
    origin: str
    destination: str
    volume: float
    km: float | None


@dataclass(frozen=True)
class Decay:
    """Least squares of ln volume = a + slope·ln km, over `n` flows that leave home."""

    n: int
    slope: float | None = None
    a: float | None = None
    r2: float | None = None
    se: float | None = None
    p: float | None = None
    reason: Reason | None = None
    warning: Reason | None = None


@dataclass(frozen=True)
class Flows:
    """`pairs` counts the positive flows, those at home too; `largest` lists the first of them."""

    total: float
    home_share: float | None
    pairs: int
    decay: Decay
    largest: list[Flow] = field(default_factory=list)
    reason: Reason | None = None


def flows(
    names: Sequence[str], ends: NDArray[np.int64], volumes: Volumes, points: Points, listed: int
) -> Flows:
    """`ends` is (2, pairs): each distinct pair's origin and destination, as indices of `names`."""
    order = np.argsort(-volumes, kind="stable")[: np.count_nonzero(volumes)]
    (origins, destinations), volumes = ends[:, order], volumes[order]
    if not len(volumes):
        return Flows(0.0, None, 0, Decay(0, reason=Reason.NO_VOLUME), reason=Reason.NO_VOLUME)
    degrees = np.array([points.get(name, (math.nan, math.nan)) for name in names])
    km, away = great_circle(degrees[origins], degrees[destinations]), origins != destinations
    rows = zip(origins[:listed], destinations, volumes, km, strict=False)
    return Flows(
        total=float(volumes.sum()),
        home_share=float(volumes[~away].sum() / volumes.sum()),
        pairs=len(volumes),
        decay=_decay(km[away], volumes[away]),
        largest=[
            Flow(names[a], names[b], float(volume), None if math.isnan(far) else float(far))
            for a, b, volume, far in rows
        ],
    )


def great_circle(starts: Volumes, ends: Volumes) -> Volumes:
    """Kilometres between two (points, 2) arrays of longitude and latitude."""
    (lon1, lat1), (lon2, lat2) = np.radians(starts).T, np.radians(ends).T
    across = np.cos(lat1) * np.cos(lat2) * np.sin((lon2 - lon1) / 2) ** 2
    return 2 * EARTH_KM * np.arcsin(np.sqrt(np.sin((lat2 - lat1) / 2) ** 2 + across))


def _decay(km: Volumes, volumes: Volumes) -> Decay:
    if np.isnan(km).any():
        return Decay(len(km), reason=Reason.NO_POINTS)
    x, y = np.log(km[km > 0]), np.log(volumes[km > 0])
    if len(x) < 3 or np.ptp(x) < 1e-9:
        return Decay(len(x), reason=Reason.UNDER_3_FLOWS)
    if np.ptp(y) < 1e-12:
        return Decay(len(x), reason=Reason.ALL_EQUAL)
    fit = stats.linregress(x, y)
    slope, a, r2, se, p = map(float, (*fit[:2], fit.rvalue**2, fit.stderr, fit.pvalue))
    warning = Reason.FEW_FLOWS if len(x) < _FEW_PAIRS else None
    return Decay(len(x), slope, a, r2, se, p, warning=warning)
