"""Files that hold an article on each row or line: tables and JSON."""

import json
from codecs import BOM_UTF8
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import IO, Any

from ...errors import InputError
from ...io.decoding import decode
from ...io.tables import read_table
from ..article import Article, Skipped
from .fields import FIELD_NAMES, Layout, from_record, key

MAX_FILE_BYTES = 256 << 20

# Scripts leave raw tabs in strings, and pandas writes NaN.
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
_MAX_WRAPPERS = 4


def read_whole(stream: IO[bytes], source: str) -> bytes:
    data = b"".join(_blocks(stream))
    if len(data) > MAX_FILE_BYTES:
        raise InputError("larger than the limit of 256 MiB; split it, or use JSON lines", source)
    return data


def _blocks(stream: IO[bytes]) -> Iterator[bytes]:
    size = 0
    while size <= MAX_FILE_BYTES and (block := stream.read(1 << 20)):
        size += len(block)
        yield block


def table_articles(stream: IO[bytes], source: str, layout: Layout) -> Iterator[Article | Skipped]:
    given = [name for role in FIELD_NAMES if (name := getattr(layout, role))]
    expected = [*given, *chain(*FIELD_NAMES.values())]
    data, line = read_whole(stream, source), None
    table = read_table(Path(source), data=data, sheet=layout.sheet, expected=expected)
    for name in expected:
        table.find([name])  # Refuses two columns of one name.
    if not {*layout.names("title"), *layout.names("body")} & set(map(key, table.columns)):
        names = ", ".join(name[:30] for name in table.columns[:30])
        raise InputError(f"no usual name for the body; give --body one of: {names}", source)
    try:
        for line, cells in table.rows:
            record = dict(zip(table.columns, cells, strict=True))
            yield from_record(record, f"{source}:{line}", layout)
    except InputError as error:
        reason = Skipped.because(source, error).reason
        yield Skipped(source, f"{reason} (the rest of the table was not read)")
        return
    if line is None:
        yield Skipped(source, "no rows under the header")


def json_articles(stream: IO[bytes], source: str, layout: Layout) -> Iterator[Article | Skipped]:
    """By content, since .json and .jsonl are each used for both."""
    head = stream.readline(MAX_FILE_BYTES)
    lines: Iterator[bytes] = chain([head], iter(lambda: stream.readline(MAX_FILE_BYTES), b""))
    if not head.strip().endswith(b"}") or isinstance(_line_value(head), Exception):
        data = head + read_whole(stream, source)
        try:
            value = _DECODER.decode(decode(data, source))
        except (ValueError, RecursionError):
            lines = iter(data.splitlines())
        else:
            yield from _articles(value, source, layout)
            return
    for number, line in enumerate(lines, 1):
        if line.strip(b"[], \t\r\n"):
            yield from _articles(_line_value(line), f"{source}:{number}", layout)


def _line_value(line: bytes) -> Any:
    try:
        # A crawler that is stopped leaves an open array, with a record and a comma on each line.
        return _DECODER.decode(line.removeprefix(BOM_UTF8).decode().strip().rstrip(","))
    except (ValueError, RecursionError) as error:
        return error


def _articles(
    value: Any, source: str, layout: Layout, depth: int = 0
) -> Iterator[Article | Skipped]:
    if isinstance(value, UnicodeDecodeError):
        yield Skipped(source, "not UTF-8; save the file as UTF-8")
    elif isinstance(value, Exception):
        yield Skipped(source, "not valid JSON; mend or remove the line")
    elif isinstance(value, str):
        yield from_record({"body": value}, source, layout)
    elif depth < _MAX_WRAPPERS and (inner := _wrapped(value, layout)):
        for name, item in inner:
            yield from _articles(item, f"{source}[{name}]", layout, depth + 1)
    elif isinstance(value, dict):
        yield from_record(_flat(value), source, layout)
    else:
        yield Skipped(source, 'not a record; write it like {"title": "...", "body": "..."}')


def _wrapped(value: Any, layout: Layout) -> list[tuple[object, Any]]:
    """The records in a list, or in an answer like {"data": {"list": [...]}}."""
    if isinstance(value, list):
        return list(enumerate(value))
    if not isinstance(value, dict):
        return []
    own = {key(name) for name in _flat(value)}
    if own & set(layout.names("body")):
        return []
    lists = [(n, v) for n, v in value.items() if isinstance(v, list) and v and type(v[0]) is dict]
    if own & set(layout.names("title")):
        wanted = {*layout.names("body")}
        return [(name, items) for name, items in lists if wanted & set(map(key, items[0]))]
    return lists or [(name, item) for name, item in value.items() if isinstance(item, dict)]


def _flat(record: dict[str, Any]) -> dict[str, str]:
    """The text fields, with those of one nested record such as "meta" after them."""
    nested = [item for item in record.values() if isinstance(item, dict)]
    fields: dict[str, str] = {}
    for name, value in chain(record.items(), *(d.items() for d in nested if len(nested) < 4)):
        if isinstance(value, list) and all(isinstance(part, str) for part in value):
            fields.setdefault(name, "\n".join(value))
        elif not isinstance(value, list | dict):
            fields.setdefault(name, "" if value is None else str(value))
    return fields
