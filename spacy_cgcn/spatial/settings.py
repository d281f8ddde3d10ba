"""The choices that an analysis leaves to the researcher."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from .periods import check_periods

LEVELS = ("province", "city", "custom")
MAX_CLASSES = 9
MAX_SHUFFLES = 99_999


@dataclass(frozen=True, kw_only=True)
class Settings:
    """See docs/spatial.md for the meaning of each; the command's flags have the same names."""

    level: str = "province"
    periods: str | Sequence[str] = "auto"
    since: str | None = None
    until: str | None = None
    mainland: bool = False
    per: str | Path | None = None
    factors: Sequence[str | Path] = ()
    classes: int = 5
    e2_threshold: float = 2.0
    e4_threshold: float = 1.0
    bridges: bool = True
    shuffles: int = 999
    seed: int = 0
    fdr: bool = False

    def __post_init__(self) -> None:
        if self.level not in LEVELS:
            raise InputError(f"level is {self.level!r}; choose one of {', '.join(LEVELS)}")
        for name, low, high in (
            ("classes", 2, MAX_CLASSES),
            ("shuffles", 99, MAX_SHUFFLES),
            ("seed", 0, 2**32 - 1),
            ("e2_threshold", 1, 1000),
            ("e4_threshold", 0, 1000),
        ):
            if not low <= getattr(self, name) <= high:
                raise InputError(f"{name} is {getattr(self, name)}; choose from {low} to {high}")
        check_periods(self.periods, self.since, self.until)
        # As text, so that the settings can be saved as JSON.
        tables = [self.factors] if isinstance(self.factors, str | Path) else self.factors
        object.__setattr__(self, "factors", tuple(map(str, tables)))
        object.__setattr__(self, "per", self.per and str(self.per))
