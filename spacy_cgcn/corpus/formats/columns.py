"""A character or a word on each line with its tag, and a blank line between sentences."""

import re
from collections import Counter
from collections.abc import Iterator

from ..reader_state import Fault, Reading, lines_of, quote
from ..sentence import Sentence
from .cells import Columns, is_remark
from .tag_schemes import Token, choose_scheme, decode_tags, parse_tag

_WITH_POSITION = re.compile(r"(.[^0-9]*)[0-9]+")
_TAG_HEADING = re.compile(r"(ner|bio|bmes)?[_ ]?(tags?|labels?|ner)|标签|标注", re.IGNORECASE)
_HEADER_WITHIN_LINES = 10

Row = list[tuple[int, str]]  # A sentence's lines, with their numbers.


def read_columns(text: str, columns: Columns, reading: Reading) -> Iterator[Sentence]:
    # A corpus of millions of lines has only some thousands of different ones; parse those once.
    counts = Counter(lines_of(text))
    cells = {
        line: columns.cells(line)
        for line in counts
        if line.strip().strip(columns.separator) and not is_remark(line)
    }
    whole = {line: row for line, row in cells.items() if len(row) == columns.width}
    tags: Counter[str] = Counter()
    words: Counter[str] = Counter()
    for line, row in whole.items():
        tags[row[columns.tag]] += counts[line]
        words[row[columns.text]] += counts[line]
    scheme, positions = choose_scheme(tags, reading), _has_positions(words)
    reading.layout = f"{_name_form(words, positions)}, {scheme}"
    if columns.other_tag_columns:
        reading.layout += f" (tags from column {columns.tag + 1}; --tag-column picks another)"
    pairs = {
        line: (_word(row[columns.text], positions), row[columns.tag].strip())
        for line, row in whole.items()
    }
    for lines in _group(text, cells, columns, reading):
        with reading.sentence():
            yield decode_tags(_tokens(lines, pairs, columns, reading), scheme, reading)


def _has_positions(words: Counter[str]) -> bool:
    """Weibo's corpus follows each character with its position in the word: 口0, 腔1."""
    numbered = Counter({w: count for w, count in words.items() if _WITH_POSITION.fullmatch(w)})
    return numbered.total() > 0.9 * words.total() and any(w[1:] == "0" for w in numbered)


def _name_form(words: Counter[str], positions: bool) -> str:
    if positions:
        return "character columns with word positions"
    longer = sum(count for word, count in words.items() if len(word) > 1)
    return "word columns" if longer > 0.1 * words.total() else "character columns"


def _word(cell: str, positions: bool) -> str:
    if positions and (match := _WITH_POSITION.fullmatch(cell)):
        return match[1]
    return cell.strip() or cell


def _group(
    text: str, cells: dict[str, list[str]], columns: Columns, reading: Reading
) -> Iterator[Row]:
    row: Row = []
    header, current_id = _header_line(text, columns), ""
    for number, line in enumerate(lines_of(text), 1):
        if number <= header:
            if line.strip():
                reading.note("heading lines passed over", number)
        elif line in cells:
            if columns.sentence_id is not None and len(cells[line]) == columns.width:
                previous_id, current_id = current_id, cells[line][columns.sentence_id] or current_id
                if row and current_id != previous_id:
                    yield row
                    row = []
            row.append((number, line))
        elif row and line.startswith("#"):
            row.append((number, line))  # Inside a sentence this is a fault, not a comment.
        elif row:
            yield row
            row = []
    if row:
        yield row


def _header_line(text: str, columns: Columns) -> int:
    """The number of the line that names the columns, or 0."""
    for number, line in enumerate(lines_of(text[:10_000]), 1):
        cells = columns.cells(line) if line.strip() else []
        tag = cells[columns.tag] if len(cells) == columns.width else ""
        if _TAG_HEADING.fullmatch(tag):
            return number
        if parse_tag(tag) or number == _HEADER_WITHIN_LINES:
            break
    return 0


def _tokens(
    lines: Row, pairs: dict[str, tuple[str, str]], columns: Columns, reading: Reading
) -> list[Token]:
    tokens = []
    for number, line in lines:
        if line not in pairs:
            raise Fault(f"{quote(line)} does not have the file's {columns.width} columns", number)
        word, tag = pairs[line]
        if not word:
            reading.note("tags with no character read as a space", number)
        tokens.append(Token(word or " ", tag, number))
    return tokens
