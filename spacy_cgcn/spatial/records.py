"""Rows of data, held by column, so that each distinct cell is interpreted once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .measures.concentration import Volumes

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Column:
    """Row i holds `labels[codes[i]]`."""

    name: str
    labels: list[str]
    codes: NDArray[np.int64]

    @classmethod
    def of(cls, name: str, cells: Iterable[str]) -> "Column":
        numbers: dict[str, int] = {}
        codes = np.array([numbers.setdefault(cell, len(numbers)) for cell in cells], dtype=np.int64)
        return cls(name, list(numbers), codes)

    def spread(self, per_label: Sequence[Any], dtype: type = bool) -> NDArray[Any]:
        """From one value for each label to one for each row."""
        return np.array(per_label, dtype=dtype)[self.codes]

    def renamed(self, labels: Iterable[str]) -> "Column":
        """With a new text for each label; those that become equal merge."""
        merged = Column.of(self.name, labels)
        return Column(self.name, merged.labels, merged.codes[self.codes])

    def counts(self) -> NDArray[np.intp]:
        return np.bincount(self.codes, minlength=len(self.labels))


@dataclass(frozen=True, kw_only=True)
class Records:
    """`values` maps a column's name to its numbers, NaN where blank; with none, rows are counted.

    In a `panel` every region is measured on every date, so a missing row is no data, not zero.
    `filters` maps a description to the rows that it leaves out. `unused_numbers` are the columns
    that could have been the volume, where rows are counted because none was named.
    """

    name: str = ""
    places: Column
    values: dict[str, Volumes] = field(default_factory=dict)
    unused_numbers: list[str] = field(default_factory=list)
    times: Column | None = None
    groups: Column | None = None
    filters: dict[str, Mask] = field(default_factory=dict)
    mean: bool = False
    panel: bool = False
    skip_blanks: bool = False
    date_order: str | None = None
