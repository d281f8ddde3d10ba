"""The names and shapes that annotation tools give to a text and its entities."""

from typing import Any

from ....io.column_names import TEXT_NAMES, key
from ...reader_state import Fault, quote
from ..units import Standoff

Record = dict[str, Any]

NOT_ANNOTATED = "texts that nobody has annotated left out"
TEXT_KEYS = ("text", "data", *TEXT_NAMES)
ENTITY_KEYS = ("entity_list", "spans", "entities", "ents", "label", "labels", "annotations")
_STARTS = ("start", "start_offset", "begin", "start_idx", "start_pos")
_ENDS = ("end", "end_offset", "end_idx", "end_pos")
_LABELS = ("label", "labels", "entity_type", "type", "label_type")
_COVERED = ("text", "entity", "word", "mention")


def lowered(record: Record) -> Record:
    """A tool's own field wins over a column of the user's that differs from it in case."""
    fields = {name.strip().lower(): value for name, value in record.items()}
    return fields | {name: value for name, value in record.items() if name in fields}


def text_of(record: Record) -> str | None:
    texts = {key(name): value for name, value in record.items() if isinstance(value, str)}
    return first_of(texts, TEXT_KEYS)


def as_list(value: Any, line: int) -> list[Any]:
    if not isinstance(value, list | None):
        raise Fault(f"{quote(value)} is not a list", line)
    return value or []


def first_of(record: Record, keys: tuple[str, ...]) -> Any:
    return next((record[name] for name in keys if record.get(name) is not None), None)


def to_standoff(item: Any, line: int) -> Standoff:
    """From [start, end, label], or an object with those fields under any of their usual names."""
    covered = None
    if isinstance(item, dict):
        fields = lowered(item)
        if isinstance(fields.get("entity_index"), dict):
            fields |= lowered(fields["entity_index"])
        values = [first_of(fields, keys) for keys in (_STARTS, _ENDS, _LABELS)]
        covered = first_of(fields, _COVERED)
    elif isinstance(item, list) and len(item) in (3, 4):
        values, covered = item[:3], item[3] if len(item) == 4 else None
    else:
        values = [None]
    if None in values:
        raise Fault(f"{quote(item)} is not an entity with a start, an end and a label", line)
    start, end, label = values
    covered = covered if isinstance(covered, str) else None
    return Standoff(to_offset(start, line), to_offset(end, line), to_label(label, line), covered)


def to_offset(value: Any, line: int) -> int:
    digits = str(value).strip().removesuffix(".0")
    if not digits.isdecimal() or len(digits) > 12:
        raise Fault(f"the offset {quote(value)} is not a whole number from 0 up", line)
    return int(digits)


def to_label(value: Any, line: int) -> str:
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    if isinstance(value, int) and not isinstance(value, bool):
        value = str(value)  # Early doccano exported its labels' numbers.
    if not isinstance(value, str) or not value.strip() or not value.strip().isprintable():
        raise Fault(f"{quote(value)} is not one label", line)
    return value.strip()
