"""Rows of a CSV or TSV file, whichever separator it was saved with."""

import re
from collections.abc import Collection, Iterator
from itertools import islice

from ..lost import Lost
from .header import SAMPLE_ROWS, Row, count_named, extent, find_header
from .quoting import Dialect, parse_rows

_SEPARATORS = "\t,;|，"
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_SAMPLE_CHARACTERS = 1 << 20


def delimited_rows(text: str, source: str, names: Collection[str]) -> Iterator[Row | Lost]:
    """The filled rows. `names` are the keys of column names, which help to tell the separator."""
    declared = _DECLARATION.match(text)
    if declared:
        text = text[declared.end() :]
    start = text[:_SAMPLE_CHARACTERS]
    samples = {mark: _sample(start, mark) for mark in (declared[1] if declared else _SEPARATORS)}
    separator = max(samples, key=lambda mark: _fit(samples[mark], names, mark))
    sample = samples[separator]
    header = sample[find_header(sample, names)][1] if sample else []
    # A file that was typed with a space after each separator shows that in its header.
    spaced = len(header) > 1 and all(cell.startswith(" ") for cell in header[1:])
    return parse_rows(text, Dialect(separator, spaced, max(len(header), 1)), source)


def _sample(start: str, separator: str) -> list[Row]:
    rows = islice(parse_rows(start, Dialect(separator), ""), SAMPLE_ROWS)
    return [row for row in rows if not isinstance(row, Lost)]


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
