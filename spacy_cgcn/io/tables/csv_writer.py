"""CSV that a spreadsheet opens without reinterpreting it."""

import csv
import re
from collections.abc import Iterable
from pathlib import Path

from ..output import staged

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
# Excel converts these too, but to what they mean.
_HARMLESS = re.compile(
    r"-?(0|[1-9]\d{0,10})(\.\d{0,5}[1-9])?|\d{4}-\d\d(-\d\d([ T]\d\d:\d\d(:\d\d)?)?)?", re.ASCII
)
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_CONVERTED = re.compile(
    rf"(?=.*\d)([\d\s.,:：/\-－%()$¥￥年月日时分秒+]|(?<=[\d.])e|[ap]m|{_MONTH})+|true|false",
    re.IGNORECASE,
)


def write_csv(path: Path, header: Iterable[object], rows: Iterable[Iterable[object]]) -> None:
    """Write a table whole or not at all, as UTF-8 with the mark by which Excel knows it.

    Numbers stay numbers and `None` is an empty cell. A string that would run as a formula gets a
    leading apostrophe; one that would turn into a date or number, like 2-1 or 007, a trailing tab.
    """
    with staged(path) as draft, draft.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(_protect, header))
        writer.writerows(map(_protect, row) for row in rows)


def _protect(cell: object) -> object:
    if not isinstance(cell, str) or _HARMLESS.fullmatch(cell):
        return cell
    if _FORMULA.match(cell):
        return f"'{cell}"
    return f"{cell}\t" if len(cell) < 40 and _CONVERTED.fullmatch(cell) else cell
