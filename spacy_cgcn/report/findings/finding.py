"""One finding, and the readings of a study that sentences and figures share."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ...spatial import Pattern

_STRAY_SHARE = 0.1


@dataclass(frozen=True)
class Finding:
    """The `headline` opens the report; with the `details` it also opens its section."""

    section: str
    headline: Sequence[str] = ()
    details: Sequence[str] = ()


def leaders(pattern: Pattern) -> list[str]:
    top = max((region.volume for region in pattern.regions.values()), default=0)
    return [name for name, r in pattern.regions.items() if top and math.isclose(r.volume, top)]


def overall_rate(pattern: Pattern) -> float:
    return pattern.raw_total / sum(region.size or 0 for region in pattern.regions.values())


def solid_periods(periods: Mapping[str, Pattern]) -> dict[str, Pattern]:
    """Without those of a few stray rows, which are concentrated for that reason alone."""
    largest = max((pattern.raw_total for pattern in periods.values()), default=0)
    return {
        label: pattern
        for label, pattern in periods.items()
        if pattern.raw_total > _STRAY_SHARE * largest and pattern.rank_size.n > 2
    }
