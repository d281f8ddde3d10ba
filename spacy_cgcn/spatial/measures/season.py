"""How much of the volume falls in a few months of the year."""

from dataclasses import dataclass, field

from ..reasons import Reason
from .concentration import Volumes


@dataclass(frozen=True)
class Season:
    """`shares` are those of the twelve calendar months. `r` runs from 0 (even) to 27.6."""

    r: float | None = None
    shares: list[float] = field(default_factory=list)
    reason: Reason | None = None


def season(by_month: Volumes) -> Season:
    """R = √(Σ(x − 100/12)² / 12), with x each month's percentage: their standard deviation."""
    if not by_month.any():
        return Season(reason=Reason.NO_VOLUME)
    shares = by_month / by_month.sum()
    return Season(100 * float(shares.std()), shares.tolist())
