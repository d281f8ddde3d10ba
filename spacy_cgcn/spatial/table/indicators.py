"""Sizes and factors from the user's tables, such as the statistics bureau's exports."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ...chinese.dates import NO_YEAR, read_dates
from ...errors import InputError
from ..records import Column, Mask
from ..regions import Apart, assign
from ..settings import Settings
from . import totals
from .assignment import Columns, assign_columns
from .layout import Layout, naming, open_table
from .quantities import read_values

MAX_FACTORS = 30

_POPULATION = re.compile(r"人口(?!密度)|population", re.IGNORECASE)
# A year that few regions have reported yet does not stand for the table.
_NEARLY_ALL = 0.9


@dataclass(frozen=True)
class Indicator:
    """A number for each region, by year. A table without years has the one year None."""

    name: str
    path: Path
    years: dict[int | None, dict[str, float]]

    def year_for(self, year: int | None) -> int | None:
        """The latest up to `year`, else the earliest; without a `year`, the latest."""
        fullest = max(map(len, self.years.values()))
        known = [y for y, own in self.years.items() if y and len(own) >= _NEARLY_ALL * fullest]
        earlier = [y for y in known if year is None or y <= year]
        return max(earlier) if earlier else min(known, default=None)

    def at(self, year: int | None) -> dict[str, float]:
        """A region that lacks that year has its nearest."""
        chosen = self.year_for(year) or 0
        values: dict[str, float] = {}
        for own in sorted(self.years, key=lambda y: -abs((y or 0) - chosen)):
            values |= self.years[own]
        return values

    def regions(self) -> set[str]:
        return set().union(*self.years.values())


@dataclass(frozen=True)
class Indicators:
    per: Indicator | None
    factors: list[Indicator]

    def all(self) -> list[Indicator]:
        return [*filter(None, [self.per]), *self.factors]

    def check_coverage(self, named: Collection[str]) -> None:
        """A table of provinces has the four municipalities, but is no table of cities."""
        for indicator in self.all():
            if 2 * len(covered := indicator.regions() & set(named)) < len(named):
                counts = f"{len(covered)} of the {len(named)} regions with data"
                problem = f"{indicator.path} gives {indicator.name!r} for only {counts}"
                raise InputError(f"{problem}; give a table of the same --level")


def read_indicators(settings: Settings) -> Indicators:
    factors: dict[str, Indicator] = {}
    for path in map(Path, dict.fromkeys(settings.factors)):
        for found in _read(path, settings.level):
            name = f"{found.name} ({path.stem})" if found.name in factors else found.name
            if name in factors:
                raise InputError(f"several factors are called {found.name!r}; rename one", path)
            factors[name] = replace(found, name=name)
        if len(factors) > MAX_FACTORS:
            raise InputError(f"more than the limit of {MAX_FACTORS} factors; keep fewer", path)
    per = _sizes(Path(settings.per), settings.level) if settings.per else None
    return Indicators(per, list(factors.values()))


def _sizes(path: Path, level: str) -> Indicator:
    found = _read(path, level, signed=False)
    sizes = found if len(found) == 1 else [one for one in found if _POPULATION.search(one.name)]
    if len(sizes) != 1:
        names = ", ".join(one.name for one in found)
        raise InputError(f"several columns hold numbers ({names}); keep one for --per", path)
    # Nothing can be divided by 0, so such a region has no size.
    years = {y: {n: v for n, v in own.items() if v} for y, own in sizes[0].years.items()}
    return replace(sizes[0], years=years)


def _read(path: Path, level: str, *, signed: bool = True) -> list[Indicator]:
    with naming(path):
        columns = assign_columns(open_table(path, Layout(), unnamed=path.stem), Layout(), level)
        found = [one for one in _indicators(columns, path, level, signed) if one.years]
        if not found:
            raise InputError(f"no numbers for any {level}; check the table and --level")
        return found


def _indicators(columns: Columns, path: Path, level: str, signed: bool) -> Iterator[Indicator]:
    places, groups, lines = columns.places, columns.groups, columns.sheet.lines
    found = assign(places.labels, level)
    regions = places.renamed("" if isinstance(region, Apart) else region for region in found)
    rows, years = regions.spread(regions.labels), _years(columns.times, len(lines))
    if columns.times:
        rows &= years > 0
    if level != "custom":
        figures = totals.Figures(rows, places, None, lines, is_settled=True)
        for inner in totals.inner_rows(figures, [columns.times, groups]).values():
            rows &= ~inner
    numeric = columns.numbers + columns.summaries
    selections: dict[str, Mask] = {"": rows}
    if groups:
        selections = {name: rows & (groups.codes == k) for k, name in enumerate(groups.labels)}
    for column in numeric:
        numbers = read_values(column, rows, lines, path, signed=signed)
        for group, own in selections.items():
            name = group if group and len(numeric) == 1 else f"{group} {column.name}".strip()
            table: dict[int | None, dict[str, float]] = {}
            for row in np.flatnonzero(own & ~np.isnan(numbers)).tolist():
                region = regions.labels[regions.codes[row]]
                year = table.setdefault(int(years[row]) or None, {})
                if region in year:
                    problem = f"a second figure of {name!r} for {region}"
                    raise InputError(f"{problem}; keep one a {level} and year", path, lines[row])
                year[region] = float(numbers[row])
            yield Indicator(name, path, table)


def _years(times: Column | None, rows: int) -> np.ndarray:
    """0 for none."""
    if not times:
        return np.zeros(rows, dtype=int)
    spans = read_dates(times.labels)
    return times.spread([s.last.year if s and s.last.year != NO_YEAR else 0 for s in spans], int)
