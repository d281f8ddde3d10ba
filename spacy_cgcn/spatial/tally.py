"""From rows to a volume for each region, with an account of every row that is left out."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ..chinese.places.resolver import Place, resolve
from ..errors import InputError
from .measures.concentration import Volumes
from .records import Column, Mask, Records
from .regions import Apart, assign, is_mainland, units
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
    """`used` marks the rows that count. Each other row stands once in `left_out`."""

    def __init__(self, records: Records, settings: Settings, outside: Column) -> None:
        """`outside` is blank for rows within the dates asked for, and describes the others."""
        self._records, self._settings = records, settings
        self.used: Mask = np.ones(len(records.places.codes), dtype=bool)
        self.left_out: dict[Apart, LeftOut] = {}
        self._cells = records.values or {"": np.ones(len(self.used))}
        self._row_totals: Volumes = np.nansum(list(self._cells.values()), axis=0)
        self._apply_filters()
        self._set_apart(Apart.OUTSIDE_DATES, outside.spread(outside.labels), outside)
        self._regions = self._place_rows()

    def _apply_filters(self) -> None:
        filters = self._records.filters
        if filters:
            failing = np.array(list(filters.values()))  # (filters, rows)
            first_failed = Column("", list(filters), failing.argmax(axis=0))
            self._set_apart(Apart.FILTERED, np.logical_or.reduce(failing), first_failed)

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

    def largest_first(self, groups: Column) -> list[int]:
        """The codes of the groups that have rows in use."""
        codes = groups.codes[self.used]
        totals = np.bincount(codes, self._row_totals[self.used])
        return sorted(np.unique(codes).tolist(), key=lambda k: (-totals[k], groups.labels[k]))

    def nested_provinces(self) -> list[str]:
        """Provinces with figures for the whole and for cities: a yearbook's would count twice."""
        places = self._places_used() if self._records.panel and not self._records.mean else set()
        whole = {place.province for place in places if place.code == place.province_code}
        return sorted(whole & {p.province for p in places if p.code != p.province_code})

    def averaged_provinces(self) -> list[str]:
        """Provinces whose figure is the mean of several places within, and not their sum."""
        places = self._places_used() if self._records.panel and self._records.mean else set()
        counts = Counter(place.province for place in places)
        return sorted(province for province, count in counts.items() if count > 1)

    def _places_used(self) -> set[Place]:
        if self._settings.level != "province":
            return set()
        column = self._records.places
        names = (column.labels[k] for k in np.unique(column.codes[self.used]))
        return {place for place in map(resolve, names) if isinstance(place, Place)}

    def volumes_where(self, column: Column, code: int) -> dict[str, float]:
        return self.volumes(column.codes == code)

    def volumes(self, rows: Mask | None = None, columns: Sequence[str] = ()) -> dict[str, float]:
        """Over some `rows` and value `columns`; by default, over all."""
        records, size = self._records, len(self._regions.labels)
        rows = self.used if rows is None else rows & self.used
        codes, sums, counts = self._regions.codes[rows], np.zeros(size), np.zeros(size)
        for name in columns or self._cells:
            cells = self._cells[name][rows]
            sums += np.bincount(codes, np.nan_to_num(cells), size)
            counts += np.bincount(codes, ~np.isnan(cells) if records.skip_blanks else None, size)
        amounts = sums / np.maximum(counts, 1) if records.mean else sums
        found = {self._regions.labels[k]: float(amounts[k]) for k in np.flatnonzero(counts)}
        return dict.fromkeys(self._zero_if_absent(), 0.0) | found

    def _zero_if_absent(self) -> Iterable[str]:
        """A region with posts in March and none in April had none; it is not unknown."""
        records, settings = self._records, self._settings
        if settings.absent_as_zero and (known := units(settings.level)):
            return (n for n, place in known.items() if is_mainland(place) or not settings.mainland)
        if settings.absent_as_zero or not (records.mean or records.panel or records.skip_blanks):
            present = np.flatnonzero(np.bincount(self._regions.codes[self.used]))
            return (self._regions.labels[k] for k in present)
        return ()
