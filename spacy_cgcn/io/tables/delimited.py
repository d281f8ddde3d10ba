"""Rows of a CSV or TSV file, whichever separator it was saved with."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

from ...errors import InputError
from ..decoding import MAX_TEXT_FILE_BYTES
from .header import SAMPLE_ROWS, Row, count_named, extent, find_header

_SEPARATORS = "\t,;|，"
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_SAMPLE_CHARACTERS = 1 << 20


def delimited_rows(text: str, path: Path, names: Collection[str]) -> Iterator[Row]:
    """The filled rows. `names` are folded column names, which help to tell the separator."""
    # The module's default of 128K characters a cell is less than a long article.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_TEXT_FILE_BYTES))
    declared = _DECLARATION.match(text)
    if declared:
        text = text[declared.end() :]
    start = text[:_SAMPLE_CHARACTERS]
    separators = declared[1] if declared else _SEPARATORS
    separator = max(separators, key=lambda mark: _fit(_sample(start, path, mark), names, mark))
    return _parse(text, path, separator, _is_spaced(_sample(start, path, separator), names))


def _parse(text: str, path: Path, separator: str, spaced: bool, lax: bool = False) -> Iterator[Row]:
    lines = chain.from_iterable(io.StringIO(block, newline="") for block in _blocks(text))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=spaced, strict=not lax)
    line = 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        message = 'a quoted cell is not closed properly; close it, and write a quote inside as ""'
        raise InputError(message, path, line) from None


def _blocks(text: str) -> Iterator[str]:
    """Pieces that end with a line, because a `StringIO` takes four bytes a character."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + _SAMPLE_CHARACTERS) + 1 or len(text)
        yield text[start:end]
        start = end


def _sample(start: str, path: Path, separator: str) -> list[Row]:
    """Parsed leniently: a bad quote is to be reported, not to make another separator win."""
    rows: list[Row] = []
    with suppress(InputError):
        rows.extend(islice(_parse(start, path, separator, False, lax=True), SAMPLE_ROWS))
    return rows


def _fit(sample: list[Row], names: Collection[str], separator: str) -> tuple[float, ...]:
    """How much like a table the sample looks when split this way; greater is better."""
    if not sample:
        return ()
    titles = find_header(sample, names)
    header, *body = (cells for _, cells in sample[titles:])
    regular = sum(extent(cells) <= len(header) <= len(cells) for cells in body)
    # Chinese prose is full of its own comma, which separates only beside a known column name.
    # And one stray mark far down does not make titles of all the rows above it.
    splits = len(header) > 1 and separator != "，" and titles <= 3 * len(body)
    is_named = count_named(header, names) > 0
    return is_named, splits, len(header) == 1, (1 + regular) / len(sample)


def _is_spaced(sample: list[Row], names: Collection[str]) -> bool:
    """Whether the file was typed with a space after each separator, as its header shows."""
    header = sample[find_header(sample, names)][1] if sample else []
    return len(header) > 1 and all(cell.startswith(" ") for cell in header[1:])
