"""Labelled data that has been through a spreadsheet: a workbook, or Label Studio's CSV."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from ...io.lost import Lost
from ...io.tables import read_table
from ...io.tables.workbook import workbook_rows
from ..reader_state import Fault, Reading
from ..sentence import Sentence
from .records.reading import read_objects

_ANNOTATION_ID = re.compile(r'(^|[,;\t])"?annotation_id"?([,;\t]|$)')


def workbook_text(data: bytes, reading: Reading) -> str:
    """The sheet as tab-separated lines. An empty row stays, since it ends a sentence."""
    lines: list[str] = []
    for number, cells in workbook_rows(data, reading.path, reading.options.sheet):
        lines += [""] * (number - 1 - len(lines))
        lines.append("\t".join(re.sub(r"[\t\r\n]", " ", cell) for cell in cells))
    return "\n".join(lines)


def is_label_studio_table(lines: list[str]) -> bool:
    return bool(_ANNOTATION_ID.search(lines[0]))


def read_label_studio_table(text: str, reading: Reading) -> Iterator[Sentence]:
    """The rows are the records of JSON-MIN, with the regions as JSON in a cell."""

    def fault(lost: Lost) -> None:
        with reading.sentence():
            raise Fault(lost.reason.partition("; ")[0], lost.line or 1)

    table = read_table(reading.path, data=text.encode(), expected=["annotation_id"], on_lost=fault)
    records: list[tuple[int, object]] = []
    for line, cells in table.rows:
        with reading.sentence():
            values = [_value(cell, line) for cell in cells]
            records.append((line, dict(zip(table.columns, values, strict=True))))
    yield from read_objects(records, reading)
    reading.layout = "Label Studio CSV"


def _value(cell: str, line: int) -> object:
    if not cell.startswith('[{"'):
        return cell
    with suppress(ValueError, RecursionError):
        return json.loads(cell)
    raise Fault("the regions are not valid JSON", line)
