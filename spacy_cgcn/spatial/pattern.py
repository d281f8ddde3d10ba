"""Every measure of one set of volumes."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from .geography import contiguity, label_points
from .measures.concentration import Primacy, gini, hhi, primacy
from .measures.ellipse import Ellipse, Points, ellipse
from .measures.factors import Factor, Interaction, Values, factor, interactions
from .measures.flows import Flows
from .measures.inequality import Theil, Zone, theil, variation
from .measures.levels import Levels, count_levels, level_of, natural_breaks
from .measures.moran import LocalMoran, Moran, Neighbours, moran
from .measures.rank_size import GabaixIbragimov, RankSize, gabaix_ibragimov, rank_size
from .measures.season import Season
from .reasons import Reason
from .regions import units, zones
from .settings import Settings


@dataclass(frozen=True)
class Region:
    """`share` is the diffusion strength α. `level` is 0 where the volume is.

    With sizes, `volume` is the rate: `raw` divided by `size`.
    """

    rank: int
    volume: float
    share: float | None
    level: int
    local_moran: LocalMoran | None
    raw: float
    size: float | None


@dataclass(frozen=True)
class Pattern:
    """`regions` are in rank order. `reason` explains missing shares, `gini`, `hhi` and `cv`.

    With sizes, `raw_total`, `zones`, `season` and `flows` are still those of the raw volumes.
    """

    n: int
    total: float
    raw_total: float
    regions: dict[str, Region]
    primacy: Primacy
    rank_size: RankSize
    gabaix_ibragimov: GabaixIbragimov
    levels: Levels
    gini: float | None
    hhi: float | None
    effective_regions: float | None
    cv: float | None
    theil: Theil
    zones: dict[str, Zone]
    moran: Moran
    ellipse: Ellipse
    factors: dict[str, Factor]
    interactions: list[Interaction]
    reason: Reason | None
    season: Season = Season(reason=Reason.NO_MONTHS)
    flows: Flows | None = None


def measure(
    raw: Values,
    settings: Settings,
    *,
    sizes: Values | None = None,
    factors: Mapping[str, Values] | None = None,
    bounds: Sequence[float] | None = None,
    neighbours: Neighbours | None = None,
    points: Points | None = None,
) -> Pattern:
    """Measure checked volumes under the level's own names. `bounds` fixes the levels' breaks."""
    known, factors = units(settings.level), factors or {}
    if sizes:
        raw = {name: volume for name, volume in raw.items() if name in sizes}
    volumes = {name: volume / sizes[name] for name, volume in raw.items()} if sizes else raw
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
    inequality, by_zone = theil(raw, zones(settings.level), sizes)
    rows = zip(names, ranked.tolist(), level_of(ranked, bounds).tolist(), strict=True)
    return Pattern(
        n=len(names),
        total=total,
        raw_total=math.fsum(raw.values()),
        regions={
            name: Region(
                rank=rank,
                volume=volume,
                share=volume / total if total else None,
                level=level,
                local_moran=local.get(name),
                raw=raw[name],
                size=sizes[name] if sizes else None,
            )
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
        cv=variation(ranked),
        theil=inequality,
        zones=by_zone,
        moran=clustering,
        ellipse=ellipse(volumes, label_points(settings.level) if points is None else points),
        factors={name: factor(volumes, own, settings.classes) for name, own in factors.items()},
        interactions=interactions(volumes, factors, settings.classes),
        reason=None if total else Reason.NO_VOLUME,
    )
