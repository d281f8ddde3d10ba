"""What a table's volume is: a count of rows, a sum, or the mean of an index."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ...chinese.dates import DATE_ORDERS, read_date
from ...chinese.numbers import VOLUME_RANGE, is_volume, read_numbers, thousands_or_decimal
from ...errors import InputError
from ...io.tables.header import fold
from ..measures.concentration import Volumes
from ..records import Column, Mask
from . import roles

_INDEX = re.compile(r"指数|index|率|占比|比重|比例|人均|平均|%")
_POSTED_FROM = ("ip", "发布于", "来自")
_AMOUNT = re.compile(
    r".*([数量额次值]|人口|转发|点赞|评论|阅读|count|volume|value|total|amount|num|number|s)(\(.*\))?|n"
)


def is_panel(places: Column, times: Column | None, groups: Column | None, rows: Mask) -> bool:
    """Whether a row is a region's figure for a date, and not one event among many."""
    # A few posts, each from another province, would otherwise pass for a panel.
    if times and any(fold(label).startswith(_POSTED_FROM) for label in places.labels[:10]):
        return False
    filled = rows & places.spread([bool(label.strip()) for label in places.labels])
    keys = np.zeros(int(filled.sum()), dtype=np.int64)
    for column in filter(None, [times, groups]):
        combined = keys * len(column.labels) + column.codes[filled]
        keys = np.unique(combined, return_inverse=True)[1]
    cells = len(np.unique(keys * len(places.labels) + places.codes[filled]))
    grid = len(np.unique(keys)) * len(np.unique(places.codes[filled]))
    # Events are dated by the day or month, so a table by quarter or year can have many gaps.
    is_coarse = min(_lengths(times), default=1) > 31
    return cells >= 0.99 * len(keys) and (cells > grid / 2 or is_coarse)


def _lengths(times: Column | None) -> set[int]:
    """How many days the first few dates span."""
    cells = times.labels[:10] if times else []
    spans = (read_date(cell, order) for cell in cells for order in DATE_ORDERS)
    return {(span.last - span.first).days + 1 for span in spans if span}


def is_even(places: Column, rows: Mask) -> bool:
    """Whether many regions have the same number of rows, so that counting would say nothing."""
    counts = np.bincount(places.codes[rows])
    counts = counts[counts > 0]
    return len(counts) >= 10 and counts.min() == counts.max()


def find_values(numeric: Sequence[Column], *, countable: bool) -> list[Column]:
    """No column, if the rows are to be counted."""
    announced = roles.named(numeric, (*roles.VALUE_NAMES, "index"))
    if len(announced) == 1:
        return announced
    if countable and not announced:
        return []
    if len(numeric) > 1:
        remedy = "name one or more with --value, take them all with --value all"
        raise InputError(
            f"several columns hold numbers ({roles.listed(numeric)}); {remedy}, "
            "or count rows with --aggregate count"
        )
    return list(numeric)


def is_index(values: Sequence[Column], times: Column | None, *, panel: bool) -> bool:
    """Whether the values are an index, such as Baidu's, or a rate: averaged rather than added.

    A wide export says so only by its shape: places, days, and a column for each keyword.
    """
    headings = [fold(column.name) for column in values]
    if any(map(_INDEX.search, headings)):
        return True
    return panel and 1 in _lengths(times) and not all(map(_AMOUNT.fullmatch, headings))


def read_values(column: Column, rows: Mask, lines: Sequence[int], path: Path) -> Volumes:
    """NaN for a blank. A cell that is no volume is refused if it stands in one of `rows`."""
    if cell := thousands_or_decimal(column.labels):
        line = lines[int(np.argmax(column.codes == column.labels.index(cell)))]
        problem = f"the point in {cell!r} under {column.name!r} may mark thousands"
        raise InputError(f"{problem}; remove it, or write a fourth decimal", path, line)
    numbers = read_numbers(column.labels)
    faulty = column.spread([n is None or not (n != n or is_volume(n)) for n in numbers])
    if (faulty & rows).any():
        row = int(np.argmax(faulty & rows))
        problem = f"{column.labels[column.codes[row]][:40]!r} under {column.name!r} is no volume"
        raise InputError(f"{problem}; write {VOLUME_RANGE}, or leave it blank", path, lines[row])
    return np.where(faulty, np.nan, column.spread(numbers, float))
