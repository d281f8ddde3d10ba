"""Naming the columns of a table of texts that has no header, from what they hold."""

import re
from collections.abc import Sequence
from statistics import median

_URL = re.compile(r"""\s*["']?https?://\S+\s*""")
_DAY = r"(19|20)\d\d[-/.年]\d\d?[-/.月]\d\d?|\d\d?[-/.]\d\d?[-/.](19|20)\d\d"
_DATE = re.compile(rf"""\s*["']?({_DAY})[\d\s:：日时分秒TZ+."'-]*""")
_HAN = re.compile("[\u3400-\u9fff]")
_SHORTEST_TEXT = 6
_LONGER_THAN_A_HEADING = 10
LONGEST_TITLE = 80


def infer_columns(rows: Sequence[list[str]]) -> list[str] | None:
    """Names such as url, title, date, text and 2, or None if the first row may be a header."""
    width = int(median(map(len, rows)))
    whole = [row for row in rows if len(row) == width]
    if not whole:
        return None
    columns = list(zip(*whole, strict=True))
    names = [str(number) for number in range(1, width + 1)]
    for name, pattern in (("url", _URL), ("date", _DATE)):
        if found := [at for at, cells in enumerate(columns) if _mostly(pattern, cells)]:
            names[found[0]] = name
    lengths = {
        at: median(map(len, cells))
        for at, cells in enumerate(columns)
        if names[at].isdigit() and 2 * sum(bool(_HAN.search(c)) for c in cells) > len(cells)
    }
    texts = sorted(
        (at for at in lengths if lengths[at] >= _SHORTEST_TEXT), key=lambda at: -lengths[at]
    )
    if not texts or not _is_data(rows[0], lengths[texts[0]]):
        return None
    longest = columns[texts[0]]
    is_title = sum(len(cell) > LONGEST_TITLE or "。" in cell for cell in longest) * 5 < len(longest)
    names[texts[0]] = "title" if is_title else "text"
    if not is_title and texts[1:]:
        names[texts[1]] = "title"
    return names


def has_fields(cells: list[str]) -> bool:
    """Whether a cell is an address or a date, which no header and no piece of prose is."""
    return any(_URL.fullmatch(cell) or _DATE.fullmatch(cell) for cell in cells)


def _mostly(pattern: re.Pattern[str], cells: Sequence[str]) -> bool:
    return 2 * sum(bool(pattern.fullmatch(cell)) for cell in cells) > len(cells)


def _is_data(cells: list[str], usual_length: float) -> bool:
    if has_fields(cells):
        return True
    text = max(cells, key=lambda cell: len(_HAN.findall(cell)))
    return "。" in text or len(text) >= min(max(_LONGER_THAN_A_HEADING, usual_length / 4), 40)


def rejoin(cells: list[str], columns: list[str]) -> list[str]:
    """Mend a row with a doubled separator, or with one in its text if the other cells show it."""
    if len(filled := list(filter(str.strip, cells))) == len(columns):
        return filled
    free = [at for at, name in enumerate(columns) if name not in ("url", "date")]
    if len(free) != 1 or len(cells) <= len(columns):
        return cells
    start, end = free[0], free[0] + len(cells) - len(columns) + 1
    mended = [*cells[:start], " ".join(cells[start:end]), *cells[end:]]
    others = mended[:start] + mended[start + 1 :]
    return mended if all(_URL.fullmatch(c) or _DATE.fullmatch(c) for c in others) else cells
