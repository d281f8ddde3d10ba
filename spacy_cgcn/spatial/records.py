"""Rows of data, held by column, so that each distinct cell is interpreted once."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..chinese.places.resolver import Place
from .measures.concentration import Volumes
from .regions import Apart

Mask = NDArray[np.bool_]
Rows = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Column:
    """Row i holds `labels[codes[i]]`. `sources` are the table's columns that it was made from."""

    name: str
    labels: list[str]
    codes: NDArray[np.int64]
    sources: tuple["Column", ...] = ()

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
        return Column(self.name, merged.labels, merged.codes[self.codes], self.sources)

    def joined(self, other: "Column", join: Callable[[str, str], str]) -> "Column":
        """With `join` of the two cells in each row."""
        width = len(other.labels)
        pairs, codes = np.unique(self.codes * width + other.codes, return_inverse=True)
        labels = [join(self.labels[k // width], other.labels[k % width]) for k in pairs.tolist()]
        sources = (*(self.sources or [self]), other)
        return Column(f"{self.name}+{other.name}", labels, codes, sources).renamed(labels)

    def counts(self) -> NDArray[np.intp]:
        return np.bincount(self.codes, minlength=len(self.labels))


def combined(columns: Iterable[Column | None]) -> Rows:
    """A number for each row, from 0 up, which rows share if they agree in all the columns."""
    keys, *others = (column.codes for column in columns if column)
    for codes in others:
        keys = np.unique(keys * (codes.max(initial=0) + 1) + codes, return_inverse=True)[1]
    return keys


@dataclass(frozen=True, kw_only=True)
class Records:
    """`values` maps a column's name to its numbers, NaN where blank; with none, rows are counted.

    Where the rows are `events`, such as posts or races, a region without any has 0. Otherwise
    they are figures for regions, and such a region has no data.
    """

    name: str = ""
    places: Column
    values: dict[str, Volumes] = field(default_factory=dict)
    times: Column | None = None
    groups: Column | None = None
    # The two ends of each row's flow. One of them is `places`.
    ends: tuple[Column, Column] | None = None
    # Rows that the reader leaves out: for each kind, a mask under each description.
    apart: dict[Apart, dict[str, Mask]] = field(default_factory=dict)
    # The places that the rows were narrowed to, if any.
    within: Sequence[Place] = ()
    # What each column not used above was taken for, and the lines of notes that were skipped.
    other_columns: dict[str, str] = field(default_factory=dict)
    notes: Sequence[int] = ()
    events: bool = False
    mean: bool = False
    blanks_are_zero: bool = False
    date_order: str | None = None
