"""One reader for every table."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from io import BytesIO
from itertools import chain
from pathlib import Path

from ...errors import InputError
from ..column_names import caseless, key
from ..files import open_file
from ..files.content import MAX_TEXT_FILE_BYTES, Content
from ..files.signatures import is_workbook
from ..lost import Lost, counting_lost
from ..records import flatten, is_json, json_records
from .delimited import delimited_rows
from .header import SAMPLE_ROWS, Row, count_named, extent, find_header
from .headerless import infer_columns, rejoin
from .workbook import workbook_rows

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls")

_NOT_A_TABLE = re.compile(r"[^\r\n\0]*\0|\s*<(html|table|!doctype|\?xml)", re.IGNORECASE)
_MAX_JSON_COLUMNS = 1_000


@dataclass(frozen=True)
class Table:
    """`rows` yields `(line number, cells)` once. `titles` are the rows above the header."""

    path: Path
    columns: list[str]
    rows: Iterator[Row]
    titles: list[str] = field(default_factory=list)

    def find(self, names: Iterable[str]) -> int | None:
        """The column called by the earliest of `names`, ignoring case, width and spacing."""
        for name in [names] if isinstance(names, str) else names:
            for form in (caseless, key):
                found = [at for at, column in enumerate(self.columns) if form(column) == form(name)]
                if len(found) > 1:
                    problem = f"several columns are called {self.columns[found[0]]!r}; rename one"
                    raise InputError(problem, self.path)
                if found:
                    return found[0]
        return None


def read_table(
    path: Path,
    *,
    data: bytes | Content | None = None,
    sheet: str | None = None,
    expected: Collection[str] = (),
    on_lost: Callable[[Lost], object] | None = None,
    headerless: bool = False,
) -> Table:
    """Read a CSV, TSV, xlsx, xls or JSON table, compressed or not, as text cells under a header.

    data: stands in for the file's content, as for a member of an archive.
    sheet: chooses among a workbook's sheets.
    expected: column names that help to find the header row.
    on_lost: is given each row that cannot be read. Without it they are counted on standard error.
    headerless: a table of texts may lack a header; its columns are then named by what they hold.
    """
    names = {key(name) for name in expected}
    if data is None:
        with open_file(path) as content:
            found = _filled_rows(content, path, sheet, names)
    else:
        content = data if isinstance(data, Content) else Content(BytesIO(data), str(path))
        found = _filled_rows(content, path, sheet, names)
    sample: list[Row] = []
    lost: list[Lost] = []
    while len(sample) < SAMPLE_ROWS and (row := next(found, None)):
        if isinstance(row, Lost):
            lost.append(row)
        else:
            sample.append(row)
    at = find_header(sample, names) if sample else 0
    # Without its header, the first good row would pass for one.
    is_below_header = sample and lost and (lost[0].line or 0) > sample[at][0]
    if lost and not (is_below_header or (sample and count_named(sample[at][1], names))):
        raise lost[0].error()
    if not sample:
        raise InputError("the table is empty; it needs a header row", path)
    (_, header), *body = sample[at:]
    inferred = None
    if headerless and not count_named(header, names):
        inferred = infer_columns([cells for _, cells in sample[at:]])
    if inferred:
        # A first row that lacks a cell looks like a title, but only a title is so bare.
        at = next((n for n, (_, cells) in enumerate(sample[:at]) if extent(cells) > 1), at)
        header, body = inferred, sample[at:]
    else:
        # Empty cells that end the header are columns only if something stands under them.
        header = header[: max(extent(cells) for cells in [header, *(c for _, c in body)])]
    rows = _fitted(chain(lost, body, found), header, str(path), inferred=bool(inferred))
    kept = _passing_on(rows, on_lost) if on_lost else counting_lost(rows, path)
    titles = [" ".join(filter(None, map(str.strip, cells))) for _, cells in sample[:at]]
    return Table(path, [cell.strip() for cell in header], kept, titles)


def _filled_rows(
    content: Content, path: Path, sheet: str | None, names: set[str]
) -> Iterator[Row | Lost]:
    if is_workbook(content.head, content.source):
        return workbook_rows(content.read(), path, sheet)
    text = "".join(content.text_blocks(MAX_TEXT_FILE_BYTES))
    if is_json(text):
        return _json_rows(text, str(path), names)
    if _NOT_A_TABLE.match(text):
        raise InputError("neither CSV nor xlsx; open it and save it as one of them", path)
    return delimited_rows(text, str(path), names)


def _json_rows(text: str, source: str, names: set[str]) -> Iterator[Row | Lost]:
    records, lost = [], []
    for found in json_records([text], source, names=names):
        if isinstance(found, Lost):
            lost.append(found)
        elif isinstance(found.value, dict):
            records.append((found.line, flatten(found.value)))
        else:
            lost.append(Lost(source, 'not a record; write it like {"name": "value"}', found.line))
    columns = list(dict.fromkeys(name for _, record in records for name in record))
    if len(columns) > _MAX_JSON_COLUMNS:
        raise InputError("more than the limit of 1,000 field names; give a list of records", source)
    if columns:
        yield 0, columns
    yield from lost
    for line, record in records:
        yield line, ["" if (value := record.get(name)) is None else str(value) for name in columns]


def _fitted(
    rows: Iterable[Row | Lost], header: list[str], source: str, *, inferred: bool
) -> Iterator[Row | Lost]:
    width = len(header)
    for row in rows:
        if isinstance(row, Lost):
            yield row
            continue
        line, cells = row
        if len(cells) != width:
            cells = rejoin(cells, header) if inferred else cells
            if extent(cells) > width:
                problem = f"{extent(cells)} cells under a header of {width}"
                remedy = "quote cells that hold the separator, or name every column"
                yield Lost(source, f"{problem}; {remedy}", line)
                continue
            cells = cells[:width] + [""] * (width - len(cells))
        # Exports that were joined together repeat their header.
        if width == 1 or [cells[0].removeprefix("\ufeff"), *cells[1:]] != header:
            yield line, cells


def _passing_on(rows: Iterable[Row | Lost], on_lost: Callable[[Lost], object]) -> Iterator[Row]:
    for row in rows:
        if isinstance(row, Lost):
            on_lost(row)
        else:
            yield row
