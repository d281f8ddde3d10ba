"""A table in memory, without the columns of free text that no analysis uses."""

from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, count, islice
from operator import itemgetter

import numpy as np

from ...chinese.dates import without_time
from ...chinese.numbers import read_numbers
from ...chinese.places.resolver import Place, resolve
from ...errors import InputError
from ...io.console import progress
from ...io.tables import Table
from ...io.tables.header import Row
from ..records import Column
from .roles import is_date, suggests_role

MAX_CELLS = 100_000_000

_SAMPLE_ROWS = 200
_CHUNK_ROWS = 500


@dataclass(frozen=True)
class Sheet:
    """`columns` are keyed by their position in the table; `lines` gives each row's line."""

    columns: dict[int, Column]
    lines: Sequence[int]


def load(table: Table, wanted: Collection[int], *, other_numbers: bool) -> Sheet:
    """Without `other_numbers`, columns of plain numbers are kept only if `wanted`."""
    sample = list(islice(table.rows, _SAMPLE_ROWS))
    if not sample:
        raise InputError("the table has a header but no rows; check the export")
    heads = {k: [cells[k] for _, cells in sample] for k in range(len(table.columns))}
    numeric = {k for k, cells in heads.items() if any(cells) and None not in read_numbers(cells)}
    unused = {k for k in numeric if not (other_numbers or suggests_role(table.columns[k]))}
    unused |= {k for k in heads.keys() - numeric if _is_free_text(heads[k])}
    kept = [k for k in heads if k in wanted or k not in unused]
    # A number of ten digits is also a Unix time, so it stays as it is until its role is known.
    timed = {k for k in kept if k not in numeric and any(map(_has_time_of_day, heads[k]))}
    return _read(table, chain(sample, table.rows), kept, timed)


def _has_time_of_day(cell: str) -> bool:
    return ":" in cell and without_time(cell) != cell and is_date(cell)


def _read(table: Table, all_rows: Iterable[Row], kept: list[int], timed: set[int]) -> Sheet:
    # Each new text gets the next number, without a line of Python running for each cell.
    numbers: dict[int, dict[str, int]] = {k: defaultdict(count().__next__) for k in kept}
    codes, lines = {k: array("q") for k in kept}, array("q")
    rows = iter(progress(all_rows, "reading", unit="rows"))
    while chunk := list(islice(rows, _CHUNK_ROWS)):
        chunk_lines, chunk_rows = zip(*chunk, strict=True)
        lines.extend(chunk_lines)
        if len(lines) * len(kept) > MAX_CELLS:
            raise InputError(f"more than the limit of {MAX_CELLS:,} cells; delete unused columns")
        for k, known in numbers.items():
            cells = map(itemgetter(k), chunk_rows)
            texts = map(without_time, cells) if k in timed else cells
            codes[k].extend(map(known.__getitem__, texts))
    columns = {
        k: Column(table.columns[k] or f"#{k + 1}", list(numbers[k]), np.asarray(codes[k]))
        for k in kept
    }
    return Sheet(columns, lines)


def _is_free_text(cells: list[str]) -> bool:
    distinct = list(set(cells))
    if len(distinct) < _SAMPLE_ROWS * 0.9:
        return False
    readable = (
        number is not None or is_date(cell) or isinstance(resolve(cell[:100]), Place)
        for cell, number in zip(distinct, read_numbers(distinct), strict=True)
    )
    return sum(map(bool, readable)) < len(distinct) / 10
