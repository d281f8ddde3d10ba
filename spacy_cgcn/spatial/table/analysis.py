"""Analysing a table as it comes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ...chinese.dates import DATE_ORDERS, without_time
from ...chinese.places.resolver import Place, resolve
from ...errors import InputError
from ...io.tables import Table, read_table
from ..records import Column, Mask, Records
from ..regions import Apart, assign
from ..settings import Settings
from ..study import Study, require_regions, study
from . import roles, values
from .filters import device_rows, refuse_mixed_devices, unwanted_rows
from .sheet import load
from .unpivot import lengthened

AGGREGATES = ("count", "sum", "mean")


@dataclass(frozen=True, kw_only=True)
class Layout:
    """How to read a table. What is left out is found from the table; see docs/spatial.md."""

    region: str | None = None
    value: str | Sequence[str] = ()
    time: str | None = None
    group: str | None = None
    where: Mapping[str, str | Sequence[str]] = field(default_factory=dict)
    aggregate: str | None = None
    skip_blanks: bool = False
    date_order: str | None = None
    sheet: str | None = None

    def __post_init__(self) -> None:
        for name, choices in (("aggregate", AGGREGATES), ("date_order", DATE_ORDERS)):
            if (given := getattr(self, name)) not in (None, *choices):
                raise InputError(f"{name} is {given!r}; choose one of {', '.join(choices)}")
        if self.value and self.aggregate == "count":
            raise InputError("counting rows takes no --value; drop one of the two options")


def analyse_table(
    path: str | Path, *, layout: Layout | None = None, settings: Settings | None = None
) -> Study:
    """Analyse a CSV or xlsx table that has a column of places."""
    path, layout, settings = Path(path), layout or Layout(), settings or Settings()
    try:
        return require_regions(study(_Reader(path, layout, settings.level).records(), settings))
    except InputError as error:
        if str(error).startswith(str(path)):
            raise
        raise InputError(str(error), path) from None


def _open(path: Path, layout: Layout) -> tuple[Table, list[str]]:
    """The table, with one row for each number, and the names of the value columns asked for."""
    asked = [layout.value] if isinstance(layout.value, str) else list(layout.value)
    given = filter(None, [layout.region, layout.time, layout.group, *asked, *layout.where])
    table = read_table(path, sheet=layout.sheet, expected=[*given, *roles.USUAL_NAMES])
    if not asked and (long := lengthened(table)):
        return long, []
    split = (
        [name] if table.find(name) is not None else name.replace("，", ",").split(",")
        for name in asked
    )
    return table, [name for names in split for name in names]


def _position(table: Table, name: str) -> int:
    if (position := table.find(name)) is None:
        raise InputError(f"no column {name!r}; choose among: {', '.join(table.columns[:100])}")
    return position


class _Reader:
    """Gives each column the role that the layout names, or the one that it evidently has."""

    def __init__(self, path: Path, layout: Layout, level: str) -> None:
        self._path, self._layout, self._level = path, layout, level
        table, value_names = _open(path, layout)
        self._takes_all = value_names == ["all"] and table.find("all") is None
        self._value_names = [] if self._takes_all else value_names
        named = list(filter(None, [layout.region, layout.time, layout.group, *self._value_names]))
        positions = {name: _position(table, name) for name in [*named, *layout.where]}
        self._sheet = load(table, set(positions.values()), other_numbers=not self._value_names)
        self._given = {name: self._sheet.columns[k] for name, k in positions.items()}
        taken = {positions[name] for name in named}
        self._spare = [column for k, column in self._sheet.columns.items() if k not in taken]

    def records(self) -> Records:
        places, filters = self._places(), self._filters()
        times, groups = self._times(), self._groups()
        rows = places.spread([not isinstance(r, Apart) for r in assign(places.labels, self._level)])
        for unwanted in filters.values():
            rows &= ~unwanted
        panel = values.is_panel(places, times, groups, rows)
        numeric = roles.numeric(self._spare)
        chosen = self._values(numeric, countable=not (panel or values.is_even(places, rows)))
        is_index = values.is_index(chosen, times, panel=panel)
        if is_index and not self._layout.aggregate:
            refuse_mixed_devices(self._spare, rows)
        return Records(
            name=self._path.name,
            places=places,
            values={
                column.name: values.read_values(column, rows, self._sheet.lines, self._path)
                for column in chosen
            },
            unused_numbers=[] if chosen or self._layout.aggregate else [c.name for c in numeric],
            times=times,
            groups=groups,
            filters=filters,
            mean=self._layout.aggregate == "mean" if self._layout.aggregate else is_index,
            panel=panel and bool(chosen),
            skip_blanks=self._layout.skip_blanks,
            date_order=self._layout.date_order,
        )

    def _take(self, found: Column) -> Column:
        self._spare = [c for c in self._spare if c.name not in (found.name, *found.name.split("+"))]
        return found

    def _places(self) -> Column:
        if self._layout.region:
            return self._given[self._layout.region]
        found = roles.find_places(self._spare, self._level)
        if isinstance(resolve(found.name), Place):
            remedy = "add a header row above it or, if it is one, name the column with --region"
            raise InputError(f"the row with {found.name!r} looks like data; {remedy}")
        return self._take(found)

    def _times(self) -> Column | None:
        name = self._layout.time
        times = self._given[name] if name else roles.find_times(self._spare)
        if times is None:
            return None
        if not roles.share(times, roles.is_date):
            raise InputError(f"no dates under {times.name!r}; write them as 2023-05-01 or 2023")
        return self._take(times).renamed(without_time(label.strip()) for label in times.labels)

    def _groups(self) -> Column | None:
        keywords = (c for c in roles.named(self._spare, roles.KEYWORD_NAMES) if len(c.labels) > 1)
        groups = self._given[self._layout.group] if self._layout.group else next(keywords, None)
        return groups.renamed(map(str.strip, groups.labels)) if groups else None

    def _filters(self) -> dict[str, Mask]:
        narrowed = {self._given[name].name for name in self._layout.where}
        filters = device_rows(column for column in self._spare if column.name not in narrowed)
        for name, wanted in self._layout.where.items():
            filters |= unwanted_rows(self._given[name], wanted)
        return filters

    def _values(self, numeric: list[Column], *, countable: bool) -> list[Column]:
        aggregate = self._layout.aggregate
        chosen = numeric if self._takes_all else [self._given[name] for name in self._value_names]
        if not chosen and aggregate != "count":
            chosen = values.find_values(numeric, countable=countable and not aggregate)
        if not chosen and (self._takes_all or aggregate in ("sum", "mean")):
            raise InputError("no column holds numbers; name one with --value, or count the rows")
        if len(chosen) > 1 and self._layout.group:
            raise InputError("several value columns are groups already; name one, or drop --group")
        return chosen
