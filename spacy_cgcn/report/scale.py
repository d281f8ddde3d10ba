"""The range of volumes in each diffusion level, as legends and headings write it."""

from collections.abc import Iterable
from itertools import pairwise

from ..spatial import Pattern
from .wording import amount


def level_ranges(whole: Pattern, periods: Iterable[Pattern] = ()) -> list[str]:
    """Both bounds of each level: 6–13 for counts, and otherwise 5.2–13.7, above the lower bound."""
    bounds, patterns = whole.levels.bounds, [whole, *periods]
    volumes = [r.volume for pattern in patterns for r in pattern.regions.values() if r.volume]
    if not bounds:
        return []
    # A period's mean or rate can exceed the whole span's largest, and then joins the top level.
    uppers = [*bounds[:-1], max(volumes)]
    if all(volume.is_integer() for volume in volumes):
        lowers = [min(volumes), *(bound + 1 for bound in uppers[:-1])]
    else:
        lowers = [min(volumes), *uppers[:-1]]
    ranges = [_written(low, high) for low, high in zip(lowers, uppers, strict=True)]
    if any(one == other for one, other in pairwise(ranges)):
        return [f"{low:.12g}–{high:.12g}" for low, high in zip(lowers, uppers, strict=True)]
    return ranges


def _written(low: float, high: float) -> str:
    return "–".join(dict.fromkeys([amount(low), amount(high)]))
