"""Finding the records in JSON values, which may be wrapped as in {"data": {"list": [...]}}."""

from collections.abc import Collection, Iterable, Iterator
from itertools import chain
from typing import Any

from ..column_names import PART_NAMES, SUMMARY_NAMES, TEXT_NAMES, TITLE_NAMES, key
from ..files.content import UNDECODABLE, UNDECODABLE_REASON
from ..lost import Lost
from .json_values import Record, json_values

_MAX_WRAPPERS = 4
_MAX_NESTED = 3
_LONGER_THAN_A_STATUS = 40
# A list of articles may have a title or a description of its own.
_HEADINGS = frozenset((*TITLE_NAMES, *SUMMARY_NAMES, *PART_NAMES))
_BODIES = frozenset(TEXT_NAMES) - _HEADINGS

_Inner = list[tuple[object, Any]]


def json_records(
    blocks: Iterable[str], source: str, *, names: Iterable[str] = (), keys: Collection[str] = ()
) -> Iterator[Record | Lost]:
    """The records of a file, given its text in blocks.

    An object is a record, not a wrapper, if it has text under a usual name or one of `names`,
    or anything at all under one of `keys`.
    """
    bodies, marking = _BODIES | set(map(key, names)), frozenset(map(key, keys))
    for found in json_values(blocks, source):
        if isinstance(found, Lost):
            yield found
            continue
        for record in _unwrap(found, bodies, marking, 0):
            if found.is_damaged and ascii(UNDECODABLE)[1:-1] in ascii(record.value):
                yield Lost(source, UNDECODABLE_REASON, record.line)
            else:
                yield record


def flatten(record: dict[str, Any]) -> dict[str, Any]:
    """A record's plain fields, then those of a nested one such as "meta". Paragraphs are joined."""
    nested = [item for item in record.values() if isinstance(item, dict)]
    nested = nested if len(nested) <= _MAX_NESTED else []
    fields: dict[str, Any] = {}
    for name, value in chain(record.items(), *(inner.items() for inner in nested)):
        if isinstance(value, list) and all(isinstance(part, str) for part in value):
            fields.setdefault(name, "\n".join(value))
        elif not isinstance(value, list | dict):
            fields.setdefault(name, value)
    return fields


def _unwrap(
    found: Record, bodies: frozenset[str], keys: frozenset[str], depth: int
) -> Iterator[Record]:
    value, source, line, _ = found
    if isinstance(value, list) and list(map(type, value)) == [str, dict]:
        yield Record({**value[1], "text": value[0]}, source, line)  # spaCy's training pair
    elif depth < _MAX_WRAPPERS and (inner := _inner(value, bodies, keys)) is not None:
        for name, item in inner:
            yield from _unwrap(Record(item, f"{source}[{name}]", line), bodies, keys, depth + 1)
    else:
        yield found


def _inner(value: Any, bodies: frozenset[str], keys: frozenset[str]) -> _Inner | None:
    """What a wrapper holds, or None for a record."""
    if isinstance(value, list):
        return list(enumerate(value))
    if not isinstance(value, dict):
        return None
    if any(key(name) in bodies and isinstance(item, str) for name, item in value.items()):
        return None
    if rows := _data_frame(value):
        return rows
    if not keys.isdisjoint(map(key, value)):
        return None
    objects: _Inner = [(name, item) for name, item in value.items() if isinstance(item, dict)]
    own = set(map(key, flatten(value)))
    if own & bodies:
        # Records may be kept under their ids.
        with_text = [item for _, item in objects if not bodies.isdisjoint(map(key, item))]
        return objects if len(with_text) == len(value) > 1 else None
    lists: _Inner = [
        (name, items)
        for name, items in chain(value.items(), *(item.items() for _, item in objects))
        if isinstance(items, list) and items and isinstance(items[0], dict)
    ]
    known = bodies | _HEADINGS | keys
    if len(objects) == len(value) > 1 and all(known & set(map(key, o)) for _, o in objects):
        return objects
    if own & _HEADINGS or any(map(_is_prose, value.values())):
        return [(n, items) for n, items in lists if bodies & set(map(key, items[0]))] or None
    named = [(name, items) for name, items in lists if known & set(map(key, items[0]))]
    return named or lists or objects or None


def _is_prose(value: Any) -> bool:
    return isinstance(value, str) and "://" not in value and len(value) > _LONGER_THAN_A_STATUS


def _data_frame(value: dict[str, Any]) -> _Inner:
    """The rows of pandas' `to_json`, in its default form or with `orient="split"`."""
    names, rows = value.get("columns"), value.get("data")
    if (
        isinstance(names, list)
        and isinstance(rows, list)
        and all(isinstance(row, list) and len(row) == len(names) for row in rows)
    ):
        return [(n, dict(zip(map(str, names), row, strict=True))) for n, row in enumerate(rows)]
    columns = list(value.values())
    if columns and all(isinstance(c, dict) and c.keys() == columns[0].keys() for c in columns):
        cells = (cell for column in columns for cell in column.values())
        # {"data": {"1": {...}}} holds records under their ids.
        if all(map(str.isdecimal, columns[0])) and not all(isinstance(c, dict) for c in cells):
            return [(n, {name: column[n] for name, column in value.items()}) for n in columns[0]]
    return []
