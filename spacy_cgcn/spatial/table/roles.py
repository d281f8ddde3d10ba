"""Which columns hold dates, which hold quantities, and which only codes."""

import re
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from ...chinese.dates import DATE_ORDERS, read_date
from ...chinese.numbers import read_numbers
from ...chinese.places.resolver import Place, resolve
from ...errors import InputError
from ...io.column_names import caseless
from ..records import Column
from . import headings

_TESTED_LABELS = 300
_SHORT_PERIOD = re.compile(r"\d?\d?|.{1,3}月份?|q[1-4]|第?.季度?|[上下]半年")


def listed(columns: Iterable[Column]) -> str:
    return ", ".join(column.name for column in columns)


def named(columns: Iterable[Column], names: Sequence[str]) -> list[Column]:
    return [column for column in columns if caseless(column.name) in names]


def only(candidates: Sequence[Column], what: str, flag: str) -> Column:
    if len(candidates) > 1:
        problem = f"several columns hold {what} ({listed(candidates)})"
        raise InputError(f"{problem}; choose one with {flag}")
    return candidates[0]


def share(column: Column, test: Callable[[str], object]) -> float:
    """The share of filled rows that pass, judged by the commonest cells. Totals do not count."""
    counts = column.counts()
    common = np.argsort(-counts, kind="stable")[:_TESTED_LABELS]
    cells = {k: column.labels[k][:100] for k in common}
    filled = [k for k in common if cells[k].strip() and not headings.is_total(cells[k])]
    passing = sum(counts[k] for k in filled if test(cells[k]))
    return float(passing / counts[filled].sum()) if filled else 0.0


def is_number(cell: str) -> bool:
    return read_numbers([cell])[0] is not None


def is_date(cell: str) -> bool:
    return any(read_date(cell, order) for order in DATE_ORDERS)


def holds_dates(column: Column) -> bool:
    """A number, such as 2019 or 45028, is a date only under a heading that says so."""
    if caseless(column.name) in headings.TIME_NAMES:
        return share(column, is_date) > 0
    if headings.says(headings.TIME, column.name) and not is_quantity(column.name):
        return share(column, is_date) > 0.8
    return share(column, lambda cell: is_date(cell) and not is_number(cell)) > 0.5


def is_quantity(heading: str) -> bool:
    return headings.says(headings.AMOUNT, heading) and not caseless(heading).endswith("s")


def find_times(columns: Sequence[Column]) -> Column | None:
    """A column of years joins one of months or quarters."""
    candidates = [column for column in columns if holds_dates(column)]
    years = named(candidates, ("年份", "年", "年度", "year"))
    parts = named(columns, ("月份", "月", "month", "季度", "quarter"))
    if years and len(parts) == 1 and share(parts[0], _is_part_of_year) == 1:
        candidates = [column for column in candidates if column is not parts[0]]
        unit = "季度" if caseless(parts[0].name) in ("季度", "quarter") else "月"
        if len(candidates) == 1:
            return years[0].joined(parts[0], lambda year, part: _within_year(year, part, unit))
    return only(candidates, "dates", "--time") if candidates else None


def _is_part_of_year(cell: str) -> bool:
    return bool(_SHORT_PERIOD.fullmatch(caseless(cell))) or headings.is_total(cell, loosely=True)


def _within_year(year: str, part: str, unit: str) -> str:
    part = part.strip()
    if not part or headings.is_total(part, loosely=True) or not is_date(year):
        return year
    return f"{year.strip().removesuffix('年')}年{part}{unit if part.isdecimal() else ''}"


def holds_numbers(column: Column) -> bool:
    """Under a heading such as 赛事数, 约50 is a faulty number and not a label."""
    has_digits = share(column, re.compile(r"\d").search)
    return has_digits > 0 and (
        share(column, is_number) >= 0.5 or (has_digits >= 0.5 and is_quantity(column.name))
    )


def holds_codes(column: Column) -> bool:
    """Ids, ranks, coordinates, row numbers and administrative codes."""
    if headings.says(headings.CODE, column.name):
        return True
    if is_quantity(column.name):
        return False
    labels = list(filter(None, column.labels[:_TESTED_LABELS]))
    is_unnamed = re.fullmatch(r"#\d*|unnamed.*|index", caseless(column.name))
    is_serial = any(labels == [str(k) for k in range(n, n + len(labels))] for n in (0, 1))
    if is_serial and (is_unnamed or len(labels) >= 10):
        return True
    return all(len(label) == 6 and isinstance(resolve(label), Place) for label in labels)
