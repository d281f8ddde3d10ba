"""A column of dates, whose cells settle each other's order of day and month."""

from collections.abc import Sequence

from ...errors import InputError
from .absolute import DATE_ORDERS, DateRange, needs_order, read_date

_LOST_OCTOBER = ({".1", ".11"}, {".1", ".11", ".12"})


def read_dates(cells: Sequence[str], order: str | None = None) -> list[DateRange | None]:
    """Day-first or month-first is decided for the column as a whole."""
    if order is None:
        order = _evident_order(list(filter(needs_order, cells)))
    # 2023.1 beside 2023.11 could be October, from a spreadsheet that dropped the zero.
    if {cell.strip()[4:] for cell in cells} & {".1", ".10", ".11", ".12"} in _LOST_OCTOBER:
        raise InputError("dates such as 2023.1 can be January or October; write them as 2023-01")
    return [read_date(cell, order) for cell in cells]


def _evident_order(cells: Sequence[str]) -> str:
    readings = {order: [read_date(cell, order) for cell in cells] for order in DATE_ORDERS}
    fewest_failures = min(ranges.count(None) for ranges in readings.values())
    best, *rivals = (o for o in DATE_ORDERS if readings[o].count(None) == fewest_failures)
    for rival in rivals:
        for cell, one, other in zip(cells, readings[best], readings[rival], strict=True):
            if one != other:
                orders = " or ".join([best, *rivals])
                raise InputError(f"the date {cell!r} is ambiguous; give --date-order {orders}")
    return best
