"""Global and local Moran's I, with row-standardised contiguity weights."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from scipy.stats import false_discovery_control

from ..reasons import Reason
from .concentration import Volumes

SIGNIFICANCE = 0.05

Neighbours = Mapping[str, Collection[str]]

_FEW_REGIONS = 30
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Moran:
    """`p` is one-sided, in the observed tail. `isolated` regions took no part."""

    n: int
    isolated: list[str] = field(default_factory=list)
    i: float | None = None
    expected: float | None = None
    p: float | None = None
    reason: Reason | None = None
    warning: Reason | None = None


@dataclass(frozen=True)
class LocalMoran:
    """Anselin's (1995) I. `cluster` is HH, LL, HL or LH where significant, the region first."""

    i: float
    p: float
    cluster: str | None


def moran(
    volumes: Mapping[str, float], neighbours: Neighbours, *, shuffles: int, seed: int, fdr: bool
) -> tuple[Moran, dict[str, LocalMoran]]:
    names, links = _linked(volumes, neighbours)
    n = len(names)
    isolated = [name for name in volumes if name not in names] if neighbours else []
    values = np.array([volumes[name] for name in names], dtype=float)
    if reason := _obstacle(values):
        return Moran(n, isolated, reason=reason), {}
    z = (values - values.mean()) / values.std()
    lags = np.array([z[linked].mean() for linked in links])
    i = float(np.mean(z * lags))
    p = _tail_share(np.append(_shuffled_global(z, links, shuffles, seed), i), i)
    local_p = _local_p(z, links, lags, shuffles, seed)
    significant = (false_discovery_control(local_p) if fdr else local_p) < SIGNIFICANCE
    local = {
        name: LocalMoran(
            float(z[k] * lags[k]),
            float(local_p[k]),
            "LH"[int(z[k] > 0)] + "LH"[int(lags[k] > 0)] if significant[k] else None,
        )
        for name, k in names.items()
    }
    warning = Reason.SMALL_MAP if n < _FEW_REGIONS else None
    return Moran(n, isolated, i, -1 / (n - 1), p, warning=warning), local


def _linked(
    volumes: Mapping[str, float], neighbours: Neighbours
) -> tuple[dict[str, int], list[list[int]]]:
    """The regions with a neighbour that has data, numbered, and their neighbours' numbers."""
    touching: dict[str, set[str]] = {name: set() for name in volumes}
    for name in volumes:
        for other in neighbours.get(name, ()):
            if other in volumes and other != name:
                touching[name].add(other)
                touching[other].add(name)
    names = {name: k for k, name in enumerate(sorted(filter(touching.get, touching)))}
    return names, [sorted(names[other] for other in touching[name]) for name in names]


def _obstacle(values: Volumes) -> Reason | None:
    if len(values) < 4:
        return Reason.UNDER_4_LINKED if len(values) else Reason.NO_LINKS
    return Reason.ALL_EQUAL if np.ptp(values) <= 1e-12 * values.max() else None


def _tail_share(outcomes: Volumes, observed: float) -> float:
    """`outcomes` include the observed one. Ties count as extreme in either tail."""
    above = np.count_nonzero(outcomes >= observed - _ROUNDING)
    below = np.count_nonzero(outcomes <= observed + _ROUNDING)
    return float(min(above, below) / len(outcomes))


@lru_cache(maxsize=2)
def _permutations(n: int, shuffles: int, seed: int) -> NDArray[np.int16]:
    """(n, shuffles). Kept, because every period and group of a study asks for the same."""
    rows = np.tile(np.arange(n, dtype=np.int16), (shuffles, 1))
    return np.random.default_rng(seed).permuted(rows, axis=1, out=rows).T.copy()


@lru_cache(maxsize=16)
def _subsets(n: int, size: int) -> NDArray[np.intp]:
    return np.array(list(combinations(range(n), size)))


def _shuffled_global(z: Volumes, links: list[list[int]], shuffles: int, seed: int) -> Volumes:
    orders = _permutations(len(z), shuffles, seed)
    terms = (z.take(orders[k]) * z.take(orders[near]).mean(axis=0) for k, near in enumerate(links))
    return sum(terms, np.zeros(shuffles)) / len(z)


def _local_p(
    z: Volumes, links: list[list[int]], lags: Volumes, shuffles: int, seed: int
) -> Volumes:
    """Conditional permutation: draw a region's neighbours from the rest. Exact for few draws."""
    rest = len(z) - 1
    p = np.empty(len(z))
    for k, linked in enumerate(links):
        others = np.delete(z, k)
        if math.comb(rest, len(linked)) <= shuffles:
            drawn = others[_subsets(rest, len(linked))].mean(axis=1)
        else:
            draws = _permutations(rest, shuffles, seed)[: len(linked)]
            drawn = np.append(others.take(draws).mean(axis=0), lags[k])
        p[k] = _tail_share(z[k] * drawn, z[k] * lags[k])
    return p
