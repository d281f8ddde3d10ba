"""The rank-size rule, P = A·r^(−q), and the test of Zipf's law. Volumes come largest first."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import stats

from ..reasons import Reason
from .concentration import Volumes

_NORMAL_975 = 1.96
_FEW_REGIONS = 10


@dataclass(frozen=True)
class RankSize:
    """Least squares of ln P = a − q·ln r, with Student's t on n − 2 degrees of freedom."""

    n: int
    zeros_dropped: int
    q: float | None = None
    a: float | None = None
    r2: float | None = None
    se: float | None = None
    t: float | None = None
    p: float | None = None
    ci_low: float | None = None
    ci_high: float | None = None
    fractal_dimension: float | None = None
    reason: Reason | None = None
    warning: Reason | None = None


@dataclass(frozen=True)
class GabaixIbragimov:
    """Least squares of ln(r − ½) on ln P (2011). The axes are swapped, so ζ compares with 1/q."""

    zeta: float | None = None
    se: float | None = None
    ci_low: float | None = None
    ci_high: float | None = None
    zipf_rejected: bool | None = None
    reason: Reason | None = None
    warning: Reason | None = None


def rank_size(volumes: Volumes) -> RankSize:
    sizes = np.log(volumes[volumes > 0])
    n, zeros = len(sizes), len(volumes) - len(sizes)
    if reason := _obstacle(sizes):
        return RankSize(n, zeros, q=0.0 if reason is Reason.ALL_EQUAL else None, reason=reason)
    fit = stats.linregress(np.log(np.arange(1, n + 1)), sizes)
    q, r2 = -float(fit.slope), float(fit.rvalue**2)
    exact = r2 > 1 - 1e-14
    se = 0.0 if exact else float(fit.stderr)
    margin = se * float(stats.t.ppf(0.975, n - 2))
    return RankSize(
        n,
        zeros,
        q=q,
        a=float(fit.intercept),
        r2=r2,
        se=se,
        t=None if exact else -q / se,
        p=0.0 if exact else float(fit.pvalue),
        ci_low=q - margin,
        ci_high=q + margin,
        fractal_dimension=1 / q,
        reason=Reason.EXACT_FIT if exact else None,
        warning=Reason.SMALL_FIT if n < _FEW_REGIONS else None,
    )


def gabaix_ibragimov(volumes: Volumes) -> GabaixIbragimov:
    sizes = np.log(volumes[volumes > 0])
    if reason := _obstacle(sizes):
        return GabaixIbragimov(reason=reason)
    n = len(sizes)
    zeta = -float(stats.linregress(sizes, np.log(np.arange(1, n + 1) - 0.5)).slope)
    se = zeta * math.sqrt(2 / n)
    low, high = zeta - _NORMAL_975 * se, zeta + _NORMAL_975 * se
    warning = Reason.SMALL_FIT if n < _FEW_REGIONS else None
    return GabaixIbragimov(zeta, se, low, high, not low <= 1 <= high, warning=warning)


def _obstacle(log_sizes: Volumes) -> Reason | None:
    if len(log_sizes) < 3:
        return Reason.UNDER_3_POSITIVE
    # Means of equal numbers can differ in their last bits.
    return Reason.ALL_EQUAL if np.ptp(log_sizes) < 1e-12 else None
