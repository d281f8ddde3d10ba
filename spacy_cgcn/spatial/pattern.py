"""Every measure of one set of volumes."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from .geography import contiguity, label_points
from .measures.concentration import Primacy, gini, hhi, primacy
from .measures.ellipse import Ellipse, Points, ellipse
from .measures.levels import Levels, count_levels, level_of, natural_breaks
from .measures.moran import LocalMoran, Moran, Neighbours, moran
from .measures.rank_size import GabaixIbragimov, RankSize, gabaix_ibragimov, rank_size
from .reasons import Reason
from .regions import units
from .settings import Settings


@dataclass(frozen=True)
class Region:
    """`share` is the diffusion strength α. `level` is 0 where the volume is."""

    rank: int
    volume: float
    share: float | None
    level: int
    local_moran: LocalMoran | None


@dataclass(frozen=True)
class Pattern:
    """`regions` are in rank order. `reason` explains missing shares, `gini` and `hhi`."""

    n: int
    total: float
    regions: dict[str, Region]
    primacy: Primacy
    rank_size: RankSize
    gabaix_ibragimov: GabaixIbragimov
    levels: Levels
    gini: float | None
    hhi: float | None
    effective_regions: float | None
    moran: Moran
    ellipse: Ellipse
    reason: Reason | None


def measure(
    volumes: Mapping[str, float],
    settings: Settings,
    *,
    bounds: Sequence[float] | None = None,
    neighbours: Neighbours | None = None,
    points: Points | None = None,
) -> Pattern:
    """Measure checked volumes under the level's own names. `bounds` fixes the levels' breaks."""
    known = units(settings.level)
    names = sorted(volumes, key=lambda n: (-volumes[n], known[n].code if known else 0, n))
    ranked = np.array([volumes[name] for name in names], dtype=float)
    total, concentration = math.fsum(ranked), hhi(ranked)
    if bounds is None:
        bounds = natural_breaks(ranked, settings.classes)
    if neighbours is None:
        neighbours = contiguity(settings.level, bridges=settings.bridges)
    clustering, local = moran(
        volumes, neighbours, shuffles=settings.shuffles, seed=settings.seed, fdr=settings.fdr
    )
    rows = zip(names, ranked.tolist(), level_of(ranked, bounds).tolist(), strict=True)
    return Pattern(
        n=len(names),
        total=total,
        regions={
            name: Region(rank, volume, volume / total if total else None, level, local.get(name))
            for rank, (name, volume, level) in enumerate(rows, 1)
        },
        primacy=primacy(
            ranked, e2_threshold=settings.e2_threshold, e4_threshold=settings.e4_threshold
        ),
        rank_size=rank_size(ranked),
        gabaix_ibragimov=gabaix_ibragimov(ranked),
        levels=count_levels(ranked, bounds),
        gini=gini(ranked),
        hhi=concentration,
        effective_regions=1 / concentration if concentration else None,
        moran=clustering,
        ellipse=ellipse(volumes, label_points(settings.level) if points is None else points),
        reason=None if total else Reason.NO_VOLUME,
    )
