"""Finding the columns of a tagged file: the separator, and which column holds what."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from itertools import groupby

from ..reader_state import Reading
from .tag_schemes import mostly_tags, parse_tag

_SEPARATORS = ("\t", ",", ";", "|", None)  # None is any run of whitespace.


@dataclass(frozen=True)
class Columns:
    separator: str | None
    width: int
    text: int = 0
    tag: int = 1
    sentence_id: int | None = None
    other_tag_columns: bool = False

    def cells(self, line: str) -> list[str]:
        """The line's cells; their number differs from `width` only if the line is faulty."""
        cells = _split(line, self.separator)
        if len(cells) == self.width:
            return cells
        if self.separator not in (None, "\t"):
            # A comma as the character, written without quotes.
            is_character = len(cells) == self.width + 1 and cells[:2] == ["", ""]
            return [line[0], *cells[2:]] if is_character else cells
        words = line.split()
        if len(words) == self.width - 1 and self.text == 0 and parse_tag(words[self.tag - 1]):
            if line[0].isspace():
                return [line[0].replace("\t", ""), *words]
            if words == ["O"]:  # An editor stripped the space that was the character.
                return ["", *words]
        return words


def find_columns(lines: list[str], reading: Reading) -> Columns | None:
    """The columns that most of `lines` have, or None if there are none with tags."""
    lines = [line for line in lines if not is_remark(line)] or lines
    for separator in _SEPARATORS:
        # In ", O" the comma is the character, and no evidence of a separator.
        usable = [line for line in lines if not line.startswith(f"{separator} ")]
        rows = [cells for line in usable if len(cells := _split(line, separator)) > 1]
        if 2 * len(rows) < len(lines) or not rows:
            continue
        width = Counter(map(len, rows)).most_common(1)[0][0]
        rows = [row for row in rows if len(row) == width]
        table = list(zip(*rows, strict=True))
        if 2 * len(rows) >= len(lines) and (found := _assign(table, separator, reading)):
            return found
    return None


def is_remark(line: str) -> bool:
    """A document marker or a comment, as opposed to the character # with its tag."""
    if line.startswith("#"):
        return not any(map(parse_tag, line.replace(",", " ").replace(";", " ").split()[1:]))
    return line.lstrip(' "').startswith("-DOCSTART-")


def _assign(
    table: list[tuple[str, ...]], separator: str | None, reading: Reading
) -> Columns | None:
    tagged = [i for i, column in enumerate(table) if mostly_tags(column)]
    with_entities = [i for i in tagged if any(len(c) > 2 and parse_tag(c) for c in table[i])]
    with_outside = [i for i in tagged if {"O", "o", "?"} & set(table[i])]
    if chosen := reading.options.tag_column:
        if chosen > len(table):
            return None
        tag = chosen - 1
    elif with_entities or with_outside:  # Zeros and dashes alone are some other table.
        tag = (with_entities or with_outside)[-1]
    else:
        return None
    others = [i for i in range(len(table)) if i != tag and i not in with_entities]
    if not others:
        return None
    # Row numbers may come before the text; a header may be Chinese when its column is not.
    chinese = [i for i in others if not all(cell.isascii() for cell in table[i][1:] or table[i])]
    text = (chinese or others)[0]
    ids = [i for i in others if i != text and re.match("(?i)sent|句子", table[i][0])]
    ids += [i for i in reversed(others) if i < text and _numbers_sentences(table[i])]
    ambiguous = len(with_entities) > 1 and not chosen
    return Columns(separator, len(table), text, tag, ids[0] if ids else None, ambiguous)


def _numbers_sentences(column: tuple[str, ...]) -> bool:
    """Whether the column has numbers that each stand on one run of several rows."""
    runs = [cell for cell, _ in groupby(filter(None, column))]
    has_digits = any(char.isdigit() for cell in runs for char in cell)
    return has_digits and len(runs) == len(set(runs)) and 2 * len(runs) <= len(column) + 1


def _split(line: str, separator: str | None) -> list[str]:
    if separator is None:
        return line.split()
    cells = line.rstrip(separator + " ").split(separator)
    # A lone quotation mark is a character; anything else in quotes came from a spreadsheet.
    if any(len(cell) > 1 and '"' in (cell[0], cell[-1]) for cell in cells) or (
        line.startswith(f'"{separator}"')
    ):
        try:
            cells = next(csv.reader([line.rstrip(separator)], delimiter=separator, strict=True))
        except csv.Error:
            return cells
    return [cell if _is_space_with_position(cell) else cell.strip() or cell[:1] for cell in cells]


def _is_space_with_position(cell: str) -> bool:
    return cell[:1].isspace() and cell[1:].isdigit()
