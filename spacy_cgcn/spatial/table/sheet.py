"""A table in memory, without the columns of free text that no analysis uses."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, count, islice
from operator import itemgetter

import numpy as np

from ...chinese.dates import without_time
from ...chinese.numbers import read_numbers
from ...chinese.places.resolver import Place, resolve
from ...errors import InputError
from ...io.column_names import caseless
from ...io.console import progress
from ...io.tables import Table
from ...io.tables.header import Row
from ..records import Column, Rows
from . import headings
from .roles import is_date

MAX_CELLS = 100_000_000

_SAMPLE_ROWS = 200
_CHUNK_ROWS = 500

Identify = Callable[[Row], int]


@dataclass(frozen=True)
class Sheet:
    """`columns` are keyed by their position in the table; `lines` gives each row's line.

    `skipped` says of each column that was not loaded whether it holds "text", "number" or "code".
    `identities` are equal for rows that have the same id, if the table has ids.
    """

    columns: dict[int, Column]
    lines: Sequence[int]
    skipped: dict[str, str]
    identities: Rows | None
    has_clock_times: bool


def load(table: Table, wanted: Collection[int], *, other_numbers: bool) -> Sheet:
    """Without `other_numbers`, columns of plain numbers are kept only if `wanted`."""
    sample = list(islice(table.rows, _SAMPLE_ROWS))
    if not sample:
        raise InputError("the table has a header but no rows; check the export")
    heads = {k: [cells[k] for _, cells in sample] for k in range(len(table.columns))}
    numeric = {k for k, cells in heads.items() if any(cells) and None not in read_numbers(cells)}
    skipped = {k: "text" for k in heads.keys() - numeric if _is_free_text(heads[k])}
    for k in numeric:
        if not headings.suggests_role(table.columns[k]):
            is_code = headings.says(headings.CODE, table.columns[k])
            skipped |= {k: "code"} if is_code else {} if other_numbers else {k: "number"}
    kept = [k for k in heads if k in wanted or k not in skipped]
    # A number of ten digits is also a Unix time, so it stays as it is until its role is known.
    timed = {k for k in kept if k not in numeric and any(map(_has_time_of_day, heads[k]))}
    identify = _identifier(table.columns, sorted(heads.keys() - numeric))
    columns, lines, identities = _read(table, chain(sample, table.rows), kept, timed, identify)
    return Sheet(
        columns=columns,
        lines=lines,
        skipped={table.columns[k]: skipped[k] for k in sorted(skipped) if k not in kept},
        identities=np.asarray(identities) if identify else None,
        has_clock_times=any(len({cell[10:] for cell in heads[k] if cell}) > 1 for k in timed),
    )


def _has_time_of_day(cell: str) -> bool:
    return ":" in cell and without_time(cell) != cell and is_date(cell)


def _identifier(names: Sequence[str], texts: Sequence[int]) -> Identify | None:
    """A bare `id` may be a serial number that restarts, so the rows' texts must agree as well."""
    folded = list(map(caseless, names))
    own = [k for k, name in enumerate(folded) if headings.POST_ID.fullmatch(name)]
    if not own and ("id" not in folded or len(texts) < 2):
        return None
    at = own[0] if own else folded.index("id")
    identity = itemgetter(at) if own else itemgetter(at, *texts)

    def identify(row: Row) -> int:
        line, cells = row
        # A spreadsheet rounds a long id to the likes of 4.67E+15, which tells no posts apart.
        return line if not cells[at].strip() or "E+" in cells[at] else hash(identity(cells))

    return identify


def _read(
    table: Table,
    all_rows: Iterable[Row],
    kept: list[int],
    timed: set[int],
    identify: Identify | None,
) -> tuple[dict[int, Column], Sequence[int], Sequence[int]]:
    # Each new text gets the next number, without a line of Python running for each cell.
    numbers: dict[int, dict[str, int]] = {k: defaultdict(count().__next__) for k in kept}
    codes, lines, identities = {k: array("q") for k in kept}, array("q"), array("q")
    rows = iter(progress(all_rows, "reading", unit="rows"))
    while chunk := list(islice(rows, _CHUNK_ROWS)):
        chunk_lines, chunk_rows = zip(*chunk, strict=True)
        lines.extend(chunk_lines)
        identities.extend(map(identify, chunk) if identify else ())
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
    return columns, lines, identities


def _is_free_text(cells: list[str]) -> bool:
    distinct = list(set(cells))
    if len(distinct) < _SAMPLE_ROWS * 0.9:
        return False
    readable = (
        number is not None or is_date(cell) or isinstance(resolve(cell[:100]), Place)
        for cell, number in zip(distinct, read_numbers(distinct), strict=True)
    )
    return sum(map(bool, readable)) < len(distinct) / 10
