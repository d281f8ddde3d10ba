"""Tables with a column for each year, or for each region, turned into one row per number."""

from collections.abc import Callable, Iterator

from ...tables import Table
from ..dates import read_date
from ..places import Place, Unplaced, resolve

REGION, TIME, VALUE = "region", "time", "value"


def lengthened(table: Table) -> Table | None:
    """None if the header holds neither places nor dates."""
    for name, belongs, least in ((REGION, _is_place, 3), (TIME, read_date, 2)):
        spread = [k for k, heading in enumerate(table.columns) if belongs(heading)]
        if len(spread) >= max(least, len(table.columns) / 2):
            return _unpivot(table, name, _with_unresolved(table, spread, belongs))
    return None


def _is_place(heading: str) -> bool:
    place = resolve(heading)
    return len(heading) > 1 and (isinstance(place, Place) or place is Unplaced.NATIONAL)


def _with_unresolved(
    table: Table, spread: list[int], belongs: Callable[[str], object]
) -> list[int]:
    """A heading such as 海外 among the provinces is a place too, to be counted apart."""
    if belongs is not _is_place:
        return spread
    abroad = [k for k, name in enumerate(table.columns) if resolve(name) is Unplaced.ABROAD]
    return sorted({*range(spread[0], spread[-1] + 1), *abroad})


def _unpivot(table: Table, name: str, spread: list[int]) -> Table:
    fixed = [k for k in range(len(table.columns)) if k not in spread]

    def rows() -> Iterator[tuple[int, list[str]]]:
        for line, cells in table.rows:
            shared = [cells[k] for k in fixed]
            for k in spread:
                yield line, [*shared, table.columns[k], cells[k]]

    return Table(table.path, [*(table.columns[k] for k in fixed), name, VALUE], rows())
