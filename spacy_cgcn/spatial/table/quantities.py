"""Which numbers are a table's volume, and whether they are added or averaged."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ...chinese.dates import DATE_ORDERS, read_date
from ...chinese.numbers import VOLUME_RANGE, is_volume, read_numbers, thousands_or_decimal
from ...errors import InputError
from ...io.column_names import caseless
from ..measures.concentration import Volumes
from ..records import Column, Mask, combined
from . import headings, roles

_BAIDU = re.compile(r"百度|baidu|(搜索|资讯|媒体)指数")
_COUNT_THEM = "or count rows with --aggregate count"


def is_daily(times: Column | None) -> bool:
    spans = (
        read_date(c, order) for c in (times.labels[:10] if times else []) for order in DATE_ORDERS
    )
    return any(span.first == span.last for span in spans if span)


def coverage(places: Column, times: Column | None, rows: Mask) -> float:
    """The share of all pairs of a place and a date that have a row."""
    if not times or not rows.any():
        return 1.0
    grid = len(np.unique(places.codes[rows])) * len(np.unique(times.codes[rows]))
    return len(np.unique(combined([places, times])[rows])) / grid


def without_summaries(numeric: Sequence[Column]) -> tuple[list[Column], list[Column]]:
    """The columns of quantities, and those that are totals or shares of them."""
    totals = [column for column in numeric if headings.is_total(column.name, loosely=True)]
    derived = [column for column in numeric if headings.says(headings.DERIVED, column.name)]
    own = [column for column in numeric if column not in totals + derived] or totals or derived
    return own, [column for column in numeric if column not in own]


def evident_values(numeric: Sequence[Column], summaries: Sequence[Column]) -> list[Column]:
    """The one column of quantities, or several that a column of totals shows to be parts."""
    totals = [column for column in summaries if headings.is_total(column.name, loosely=True)]
    if len(totals) == 1:
        *parts, total = (
            np.nan_to_num(c.spread(read_numbers(c.labels), float)) for c in [*numeric, *totals]
        )
        if np.allclose(np.sum(parts, axis=0)[total > 0], total[total > 0], rtol=0.01):
            return list(numeric)
    if len(numeric) + len(totals) > 1:
        raise InputError(
            f"several columns hold numbers ({roles.listed([*numeric, *totals])}); name one or more "
            f"with --value, take them all with --value all, {_COUNT_THEM}"
        )
    return list(numeric)


def ask_about_events(numeric: Sequence[Column]) -> InputError:
    problem = f"each row seems to be an event, with numbers under {roles.listed(numeric)}"
    return InputError(f"{problem}; add a column up with --value, {_COUNT_THEM}")


def is_level(values: Sequence[Column], *, daily_panel: bool) -> bool:
    """Whether the values are an index or a rate, which is averaged rather than added.

    Baidu's wide export says so only by its shape: places, days, and a column for each keyword.
    """
    if daily_panel and not all(headings.says(headings.AMOUNT, c.name) for c in values):
        return True
    levels = [column for column in values if headings.says(headings.LEVEL, column.name)]
    if 0 < len(levels) < len(values):
        problem = f"{roles.listed(levels)} would be averaged and the other columns added"
        raise InputError(f"{problem}; name columns of one kind, or choose with --aggregate")
    return bool(levels)


def is_baidu(values: dict[str, Volumes], file_name: str, *, daily_panel: bool) -> bool:
    """Whether a blank is a value too small for the Baidu Index to show."""
    if any(headings.says(_BAIDU, text) for text in [file_name, *values]):
        return True
    keywords = [
        cells
        for name, cells in values.items()
        if caseless(name) in ("指数", "index")
        or not (headings.says(headings.AMOUNT, name) or headings.says(headings.LEVEL, name))
    ]
    return daily_panel and bool(keywords) and not any((cells % 1 > 0).any() for cells in keywords)


def read_values(
    column: Column, rows: Mask, lines: Sequence[int], path: Path, *, signed: bool = False
) -> Volumes:
    """NaN for a blank. A cell that is no volume is refused if it stands in one of `rows`."""
    if cell := thousands_or_decimal(column.labels):
        line = lines[int(np.argmax(column.codes == column.labels.index(cell)))]
        problem = f"the point in {cell!r} under {column.name!r} may mark thousands"
        raise InputError(f"{problem}; remove it, or write a fourth decimal", path, line)
    numbers = read_numbers(column.labels)
    faulty = column.spread(
        [n is None or not (n != n or is_volume(abs(n) if signed else n)) for n in numbers]
    )
    if (faulty & rows).any():
        row = int(np.argmax(faulty & rows))
        cell, wanted = column.labels[column.codes[row]][:40], "a number" if signed else VOLUME_RANGE
        problem = f"{cell!r} under {column.name!r} is no {'number' if signed else 'volume'}"
        raise InputError(f"{problem}; write {wanted}, or leave it blank", path, lines[row])
    return np.where(faulty, np.nan, column.spread(numbers, float))
