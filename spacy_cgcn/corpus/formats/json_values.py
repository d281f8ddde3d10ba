"""The records of a JSON or JSON-lines file, each with the line on which it starts."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ..reader_state import Fault, Reading, filled_lines

# A record is an object, or spaCy's pair of a text and an object.
_RECORD_START = re.compile(
    r"""^[ \t]*(\[\s*){0,2}(\{\s*["'][^"'\n]*["']\s*:|"(\\.|[^"\\\n])*"\s*,\s*\{)""",
    re.MULTILINE,
)
_ARRAY_START = re.compile(r"\s*\[(?=\s*[{\[\]])")
_BETWEEN = re.compile(r"[\s,]*")


def is_json(lines: list[str]) -> bool:
    return bool(_RECORD_START.search("\n".join(lines[:6]))) or lines == ["[]"]


def json_values(text: str, reading: Reading) -> Iterator[tuple[int, Any]]:
    if array := _ARRAY_START.match(text):
        return _walk(text, array.end(), reading, in_array=True)
    first_line = text.lstrip().partition("\n")[0].strip()
    if first_line in ("{", "["):
        return _walk(text, 0, reading, in_array=False)
    return _one_a_line(text, reading)


def _one_a_line(text: str, reading: Reading) -> Iterator[tuple[int, Any]]:
    for number, line in filled_lines(text):
        with reading.sentence():
            try:
                value = json.loads(line.strip().removesuffix(","), strict=False)
            except (ValueError, RecursionError) as error:
                raise Fault(_explain(error), number) from None
            yield number, value


def _walk(
    text: str, position: int, reading: Reading, *, in_array: bool
) -> Iterator[tuple[int, Any]]:
    """Decode value after value, because `json.loads` does not tell where each one stood."""
    decoder, line, counted = json.JSONDecoder(strict=False), 1, 0
    while (position := _skip_between(text, position)) < len(text):
        line, counted = line + text.count("\n", counted, position), position
        if in_array and text[position] == "]":
            if text[position + 1 :].strip():
                raise reading.error("more follows the JSON array; keep one array in a file", line)
            return
        try:
            value, position = decoder.raw_decode(text, position)
        except (ValueError, RecursionError) as error:
            message = f"{_explain(error)}; mend it, or export the file again"
            raise reading.error(message, getattr(error, "lineno", line)) from None
        yield line, value
    if in_array:
        raise reading.error("the JSON array is cut short; export the file again", line)


def _skip_between(text: str, position: int) -> int:
    match = _BETWEEN.match(text, position)
    return match.end() if match else position


def _explain(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"not valid JSON ({error.msg}, column {error.colno})"
    return "JSON that is nested too deeply or holds an endless number"
