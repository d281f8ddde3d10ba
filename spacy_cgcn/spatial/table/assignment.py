"""A role for every column: the one that the layout names, or the one that it evidently has."""

from dataclasses import dataclass

from ...chinese.dates import without_time
from ...chinese.places.resolver import Place, resolve
from ...errors import InputError
from ...io.tables import Table
from ..records import Column
from . import headings, locating, quantities, roles
from .layout import Layout, Opened
from .sheet import Sheet, load


@dataclass(frozen=True, kw_only=True)
class Columns:
    """Each loaded column stands in one field from `places` to `remarks`.

    `finer` are those of the `labels` that continue the address, and `names` those that name an
    event. `given` has the columns that the layout mentions, under its names for them.
    """

    sheet: Sheet
    given: dict[str, Column]
    places: Column
    origins: Column | None
    times: Column | None
    groups: Column | None
    asked: list[Column]
    numbers: list[Column]
    summaries: list[Column]
    codes: list[Column]
    labels: list[Column]
    remarks: list[Column]
    finer: list[Column]
    names: list[Column]


def assign_columns(opened: Opened, layout: Layout, level: str) -> Columns:
    table, asked = opened.table, opened.value_names
    takes_all = asked == ["all"] and table.find("all") is None
    named = layout.named() + ([] if takes_all else asked)
    positions = {name: _position(table, name) for name in [*named, *layout.where]}
    wanted = set(positions.values())
    if level == "city":
        wanted |= {k for k, name in enumerate(table.columns) if headings.says(headings.NAME, name)}
    sheet = load(table, wanted, other_numbers=takes_all or not asked)
    given = {name: sheet.columns[k] for name, k in positions.items()}
    spare = [c for c in sheet.columns.values() if c not in [given[name] for name in named]]

    def take(found: Column) -> Column:
        spare[:] = [column for column in spare if column not in (found, *found.sources)]
        return found

    places, finer = (given[layout.region], []) if layout.region else _find_places(spare, level)
    take(places)
    times = given[layout.time] if layout.time else roles.find_times(spare)
    keywords = (c for c in roles.named(spare, headings.KEYWORD_NAMES) if len(c.labels) > 1)
    groups = given[layout.group] if layout.group else next(keywords, None)
    times, groups = times and _dates(take(times)), groups and take(groups)

    numeric = [column for column in spare if column not in finer and roles.holds_numbers(column)]
    # A column that the rows are filtered by tells them apart, whatever it holds.
    numeric = [column for column in numeric if column not in [given[n] for n in layout.where]]
    codes = [column for column in numeric if roles.holds_codes(column)]
    numbers, summaries = quantities.without_summaries([c for c in numeric if c not in codes])
    remarks = [c for c in spare if c not in numeric and headings.says(headings.REMARK, c.name)]
    labels = [column for column in spare if column not in numeric + remarks]
    names = [column for column in labels if column not in finer and _holds_names(column)]
    return Columns(
        sheet=sheet,
        given=given,
        places=_completed(places, names, level),
        origins=_located(given[layout.origin], level) if layout.origin else None,
        times=times,
        groups=groups and groups.renamed(map(str.strip, groups.labels)),
        asked=numbers if takes_all else [given[name] for name in asked],
        numbers=numbers,
        summaries=summaries,
        codes=codes,
        labels=labels,
        remarks=remarks,
        finer=finer,
        names=names,
    )


def _position(table: Table, name: str) -> int:
    if (position := table.find(name)) is None:
        raise InputError(f"no column {name!r}; choose among: {', '.join(table.columns[:100])}")
    return position


def _find_places(columns: list[Column], level: str) -> tuple[Column, list[Column]]:
    places, finer = locating.find_places(columns, level)
    if isinstance(resolve(places.name), Place):
        remedy = "add a header row above it or, if it is one, name the column with --region"
        raise InputError(f"the row with {places.name!r} looks like data; {remedy}")
    return places, finer


def _dates(times: Column) -> Column:
    if not roles.share(times, roles.is_date):
        raise InputError(f"no dates under {times.name!r}; write them as 2023-05-01 or 2023")
    return times.renamed(without_time(label.strip()) for label in times.labels)


def _holds_names(column: Column) -> bool:
    """Races' names, unlike a column of a few kinds of race, which every region has."""
    is_varied = 5 * len(column.labels) > len(column.codes) and len(column.labels) > 1
    return is_varied and headings.says(headings.NAME, column.name)


def _located(column: Column, level: str) -> Column:
    is_plain = level == "custom" or locating.holds_places(column)
    return column if is_plain else locating.located(column)


def _completed(places: Column, names: list[Column], level: str) -> Column:
    if headings.says(headings.NAME, places.name):
        return _located(places, level)
    return locating.with_cities(places, names[0]) if names and level == "city" else places
