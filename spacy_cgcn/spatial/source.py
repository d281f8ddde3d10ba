"""A study's account of what was read, and how."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..chinese.dates import DateRange, written
from .measuring import year_of
from .records import Records
from .regions import UNPLACED
from .table.indicators import Indicators
from .tally import Tally


@dataclass(frozen=True, kw_only=True)
class Source:
    """Undated rows count overall but in no period.

    `rows_unplaced` belong to no region, unlike totals or rows that were filtered out.
    `other_columns` says what each column without a role was taken for. `indicator_years` has the
    year of each size or factor that the overall pattern uses.
    """

    name: str
    region: str
    values: list[str]
    time: str | None
    group: str | None
    origin: str | None
    other_columns: dict[str, str]
    aggregate: str
    absent_is_zero: bool
    rows: int
    rows_used: int
    rows_unplaced: int
    undated_rows: int
    rows_without_flow: int
    note_lines: list[int]
    blank_cells: int
    blanks_skipped: bool
    first_date: str | None
    last_date: str | None
    groups_found: int
    per: str | None
    indicator_years: dict[str, int | None]

    @property
    def mostly_unplaced(self) -> bool:
        return self.rows_unplaced > self.rows_used


def describe(
    records: Records,
    tally: Tally,
    indicators: Indicators,
    dates: DateRange | None,
    counts: Mapping[str, int],
) -> Source:
    """`counts` are the fields that only the study knows."""
    first, last = map(written, dates) if dates else (None, None)
    return Source(
        name=records.name,
        region=records.places.name,
        values=list(records.values),
        time=records.times.name if records.times else None,
        group=records.groups.name if records.groups else None,
        origin=records.ends[0].name if records.ends else None,
        other_columns=records.other_columns,
        aggregate="count" if not records.values else "mean" if records.mean else "sum",
        absent_is_zero=records.events,
        rows=len(tally.used),
        rows_used=int(tally.used.sum()),
        rows_unplaced=sum(part.rows for kind, part in tally.left_out.items() if kind in UNPLACED),
        note_lines=list(records.notes),
        blank_cells=tally.blank_cells(),
        blanks_skipped=not records.blanks_are_zero,
        first_date=first,
        last_date=last,
        per=indicators.per.name if indicators.per else None,
        indicator_years={one.name: one.year_for(year_of(dates)) for one in indicators.all()},
        **counts,
    )
