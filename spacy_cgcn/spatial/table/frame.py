"""What surrounds a table's data: a header of several rows, and notes between or below the rows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from ...chinese.dates import read_date
from ...chinese.numbers import read_numbers
from ...chinese.places.resolver import Place, Unplaced, resolve
from ...io.column_names import caseless
from ...io.tables import Table
from ...io.tables.header import Row
from .headings import USUAL_NAMES

_SAMPLE_ROWS = 20
_MAX_EXTRA_HEADER_ROWS = 2
_NOTE_START = re.compile(
    r"\s*([*#※①-⑳]|续表|附?表\s*\d|table\s*\d|(.?注释?|说明|.{0,2}来源|单位|制表.?|notes?|sources?)"
    r"\s*\d?\s*[:：])",
    re.IGNORECASE,
)
_PROSE = re.compile(r"[:：。，；]|.{20}")


def with_whole_header(table: Table) -> Table:
    """Rows that continue the header join it: 2023年 over 马拉松 becomes "2023年 马拉松"."""
    columns, sample = table.columns, list(islice(table.rows, _SAMPLE_ROWS))
    for _ in range(_MAX_EXTRA_HEADER_ROWS):
        if len(sample) < 2 or not _continues(columns, sample[0][1], [c for _, c in sample[1:]]):
            break
        columns = list(_joined(columns, [cell.strip() for cell in sample.pop(0)[1]]))
    return replace(table, columns=columns, rows=chain(sample, table.rows))


def _continues(header: Sequence[str], row: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Whether `row` has words, not data, over the columns of numbers, and nothing new elsewhere."""
    has_spans = "" in header[1:] or len(set(header)) < len(header)
    over_numbers = []
    for heading, cell, cells in zip(header, row, zip(*below, strict=True), strict=True):
        if not cell.strip() or caseless(cell) == caseless(heading):
            continue
        numbers = [n for n in read_numbers(cells) if n == n]
        if 2 * numbers.count(None) < len(numbers):
            over_numbers.append(cell)
        elif caseless(cell) not in USUAL_NAMES:
            return False
    numbers = read_numbers(over_numbers)
    return bool(over_numbers) and all(
        number is None or (has_spans and read_date(cell))
        for cell, number in zip(over_numbers, numbers, strict=True)
    )


def _joined(upper: Sequence[str], lower: Sequence[str]) -> Iterator[str]:
    spanning = ""
    for top, bottom in zip(upper, lower, strict=True):
        spanning = top or (spanning if bottom else "")
        # 地区 merged over two rows does not span the columns to its right.
        yield " ".join(dict.fromkeys(filter(None, [spanning, bottom])))
        if not bottom or bottom == top:
            spanning = ""


def without_notes(table: Table, lines: list[int]) -> Table:
    """Skips footnotes and titles, and adds their line numbers to `lines` as it meets them."""

    def rows() -> Iterator[Row]:
        blanks, starts_note = max(len(table.columns) - 1, 1), _NOTE_START.match
        for row in table.rows:
            cells = row[1]
            if (starts_note(cells[0]) or cells.count("") >= blanks) and _is_note(cells):
                lines.append(row[0])
            else:
                yield row

    return replace(table, rows=rows())


def _is_note(cells: Sequence[str]) -> bool:
    first, *others = filter(str.strip, cells)
    if any(isinstance(resolve(cell[:100]), Place) for cell in others):
        return False
    if _NOTE_START.match(first):
        return resolve(first[:100]) is Unplaced.UNRESOLVED or not others
    is_prose = cells[0] == first and _PROSE.search(first) and not read_date(first)
    return bool(is_prose) and resolve(first[:100]) in (Unplaced.UNRESOLVED, Unplaced.AMBIGUOUS)
