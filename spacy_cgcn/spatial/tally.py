"""From rows to a volume for each region, with an account of every row that is left out."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from .measures.concentration import Volumes
from .records import Column, Mask, Records, Rows
from .regions import Apart, assign, study_area
from .settings import Settings

MAX_REGIONS = 10_000
MAX_NAMES_LISTED = 10_000


@dataclass(frozen=True)
class LeftOut:
    """`total` adds up the rows' values. `names` gives the rows under each name, most first."""

    rows: int
    total: float
    names: dict[str, int]


class Tally:
    """`used` is true for the rows that count. Each other row stands once in `left_out`."""

    def __init__(
        self, records: Records, settings: Settings, outside: Column, sized: Collection[str] | None
    ) -> None:
        """`outside` is blank for rows within the dates asked for, and describes the others.

        For rates, `sized` are the regions that have a size.
        """
        self._records, self._settings = records, settings
        self.used: Mask = np.ones(len(records.places.codes), dtype=bool)
        self.left_out: dict[Apart, LeftOut] = {}
        self._cells = records.values or {"": np.ones(len(self.used))}
        self._row_totals: Volumes = np.nansum(list(self._cells.values()), axis=0)
        for kind, masks in records.apart.items():
            if masks:
                failing = np.array(list(masks.values()))  # (descriptions, rows)
                first_failed = Column("", list(masks), failing.argmax(axis=0))
                self._set_apart(kind, np.logical_or.reduce(failing), first_failed)
        self._set_apart(Apart.OUTSIDE_DATES, outside.spread(outside.labels), outside)
        self.regions = self._place_rows()
        self.named = {self.regions.labels[k] for k in np.unique(self.regions.codes[self.used])}
        if sized is not None:
            lacking = self.regions.spread([name not in sized for name in self.regions.labels])
            self._set_apart(Apart.NO_SIZE, lacking, self.regions)
        area = study_area(self.named, settings.level, records.within) if records.events else []
        self._zero_if_absent = sorted(name for name in area if sized is None or name in sized)

    def _place_rows(self) -> Column:
        places, settings = self._records.places, self._settings
        regions = assign(places.labels, settings.level, mainland=settings.mainland)
        for kind in Apart:
            self._set_apart(kind, places.spread([region is kind for region in regions]), places)
        column = places.renamed("" if isinstance(r, Apart) else r for r in regions)
        if len(set(column.labels) - {""}) > MAX_REGIONS:
            problem = f"more than the limit of {MAX_REGIONS:,} regions"
            raise InputError(f"{problem}; choose another --region column or merge some")
        return column

    def _set_apart(self, kind: Apart, rows: Mask, names: Column) -> None:
        rows = rows & self.used
        if rows.any():
            counts = np.bincount(names.codes[rows])
            order = np.argsort(-counts, kind="stable")[:MAX_NAMES_LISTED]
            listed = {names.labels[k]: int(counts[k]) for k in order if counts[k]}
            total = float(self._row_totals[rows].sum())
            self.left_out[kind] = LeftOut(int(rows.sum()), total, listed)
            self.used &= ~rows

    def blank_cells(self) -> int:
        return sum(int(np.isnan(cells[self.used]).sum()) for cells in self._cells.values())

    def with_data(self) -> Mask:
        """The rows in use that have a value."""
        blank = np.logical_and.reduce([np.isnan(cells) for cells in self._cells.values()])
        return self.used if self._records.blanks_are_zero else self.used & ~blank

    def total(self, rows: Rows, columns: Sequence[str] = ()) -> float:
        return sum(float(np.nansum(self._cells[name][rows])) for name in columns or self._cells)

    def amounts(
        self, keys: Rows, size: int, rows: Rows, columns: Sequence[str] = ()
    ) -> tuple[Volumes, Mask]:
        """The sum or mean under each of `size` keys, and whether it has data.

        `keys` has one for each of `rows`. By default all value `columns` are pooled.
        """
        sums, counts = np.zeros(size), np.zeros(size)
        for name in columns or self._cells:
            cells = self._cells[name][rows]
            blank = np.isnan(cells)
            sums += np.bincount(keys, np.where(blank, 0, cells), size)
            counts += np.bincount(keys, None if self._records.blanks_are_zero else ~blank, size)
        return sums / np.maximum(counts, 1) if self._records.mean else sums, counts > 0

    def volumes(self, rows: Rows, columns: Sequence[str] = ()) -> dict[str, float]:
        names, keys = self.regions.labels, self.regions.codes[rows]
        amounts, known = self.amounts(keys, len(names), rows, columns)
        # A region whose cells are all blank is not absent: it has no data.
        present = {names[k] for k in np.flatnonzero(np.bincount(keys))}
        zeros = {name: 0.0 for name in self._zero_if_absent if name not in present}
        return zeros | {names[k]: float(amounts[k]) for k in np.flatnonzero(known)}
