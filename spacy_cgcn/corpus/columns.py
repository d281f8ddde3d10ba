"""A character or a word on each line with its tag, and a blank line between sentences."""

import re
from collections.abc import Iterator

from .reading import Reading
from .sentence import Sentence
from .tags import Token, read_tagged

_WITH_POSITION = re.compile(r"(.[^0-9]*)[0-9]+", re.DOTALL)


def read_columns(lines: list[str], reading: Reading) -> Iterator[Sentence]:
    rows: list[list[Token]] = [[]]
    for number, line in enumerate(lines, 1):
        if cells := line.split():
            rows[-1].append(Token(cells[0], cells[-1], number))
        elif rows[-1]:
            rows.append([])
    rows = [row for row in rows if row]
    if all(_WITH_POSITION.fullmatch(token.text) for row in rows for token in row):
        rows = [[t._replace(text=_WITH_POSITION.sub(r"\1", t.text)) for t in row] for row in rows]
    return read_tagged(rows, "character columns", reading)
