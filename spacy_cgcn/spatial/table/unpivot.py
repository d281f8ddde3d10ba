"""Tables with a column for each date, or for each region, turned into a row for each."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from ...chinese.dates import read_date
from ...chinese.places.resolver import Unplaced, resolve
from ...errors import InputError
from ...io.column_names import caseless
from ...io.tables import Table
from ...io.tables.header import Row
from . import headings

# For each spread column's position: the date or place in its heading, and the rest of it.
Spread = Mapping[int, tuple[str, str]]

_TIME_NAMES = set(headings.TIME_NAMES)
_INDICATOR = re.compile(r"(?:指标|indicator)\s*[:：]\s*(.+)", re.IGNORECASE)
_YEAR = re.compile(r"(?<![\d-])(?:19|20)\d\d(?![\d-])(?:年度?)?")


def indicator(table: Table) -> str | None:
    """What an export of the statistics bureau measures, from its title 指标：…."""
    found = filter(None, map(_INDICATOR.match, table.titles))
    return next((match[1].strip() for match in found), None)


def lengthened(table: Table, totals: list[str], unnamed: str = "value") -> Table | None:
    """None if the header holds neither places nor dates. Columns of totals go into `totals`."""
    places = _split_all(table, _split_place)
    if len(places) >= max(3, len(table.columns) / 2):
        # A misspelt name among the provinces is a place too, to be counted apart.
        for k in range(min(places), max(places)):
            heading = table.columns[k]
            if not (headings.suggests_role(heading) or _is_summary(heading)):
                places.setdefault(k, (heading, places[min(places)][1]))
        return _unpivot(table, "region", places, totals, unnamed)
    dates = _split_all(table, _split_date)
    is_spread = len({date for date, _ in dates.values()}) > 1
    # Beside a column of dates, 2022世界杯 and 2023世界杯 are keywords.
    if all(rest for _, rest in dates.values()) and set(map(caseless, table.columns)) & _TIME_NAMES:
        return None
    return _unpivot(table, "time", dates, totals, unnamed) if is_spread else None


def _split_all(
    table: Table, split: Callable[[str], tuple[str, str] | None]
) -> dict[int, tuple[str, str]]:
    return {k: parts for k, heading in enumerate(table.columns) if (parts := split(heading))}


def _halves(heading: str) -> Iterator[tuple[str, str]]:
    """The whole heading, and then each end of it with the rest."""
    yield heading, ""
    words = heading.split()[:6]
    for cut in range(1, len(words)):
        yield " ".join(words[cut:]), " ".join(words[:cut])
        yield " ".join(words[:-cut]), " ".join(words[-cut:])


def _split_place(heading: str) -> tuple[str, str] | None:
    for name, rest in _halves(heading):
        if len(name) > 1 and not name.isdecimal() and resolve(name) is not Unplaced.UNRESOLVED:
            return name, rest
    return (heading, "") if resolve(heading) is not Unplaced.UNRESOLVED and heading[1:] else None


def _split_date(heading: str) -> tuple[str, str] | None:
    for text, rest in _halves(heading):
        for date in (text, text.replace(" ", "年", 1)):
            if read_date(date):
                return date, rest
    years = _YEAR.findall(heading)
    return (years[0], _YEAR.sub("", heading).strip(" _-()（）")) if len(years) == 1 else None


def _is_summary(heading: str) -> bool:
    return headings.is_total(heading, loosely=True) or headings.says(headings.DERIVED, heading)


def _unpivot(table: Table, name: str, spread: Spread, totals: list[str], unnamed: str) -> Table:
    has_parts = not all(_is_summary(measure) for _, measure in spread.values())
    dropped = [
        k
        for k, heading in enumerate(table.columns)
        if (has_parts and _is_summary(spread[k][1]) if k in spread else _is_summary(heading))
    ]
    totals += [table.columns[k] for k in dropped]
    fixed = [k for k in range(len(table.columns)) if k not in spread and k not in dropped]
    cells_at: dict[str, dict[str, int]] = {}
    for k, (key, measure) in spread.items():
        if k not in dropped and cells_at.setdefault(key, {}).setdefault(measure, k) != k:
            raise InputError(f"several columns are called {table.columns[k]!r}; rename one")
    measures = list(dict.fromkeys(measure for own in cells_at.values() for measure in own))
    sources = [(key, [own.get(measure) for measure in measures]) for key, own in cells_at.items()]

    def rows() -> Iterator[Row]:
        for line, cells in table.rows:
            shared = [cells[k] for k in fixed]
            for key, positions in sources:
                yield line, [*shared, key, *("" if k is None else cells[k] for k in positions)]

    values = [measure or indicator(table) or unnamed for measure in measures]
    return replace(table, columns=[*(table.columns[k] for k in fixed), name, *values], rows=rows())
