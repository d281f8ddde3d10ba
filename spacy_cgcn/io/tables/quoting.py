"""Parsing CSV so that a stray quote or a cut-off end costs at most its own row."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

from ...errors import InputError
from ..files.content import MAX_TEXT_FILE_BYTES, UNDECODABLE, UNDECODABLE_REASON
from ..lost import Lost
from .header import Row, extent

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_STARTS_LIKE_DATA = re.compile(r"""\s*["']?(\d|https?://)""")
_DOUBLED = '(?:[^"]|"")*+'
# Scripts that put quotes around a cell often leave those inside it as they are.
_UNDOUBLED = (".*?", ".*")
_MAX_REREADINGS = 20
_CUT = "the file is cut off in this row; copy it again"


@dataclass(frozen=True)
class Dialect:
    separator: str
    spaced: bool = False  # A space follows each separator.
    width: int = 0  # The number of cells in a row; 0 while that is unknown.

    def split(self, text: str, inside: str = _DOUBLED) -> list[str]:
        """Cells in which a quote is text unless it encloses the whole cell, which is `inside`."""
        mark = re.escape(self.separator)
        space = " *" if self.spaced else ""
        cell = re.compile(f'{space}(?:"({inside})"|([^{mark}]*)){mark}', re.DOTALL)
        found = cell.findall(text.rstrip("\r\n") + self.separator)
        return [quoted.replace('""', '"') or plain for quoted, plain in found]

    def fits(self, cells: list[str]) -> bool:
        return not self.width or extent(cells) <= self.width <= len(cells)


class _Lines:
    """Lines for the csv module, of which those that it took for a bad row can be put back."""

    def __init__(self, text: str) -> None:
        self._lines = (match[0] for match in _LINE.finditer(text))
        self.ahead: deque[str] = deque()
        self.taken: list[str] = []

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        self.taken.append(self.ahead.popleft() if self.ahead else next(self._lines))
        return self.taken[-1]

    def keep(self, count: int) -> None:
        self.ahead.extendleft(reversed(self.taken[count:]))
        del self.taken[count:]


def parse_rows(text: str, dialect: Dialect, source: str) -> Iterator[Row | Lost]:
    """The filled rows, each with the line on which it starts."""
    # The module's default of 128K characters a cell is less than a long article.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_TEXT_FILE_BYTES))
    lines, line, reread, full_rows = _Lines(text), 1, 0, 0
    options = {"delimiter": dialect.separator, "skipinitialspace": dialect.spaced}
    reader = csv.reader(lines, strict=True, **options)  # type: ignore[arg-type]
    is_damaged, has_long_cells, is_ragged = UNDECODABLE in text, False, False
    while True:
        line += len(lines.taken)
        lines.taken.clear()
        cells: list[str] | str  # or why there are none
        try:
            cells = next(reader)
            if len(lines.taken) > 2 and _are_rows(lines.taken, dialect):
                raise csv.Error
            has_long_cells = has_long_cells or len(lines.taken) > 1
        except StopIteration:
            return
        except csv.Error:
            reread += sum(map(len, lines.taken))
            if dialect.width and reread > _MAX_REREADINGS * len(text) + 100_000:
                problem = 'too many quotes are not closed; write a quote inside a cell as ""'
                raise InputError(problem, source, line) from None
            cells = _reread(lines, dialect, has_long_cells)
        if is_damaged and any(UNDECODABLE in taken for taken in lines.taken):
            yield Lost(source, UNDECODABLE_REASON, line)
        elif isinstance(cells, str):
            yield Lost(source, cells, line)
        elif any(map(str.strip, cells)):
            is_short = len(cells) < dialect.width
            # A program writes every cell and ends every line; a person may do neither.
            is_regular = full_rows > 3 and not is_ragged
            if is_short and len(cells) > 1 and is_regular and _is_unended(lines.taken[-1]):
                yield Lost(source, _CUT, line)
            else:
                yield line, cells
            is_ragged = is_ragged or (is_short and full_rows > 0)
            full_rows += not is_short


def _is_unended(line: str) -> bool:
    return not line.endswith(("\n", "\r"))


def _are_rows(lines: list[str], dialect: Dialect) -> bool:
    """Whether two stray quotes have made one cell of what are plainly rows."""
    if dialect.width < 2 or any(
        line.count(dialect.separator) < dialect.width - 1 for line in lines
    ):
        return False
    columns = zip(*map(dialect.split, lines), strict=False)
    return any(all(map(_STARTS_LIKE_DATA.match, column)) for column in columns)


def _reread(lines: _Lines, dialect: Dialect, has_long_cells: bool) -> list[str] | str:
    """The cells of a row with a stray quote. It ends before the next line that is a whole row."""
    lines.keep(1)
    may_go_on = dialect.width and (has_long_cells or lines.taken[0].count('"') % 2)
    is_last = False
    while may_go_on and not (is_last := (following := next(lines, None)) is None):
        if len(dialect.split(following or "")) >= dialect.width:
            lines.keep(len(lines.taken) - 1)
            break
    while not lines.taken[-1].strip():
        lines.keep(len(lines.taken) - 1)
    text, is_one_line = "".join(lines.taken), len(lines.taken) == 1
    if is_last and text.count('"') % 2 and (has_long_cells or _is_unended(text)):
        return _CUT
    for inside in (_DOUBLED, *_UNDOUBLED):
        cells = dialect.split(text, inside)
        is_open = any(cell.startswith('"') and "\n" in cell for cell in cells)
        if dialect.fits(cells) and not is_open:
            return cells
    if is_one_line and len(cells := dialect.split(text)) < dialect.width:
        return cells
    where = "" if is_one_line else f" within {len(lines.taken):,} lines"
    return f'a quoted cell is not closed properly{where}; close it, and write a quote inside as ""'
