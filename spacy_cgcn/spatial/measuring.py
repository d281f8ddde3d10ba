"""The pattern of any selection of a study's rows: a period, a group, or both."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

import numpy as np

from ..chinese.dates import NO_YEAR, DateRange
from .geography import label_points
from .measures.ellipse import Points
from .measures.flows import Flows, flows
from .measures.moran import Neighbours
from .measures.season import Season, season
from .pattern import Pattern, measure
from .periods import extent
from .reasons import Reason
from .records import Column, Records, Rows
from .regions import Apart, assign
from .settings import Settings
from .table.indicators import Indicators
from .tally import Tally

_FLOWS_LISTED = 10
_HALF_A_YEAR = timedelta(184)


class Measurer:
    """`spans` has a date, or None, for each label of `times`."""

    def __init__(
        self,
        records: Records,
        settings: Settings,
        tally: Tally,
        times: Column,
        spans: Sequence[DateRange | None],
        indicators: Indicators,
        neighbours: Neighbours | None,
        points: Points | None,
    ) -> None:
        self._records, self._settings, self._tally = records, settings, tally
        self._times, self._spans, self._indicators = times, spans, indicators
        self._neighbours, self._points = neighbours, points
        self._months = np.array([_month(span) for span in spans], dtype=np.int64)
        self._end_names, self._ends = _placed_ends(records, settings)

    def pattern(
        self,
        rows: Rows,
        columns: Sequence[str] = (),
        *,
        bounds: Sequence[float] | None = None,
        within: DateRange | None = None,
        flows_listed: int = _FLOWS_LISTED,
        rates: bool = True,
    ) -> Pattern:
        """`within` is the span that the rows were drawn from; by default, their own."""
        dates = within or self.extent(rows)
        year, per = year_of(dates), self._indicators.per
        pattern = measure(
            self._tally.volumes(rows, columns),
            self._settings,
            sizes=per.at(year) if per and rates else None,
            factors={factor.name: factor.at(year) for factor in self._indicators.factors},
            bounds=bounds,
            neighbours=self._neighbours,
            points=self._points,
        )
        moving = self._flows(rows, columns, flows_listed) if self._records.ends else None
        return replace(pattern, season=self._season(rows, columns, dates), flows=moving)

    def extent(self, rows: Rows) -> DateRange | None:
        present = np.flatnonzero(np.bincount(self._times.codes[rows]))
        known = [span for k in present.tolist() if (span := self._spans[k])]
        return extent(known) if known else None

    def _season(self, rows: Rows, columns: Sequence[str], dates: DateRange | None) -> Season:
        months = self._months[self._times.codes[rows]]
        if (
            not dates
            or dates.last - dates.first <= _HALF_A_YEAR
            or 2 * np.count_nonzero(months) < len(rows)
        ):
            return Season(reason=Reason.NO_MONTHS)
        amounts, known = self._tally.amounts(months, 13, rows, columns)
        # A month without events had none, but a month without figures is unknown.
        if not self._records.events and not known[1:].all():
            return Season(reason=Reason.MISSING_MONTHS)
        return season(amounts[1:])

    def _flows(self, rows: Rows, columns: Sequence[str], listed: int) -> Flows:
        size = len(self._end_names)
        rows = rows[self._ends[:, rows].all(axis=0)]
        origins, destinations = self._ends[:, rows]
        pairs, keys = np.unique(origins * size + destinations, return_inverse=True)
        volumes, _ = self._tally.amounts(keys, len(pairs), rows, columns)
        points = self._points or label_points(self._settings.level)
        return flows(self._end_names, np.array(divmod(pairs, size)), volumes, points, listed)

    def without_flow(self, rows: Rows) -> int:
        """How many of the rows lack one end of a flow."""
        return int((~self._ends[:, rows].all(axis=0)).sum()) if self._records.ends else 0


def year_of(dates: DateRange | None) -> int | None:
    """The year whose sizes and factors apply."""
    return dates.last.year if dates and dates.last.year != NO_YEAR else None


def _month(span: DateRange | None) -> int:
    """0 if the date is missing or coarser than a month."""
    is_fine = span and (span.first.year, span.first.month) == (span.last.year, span.last.month)
    return span.first.month if span and is_fine else 0


def _placed_ends(records: Records, settings: Settings) -> tuple[list[str], Rows]:
    """The regions' names, after a blank for none, and (2, rows) indices into them."""
    ends = records.ends or ()
    placed = [
        [
            "" if isinstance(region, Apart) else region
            for region in assign(end.labels, settings.level, mainland=settings.mainland)
        ]
        for end in ends
    ]
    numbers = {name: k for k, name in enumerate(sorted({""}.union(*placed)))}
    codes = [
        end.spread([numbers[name] for name in names], np.int64)
        for end, names in zip(ends, placed, strict=True)
    ]
    return list(numbers), np.array(codes, dtype=np.int64)
