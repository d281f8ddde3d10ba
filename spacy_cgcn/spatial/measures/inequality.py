"""Differences between regions: the coefficient of variation, and Theil's index by zone."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import rel_entr

from ..reasons import Reason
from .concentration import Volumes


@dataclass(frozen=True)
class Theil:
    """`total` is the sum of the parts `between` the zones and `within` them."""

    total: float | None = None
    between: float | None = None
    within: float | None = None
    reason: Reason | None = None


@dataclass(frozen=True)
class Zone:
    """`share` is of the volume. `size_share` is of the sizes or, without any, of the regions."""

    n: int
    volume: float
    share: float
    size_share: float
    theil: float | None


def variation(volumes: Volumes) -> float | None:
    """The population standard deviation over the mean."""
    return float(volumes.std() / volumes.mean()) if volumes.any() else None


def theil(
    volumes: Mapping[str, float], zone_of: Mapping[str, str], sizes: Mapping[str, float] | None
) -> tuple[Theil, dict[str, Zone]]:
    """T = Σ s·ln(s / w), with s the shares of the volume and w those of the size."""
    names = sorted(volumes)
    amounts = np.array([volumes[name] for name in names], dtype=float)
    if not amounts.any():
        return Theil(reason=Reason.NO_VOLUME), {}
    weights = np.array([sizes[name] if sizes else 1 for name in names], dtype=float)
    total = _divergence(amounts, weights)
    if not zone_of:
        return Theil(total, reason=Reason.NO_ZONES), {}
    members = defaultdict(list)
    for k, name in enumerate(names):
        members[zone_of[name]].append(k)
    zones = {
        zone: Zone(
            n=len(own),
            volume=float(amounts[own].sum()),
            share=float(amounts[own].sum() / amounts.sum()),
            size_share=float(weights[own].sum() / weights.sum()),
            theil=_divergence(amounts[own], weights[own]) if amounts[own].any() else None,
        )
        for zone in dict.fromkeys(zone_of.values())
        if (own := members.get(zone))
    }
    between = _divergence(*np.array([(zone.share, zone.size_share) for zone in zones.values()]).T)
    return Theil(total, between, max(total - between, 0.0)), zones


def _divergence(amounts: Volumes, weights: Volumes) -> float:
    return max(float(rel_entr(amounts / amounts.sum(), weights / weights.sum()).sum()), 0.0)
