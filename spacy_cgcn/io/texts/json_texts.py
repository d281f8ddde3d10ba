"""Texts in JSON lines and JSON arrays."""

import json
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ...errors import InputError
from ..decoding import read_text
from .lines import MAX_LINE_BYTES, file_lines
from .text import Layout, Text

# pandas writes a missing value as NaN, and hand-made files hold raw tabs.
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
_VALUE_START = re.compile(r"\S")


def json_texts(path: Path, layout: Layout) -> Iterator[Text]:
    fields = None
    for source, value in _records(path):
        if isinstance(value, str) and not layout.keep:
            yield Text(value, source)
        elif isinstance(value, dict):
            if list(value) != fields:
                fields = list(value)
                field, *keep = layout.choose(fields, source)
            kept = {name: value[name] for name in keep}
            yield Text(_as_text(value[field], field, source), source, kept)
        else:
            raise InputError('not a record; write it like {"text": "..."}', source)


def _as_text(value: Any, field: str, source: str) -> str:
    if isinstance(value, list | dict):
        raise InputError(f"{field!r} does not hold a string; choose another with --column", source)
    return "" if value is None else str(value)


def _records(path: Path) -> Iterator[tuple[str, Any]]:
    index = 0
    for line, value in _streamed(path) if _has_a_record_per_line(path) else _whole(path):
        if isinstance(value, list):
            yield from ((f"{path}[{at}]", item) for at, item in enumerate(value, index))
            index += len(value)
        else:
            yield f"{path}:{line}", value


def _has_a_record_per_line(path: Path) -> bool:
    """By content, since .json and .jsonl are each used for both."""
    with path.open("rb") as file:
        lines = iter(lambda: file.readline(MAX_LINE_BYTES).removeprefix(BOM_UTF8), b"")
        first = next(filter(bytes.strip, lines), b"").strip()
    try:
        return not first.startswith(b"[") and _DECODER.decode(first.decode()) is not None
    except (ValueError, RecursionError):
        return False


def _streamed(path: Path) -> Iterator[tuple[int, Any]]:
    for number, line in file_lines(path):
        if line.strip():
            with _reporting(path, number, number - 1):
                value = _DECODER.decode(line)
            yield number, value


def _whole(path: Path) -> Iterator[tuple[int, Any]]:
    """One value over many lines, or several in a row, as `jq` prints them."""
    content = read_text(path)
    line, counted, end = 1, 0, 0
    while start := _VALUE_START.search(content, end):
        line += content.count("\n", counted, start.start())
        counted = start.start()
        with _reporting(path, line, 0):
            value, end = _DECODER.raw_decode(content, counted)
        yield line, value


@contextmanager
def _reporting(path: Path, line: int, lines_before: int) -> Iterator[None]:
    try:
        yield
    except json.JSONDecodeError as error:
        message = f"not valid JSON ({error.msg}: column {error.colno}); mend or remove it"
        raise InputError(message, path, lines_before + error.lineno) from None
    except (RecursionError, ValueError):
        message = "JSON nested hundreds deep, or a number of thousands of digits; simplify it"
        raise InputError(message, path, line) from None
