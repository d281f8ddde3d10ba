"""A table in memory, without the columns of free text that no analysis uses."""

from array import array
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from ...errors import InputError
from ...progress import progress
from ...tables import Table
from ..dates import read_date, without_time
from ..numbers import read_numbers
from ..places import Place, resolve
from ..records import Column

MAX_CELLS = 100_000_000

_SAMPLE_ROWS = 200
_CHUNK_ROWS = 500


@dataclass(frozen=True)
class Sheet:
    """`columns` are keyed by their position in the table; `lines` gives each row's line."""

    columns: dict[int, Column]
    lines: Sequence[int]


def load(table: Table, wanted: Collection[int]) -> Sheet:
    sample = list(islice(table.rows, _SAMPLE_ROWS))
    if not sample:
        raise InputError("the table has a header but no rows; check the export")
    heads = {k: [cells[k] for _, cells in sample] for k in range(len(table.columns))}
    kept = [k for k, cells in heads.items() if k in wanted or not _is_free_text(cells)]
    timed = {k for k in kept if any(without_time(c) != c and read_date(c) for c in heads[k])}
    # A number of ten digits is also a Unix time, so it stays as it is until its role is known.
    timed -= {k for k in timed if None not in read_numbers(heads[k])}
    numbers: dict[int, dict[str, int]] = {k: {} for k in kept}
    codes, lines = {k: array("q") for k in kept}, array("q")
    rows = iter(progress(chain(sample, table.rows), "reading", unit="rows"))
    while chunk := list(islice(rows, _CHUNK_ROWS)):
        lines.extend([line for line, _ in chunk])
        if len(lines) * len(kept) > MAX_CELLS:
            raise InputError(f"more than the limit of {MAX_CELLS:,} cells; delete unused columns")
        for k, known in numbers.items():
            cells = [row[k] for _, row in chunk]
            texts = map(without_time, cells) if k in timed else cells
            codes[k].extend([known.setdefault(text, len(known)) for text in texts])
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
        number is not None or read_date(cell) or isinstance(resolve(cell[:100]), Place)
        for cell, number in zip(distinct, read_numbers(distinct), strict=True)
    )
    return sum(map(bool, readable)) < len(distinct) / 10
