"""Telling the header row from the titles and notes above it."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from ..column_names import key

Row = tuple[int, list[str]]  # line number, cells

SAMPLE_ROWS = 200
_MAX_TITLE_ROWS = 30
_NOTE = re.compile(r"[:：]|\d{4}[-/.年]")
_NUMBER = re.compile(r"[-+]?\d[\d.,]*")


def extent(cells: list[str]) -> int:
    """The number of cells up to the last filled one."""
    end = len(cells)
    while end and not cells[end - 1].strip():
        end -= 1
    return end


def count_named(cells: list[str], names: Collection[str]) -> int:
    return sum(key(cell) in names for cell in cells if len(cell) < 200)


def find_header(sample: Sequence[Row], names: Collection[str]) -> int:
    """The header's index among a table's first filled rows. `names` are keys of column names."""
    top = [cells for _, cells in sample[:_MAX_TITLE_ROWS]]
    by_shape = _first_below_titles(sample)
    named = [index for index, cells in enumerate(top) if count_named(cells, names)]
    is_settled = by_shape in named and not _is_note(top[by_shape])
    candidates = [
        index
        for index in named
        if index <= by_shape or (not is_settled and _could_head(sample, index))
    ]
    return max(
        candidates,
        key=lambda index: (count_named(top[index], names), _filled(top[index])),
        default=by_shape,
    )


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _is_note(cells: list[str]) -> bool:
    """A label and its value, such as the date of the export."""
    return _filled(cells) <= 2 and any(_NOTE.search(cell) for cell in cells)


def _could_head(sample: Sequence[Row], index: int) -> bool:
    """Whether a known name further down is a heading, and not a value that equals one."""
    line, cells = sample[index]
    if any(_NUMBER.fullmatch(cell.strip()) for cell in cells):
        return False
    set_apart = line > sample[index - 1][0] + 1
    # A lone cell just above is a title even over a single column.
    widest = max(_filled(cells) - 1, 2 if set_apart else 1 if index == 1 else 0)
    return all(_filled(row) <= widest or _is_note(row) for _, row in sample[:index])


def _first_below_titles(sample: Sequence[Row]) -> int:
    extents = Counter(extent(cells) for _, cells in sample)
    usual = max(extents, key=lambda width: (extents[width] * min(width, 3), width))
    for index, (line, cells) in enumerate(sample[:-1][:_MAX_TITLE_ROWS]):
        set_apart = sample[index + 1][0] > line + 1
        if not _is_title(cells, usual, set_apart):
            return index
    last = len(sample) - 1
    return last if last < _MAX_TITLE_ROWS else 0


def _is_title(cells: list[str], usual_extent: int, set_apart: bool) -> bool:
    first = cells[0].strip()
    if usual_extent > 1 and extent(cells) <= 2 and first.endswith((":", "：")):
        return True
    narrow = extent(cells) < usual_extent
    return narrow and (set_apart or first.startswith("#") or 2 * _filled(cells) <= usual_extent)
