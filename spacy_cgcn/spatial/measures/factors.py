"""What goes with the volume: Spearman's ρ, and the Geodetector's q (Wang et al. 2010)."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from ..reasons import Reason
from .concentration import Volumes

Strata = NDArray[np.intp]
Values = Mapping[str, float]  # by region

_FEW_REGIONS = 30
# Past this the test cannot reject anything, and scipy's series takes very long.
_MAX_NONCENTRALITY = 1e6


@dataclass(frozen=True)
class Factor:
    """Over the `n` regions that have both numbers. `p` is that of `q`."""

    n: int
    spearman: float | None = None
    spearman_p: float | None = None
    q: float | None = None
    p: float | None = None
    strata: int | None = None
    reason: Reason | None = None
    warning: Reason | None = None


@dataclass(frozen=True)
class Interaction:
    """The q of two factors' crossed strata.

    `kind` compares it with their own: "none" (no more than the greater), "bivariate" (more),
    "independent" (their sum) or "nonlinear" (more than their sum).
    """

    first: str
    second: str
    n: int
    strata: int
    q: float
    kind: str


def quantile_strata(values: Volumes, classes: int) -> Strata:
    """Numbered from 0 without gaps. A value on a cut goes to the lower stratum."""
    # The value just below each quantile divides as the quantile does, without its rounding.
    cuts = np.sort(values)[np.arange(1, classes) * (len(values) - 1) // classes]
    return np.unique(np.searchsorted(cuts, values), return_inverse=True)[1]


def q_statistic(volumes: Volumes, strata: Strata) -> float:
    """1 − Σ N_h·σ_h² / (N·σ²): the share of the variance that lies between the strata."""
    means = np.bincount(strata, volumes) / np.bincount(strata)
    return max(1 - float(np.square(volumes - means[strata]).mean() / volumes.var()), 0.0)


def q_test(volumes: Volumes, strata: Strata) -> float:
    """The p of q under the non-central F distribution (Wang, Zhang and Fu 2016)."""
    sizes, n, q = np.bincount(strata), len(volumes), q_statistic(volumes, strata)
    if q >= 1:
        return 0.0
    means = np.bincount(strata, volumes) / sizes
    shift = (means @ means - (np.sqrt(sizes) @ means) ** 2 / n) / volumes.var()
    between, within = len(sizes) - 1, n - len(sizes)
    f = within / between * q / (1 - q)
    return float(stats.ncf.sf(f, between, within, np.clip(shift, 1e-12, _MAX_NONCENTRALITY)))


def factor(volumes: Values, values: Values, classes: int) -> Factor:
    y, x = _columns(volumes, values)
    if reason := _obstacle(y, x, classes):
        return Factor(len(y), reason=reason)
    rho, rho_p = map(float, stats.spearmanr(x, y))
    strata = quantile_strata(x, classes)
    if not strata.any():
        return Factor(len(y), rho, rho_p, reason=Reason.ONE_STRATUM)
    warning = Reason.SMALL_MAP if len(y) < _FEW_REGIONS else None
    q, p = q_statistic(y, strata), q_test(y, strata)
    return Factor(len(y), rho, rho_p, q, p, int(strata.max()) + 1, warning=warning)


def interactions(volumes: Values, factors: Mapping[str, Values], classes: int) -> list[Interaction]:
    """Every pair that can be measured, the strongest first."""
    found = []
    for first, second in combinations(factors, 2):
        y, *pair = _columns(volumes, factors[first], factors[second])
        if not any(_obstacle(y, x, classes) for x in pair):
            one, other = (quantile_strata(x, classes) for x in pair)
            cells, crossed = np.unique(one * classes + other, return_inverse=True)
            q = q_statistic(y, crossed)
            kind = _kind(q, q_statistic(y, one), q_statistic(y, other))
            found.append(Interaction(first, second, len(y), len(cells), q, kind))
    return sorted(found, key=lambda interaction: -interaction.q)


def _columns(*tables: Values) -> Volumes:
    """(tables, regions): the regions that all of them have."""
    names = sorted(set(tables[0]).intersection(*tables[1:]))
    return np.array([[table[name] for name in names] for table in tables], dtype=float)


def _obstacle(volumes: Volumes, values: Volumes, classes: int) -> Reason | None:
    if len(volumes) < 2 * classes:
        return Reason.FEW_PER_STRATUM
    if np.ptp(volumes) <= 1e-12 * volumes.max():
        return Reason.ALL_EQUAL
    return None if np.ptp(values) else Reason.ONE_STRATUM


def _kind(both: float, one: float, other: float) -> str:
    if both <= max(one, other) + 1e-10:
        return "none"
    if abs(both - one - other) <= 1e-10:
        return "independent"
    return "nonlinear" if both > one + other else "bivariate"
