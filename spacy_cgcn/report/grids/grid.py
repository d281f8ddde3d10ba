"""A table of the report: shown rounded on the page, and saved unrounded as CSV."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from ...spatial.reasons import Reason
from ..wording import MISSING, Wording, fixed

Format = Callable[[Any], str]

ONE, TWO, THREE = (partial(fixed, digits=digits) for digits in (1, 2, 3))


@dataclass(frozen=True)
class Grid:
    """Without `formats` a table is only saved. Columns whose format is `str` hold text."""

    name: str
    header: list[str]
    rows: Sequence[Sequence[Any]]
    formats: Sequence[Format] = ()
    note: str = ""

    def shown(self, limit: int) -> Iterable[list[str]]:
        for row in self.rows[:limit]:
            cells = zip(self.formats, row, strict=True)
            yield [MISSING if cell is None else write(cell) for write, cell in cells]


def headings(keys: Iterable[str], words: Wording) -> list[str]:
    return [words(f"column.{key.rpartition('.')[2]}") for key in keys]


def missing_note(measured: Sequence[Any], words: Wording) -> str:
    """Why cells are empty, and which results rest on few regions."""

    def texts(field: str) -> list[str]:
        found = {getattr(result, field, None) for result in measured}
        return [words(f"reason.{reason.name}") for reason in Reason if reason in found]

    reasons = words.series(texts("reason"), limit=len(Reason))
    return words.sentences([reasons and words("page.missing", reasons=reasons), *texts("warning")])
