"""One reader for every table."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from ...errors import InputError
from ..decoding import MAX_TEXT_FILE_BYTES, decode
from .delimited import delimited_rows
from .header import SAMPLE_ROWS, Row, extent, find_header, fold
from .workbook import workbook_rows

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls")

_NOT_A_TABLE = re.compile(r"[^\r\n\0]*\0|\s*<(html|table|!doctype|\?xml)", re.IGNORECASE)
_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True)
class Table:
    """`rows` yields `(line number, cells)` once; a bad row raises `InputError` when reached."""

    path: Path
    columns: list[str]
    rows: Iterator[Row]

    def find(self, names: Iterable[str]) -> int | None:
        """The column called by the earliest of `names`, ignoring case, width and spaces."""
        folded = [fold(column) for column in self.columns]
        for name in map(fold, [names] if isinstance(names, str) else names):
            if folded.count(name) > 1:
                column = self.columns[folded.index(name)]
                raise InputError(f"several columns are called {column!r}; rename one", self.path)
            if name in folded:
                return folded.index(name)
        return None


def read_table(
    path: Path,
    *,
    data: bytes | None = None,
    sheet: str | None = None,
    expected: Collection[str] = (),
) -> Table:
    """Read a CSV, TSV or xlsx table, as text cells under a header.

    `data` stands in for the file's content, as for a member of an archive. `sheet` chooses among
    a workbook's sheets. `expected` are column names that help to find the header row.
    """
    names = {fold(name) for name in expected}
    rows = _filled_rows(_read_bytes(path) if data is None else data, path, sheet, names)
    sample = list(islice(rows, SAMPLE_ROWS))
    if not sample:
        raise InputError("the table is empty; it needs a header row", path)
    (_, header), *body = sample[find_header(sample, names) :]
    # Empty cells that end the header are columns only if something stands under them.
    width = min(len(header), max(extent(cells) for cells in [header, *(c for _, c in body)]))
    columns = [cell.strip() for cell in header[:width]]
    return Table(path, columns, _fitted(chain(body, rows), header[:width], path))


def _read_bytes(path: Path) -> bytes:
    if not path.exists():
        raise InputError("no such file; check the path", path)
    if path.is_dir():
        raise InputError("a folder, not a table; name a CSV or xlsx file", path)
    if path.stat().st_size > MAX_TEXT_FILE_BYTES:
        raise InputError("larger than the limit of 1 GiB; split the file", path)
    return path.read_bytes()


def _filled_rows(data: bytes, path: Path, sheet: str | None, names: set[str]) -> Iterator[Row]:
    # By content, because sites export CSV under the name .xls and people rename files.
    if data.startswith(_OLD_OFFICE):
        problem = "an old .xls or a password-protected workbook"
        raise InputError(f"{problem}; save it as plain xlsx or as CSV", path)
    if data.startswith(_ZIP):
        return workbook_rows(data, path, sheet)
    text = decode(data, path)
    if _NOT_A_TABLE.match(text):
        raise InputError("neither CSV nor xlsx; open it and save it as one of them", path)
    return delimited_rows(text, path, names)


def _fitted(rows: Iterable[Row], header: list[str], path: Path) -> Iterator[Row]:
    width = len(header)
    for line, cells in rows:
        if len(cells) != width:
            if extent(cells) > width:
                problem = f"{extent(cells)} cells under a header of {width}"
                remedy = "quote cells that hold the separator, or name every column"
                raise InputError(f"{problem}; {remedy}", path, line)
            cells = cells[:width] + [""] * (width - len(cells))
        # Exports that were joined together repeat their header.
        if cells != header or width == 1:
            yield line, cells
