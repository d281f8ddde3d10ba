"""Tables with a column for each year, or for each region, turned into one row per number."""

from collections.abc import Iterator

from ...chinese.dates import read_date
from ...chinese.places.resolver import Unplaced, resolve
from ...io.tables import Table


def lengthened(table: Table) -> Table | None:
    """None if the header holds neither places nor dates."""
    places = [k for k, heading in enumerate(table.columns) if _is_place(heading)]
    if len(places) >= max(3, len(table.columns) / 2):
        # A misspelt name among the provinces is a place too, to be counted apart.
        return _unpivot(table, "region", list(range(places[0], places[-1] + 1)))
    dates = [k for k, heading in enumerate(table.columns) if read_date(heading)]
    return _unpivot(table, "time", dates) if len(dates) > 1 else None


def _is_place(heading: str) -> bool:
    return len(heading) > 1 and resolve(heading) is not Unplaced.UNRESOLVED


def _unpivot(table: Table, name: str, spread: list[int]) -> Table:
    fixed = [k for k in range(len(table.columns)) if k not in spread]

    def rows() -> Iterator[tuple[int, list[str]]]:
        for line, cells in table.rows:
            shared = [cells[k] for k in fixed]
            for k in spread:
                yield line, [*shared, table.columns[k], cells[k]]

    return Table(table.path, [*(table.columns[k] for k in fixed), name, "value"], rows())
