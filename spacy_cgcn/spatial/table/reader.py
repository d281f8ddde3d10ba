"""From a table's columns to records: every row is used, set apart under a reason, or refused."""

from pathlib import Path

import numpy as np

from ...chinese.places.resolver import Place, resolve
from ...errors import InputError
from ..measures.concentration import Volumes
from ..records import Column, Mask, Records, combined
from ..regions import Apart, assign
from . import headings, kinds, quantities, repeats, totals
from .assignment import assign_columns
from .filters import device_rows, refuse_mixed_devices, unwanted_rows
from .layout import Layout, open_table


class Reader:
    """`_rows` starts as the rows that name a region, and loses those that are set apart."""

    def __init__(self, path: Path, layout: Layout, level: str) -> None:
        self._path, self._layout, self._level = path, layout, level
        self._opened = open_table(path, layout)
        self._columns = assign_columns(self._opened, layout, level)
        self._lines, places = self._columns.sheet.lines, self._columns.places
        regions = assign(places.labels, level)
        self._regions = places.renamed("" if isinstance(r, Apart) else r for r in regions)
        self._rows: Mask = self._regions.spread(self._regions.labels)
        self._apart: dict[Apart, dict[str, Mask]] = {}

    def records(self) -> Records:
        columns, layout = self._columns, self._layout
        self._set_apart(Apart.FILTERED, self._filters())
        kind = kinds.classify(columns, layout, self._rows, self._opened.notes)
        labels = [*filter(None, [columns.times, columns.groups]), *columns.labels]
        self._set_apart(Apart.TOTAL, totals.labelled_totals(columns.places, labels * kind.events))
        numbers = {
            column.name: quantities.read_values(column, self._rows, self._lines, self._path)
            for column in kind.values
        }
        daily = not kind.events and quantities.is_daily(columns.times) and self._is_series()
        mean = layout.aggregate == "mean" or (
            not layout.aggregate and quantities.is_level(kind.values, daily_panel=daily)
        )
        blanks_are_zero = quantities.is_baidu(numbers, self._path.name, daily_panel=daily)
        if mean and not layout.aggregate:
            refuse_mixed_devices(columns.labels, self._rows)
        if not kind.events:
            self._account_for_figures(numbers, mean=mean, blanks_are_zero=blanks_are_zero)
        elif columns.sheet.identities is not None:
            same = [columns.places, columns.times, columns.groups, columns.origins]
            again = repeats.repeated_posts(columns.sheet.identities, same, self._rows)
            self._set_apart(Apart.REPEATED, {"id": again})
        return Records(
            name=self._path.name,
            places=columns.places,
            values=numbers,
            times=columns.times,
            groups=columns.groups,
            ends=(columns.origins, columns.places) if columns.origins else None,
            apart=self._apart,
            within=self._within(),
            other_columns=self._other_columns(kind.values),
            notes=self._opened.notes,
            events=kind.events and not mean,
            mean=mean,
            blanks_are_zero=blanks_are_zero,
            date_order=layout.date_order,
        )

    def _is_series(self) -> bool:
        return quantities.coverage(self._columns.places, self._columns.times, self._rows) > 0.5

    def _set_apart(self, kind: Apart, masks: dict[str, Mask]) -> None:
        self._apart[kind] = self._apart.get(kind, {}) | masks
        for rows in masks.values():
            self._rows &= ~rows

    def _filters(self) -> dict[str, Mask]:
        columns, where = self._columns, self._layout.where
        narrowed = [columns.given[name] for name in where]
        filters = device_rows(c for c in columns.labels + columns.remarks if c not in narrowed)
        for name, wanted in where.items():
            filters |= unwanted_rows(columns.given[name], wanted)
        return filters

    def _within(self) -> list[Place]:
        columns = self._columns
        address = [c.name for c in (columns.places, *columns.places.sources, *columns.finer)]
        texts = [
            text
            for name, wanted in self._layout.where.items()
            if columns.given[name].name in address
            for text in ([wanted] if isinstance(wanted, str) else wanted)
        ]
        return [place for place in map(resolve, texts) if isinstance(place, Place)]

    def _account_for_figures(
        self, numbers: dict[str, Volumes], *, mean: bool, blanks_are_zero: bool
    ) -> None:
        columns, is_settled = self._columns, bool(self._layout.aggregate)
        filled = np.asarray(~np.isnan(list(numbers.values())).all(axis=0) | blanks_are_zero)
        amounts = None if mean else np.nansum(list(numbers.values()), axis=0)

        def figures() -> totals.Figures:
            rows = self._rows & filled
            return totals.Figures(rows, columns.places, amounts, self._lines, is_settled)

        repeats.refuse_dittos(columns.places, filled, self._lines)
        labels = [*filter(None, [columns.groups, columns.origins]), *columns.labels]
        found = totals.summed_rows(figures(), columns.times, labels, columns.finer)
        self._set_apart(Apart.TOTAL, found)
        if self._level != "custom":
            others = [columns.times, columns.groups, columns.origins]
            self._set_apart(Apart.PART, totals.inner_rows(figures(), others))
        if is_settled:
            return
        if mean:
            self._refuse_several_places(self._rows & filled)
        elif quantities.coverage(self._regions, columns.times, self._rows & filled) < 1:
            _refuse_unknown_kind(list(numbers))

    def _refuse_several_places(self, rows: Mask) -> None:
        """The mean of its cities' indices or rates is not the province's."""
        columns = self._columns
        for places in (columns.places, *columns.finer):
            cells = combined([self._regions, columns.times])[rows]
            pairs = np.unique(cells * len(places.labels) + places.codes[rows], return_index=True)[1]
            if (twice := np.flatnonzero(np.diff(cells[pairs]) == 0)).size:
                region = self._regions.labels[self._regions.codes[rows][pairs[twice[0]]]]
                problem = f"{region} has an index or a rate for several places within, not its own"
                raise InputError(f"{problem}; use --level city, or average with --aggregate mean")

    def _other_columns(self, used: list[Column]) -> dict[str, str]:
        columns = self._columns
        found = {
            "total": columns.summaries,
            "code": columns.codes,
            "label": [c for c in columns.labels if c not in columns.places.sources],
            "note": columns.remarks,
            "number": [column for column in columns.numbers if column not in used],
        }
        skipped = {n: role.replace("text", "label") for n, role in columns.sheet.skipped.items()}
        loaded = {column.name: role for role, own in found.items() for column in own}
        return dict.fromkeys(self._opened.total_columns, "total") | loaded | skipped


def _refuse_unknown_kind(names: list[str]) -> None:
    """Where regions lack some dates, a sum and a mean rank them differently."""
    if unknown := [name for name in names if not headings.says(headings.AMOUNT, name)]:
        problem = f"some regions lack some dates, and {unknown[0]!r} may be an amount or a level"
        raise InputError(f"{problem}; choose --aggregate sum or --aggregate mean")
