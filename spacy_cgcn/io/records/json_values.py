"""The values of a JSON file: one a line, in an array, or several in a row as `jq` prints them."""

import ast
import json
import re
import warnings
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple

from ..files.content import MAX_TEXT_FILE_BYTES, UNDECODABLE, UNDECODABLE_REASON, too_large
from ..lines import numbered_lines
from ..lost import Lost

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson", ".jl")

# pandas writes a missing value as NaN, and scripts leave raw tabs in strings.
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
_HEAD_CHARACTERS = 1 << 20
_MAX_FAULTS = 200  # Each costs a pass over the text, to find its line.
_STRING = r'"(?:\\.|[^"\\\n])*+"'
_PAIR = rf"{_STRING}\s*,\s*\{{"  # spaCy's ["text", {"entities": ...}]
_RECORD_START = re.compile(rf"""\s*(\[\s*){{0,2}}(\{{\s*["'][^"'\n]*["']\s*:|(?<=[\[\s]){_PAIR})""")
_ARRAY = re.compile(rf"\[(?!\s*{_PAIR})")
_WRAPPED_ARRAY = re.compile(r'"(data|list|items|results?|records|articles|rows)"\s*:\s*\[(?=\s*\{)')
# Comments, and the fence around a language model's answer, are passed over.
_BETWEEN = re.compile(r"(?:[\s,\ufeff]+|(?://|#|```)[^\r\n]*)*+")
_LAST_COMMA = re.compile(rf'({_STRING}|".*)|,(?=\s*[\]}}])')


class Record(NamedTuple):
    value: Any
    source: str  # a.jsonl:7 for a line, a.json[0] for an array's item
    line: int
    is_damaged: bool = False  # Some of its bytes were no characters.


def is_json(start: str) -> bool:
    """Whether a text that starts like this holds JSON records, whatever the file is called."""
    return bool(_RECORD_START.match(start[:100_000]))


def json_values(blocks: Iterable[str], source: str) -> Iterator[Record | Lost]:
    """By content, since .json and .jsonl are each used for both. Only JSON lines are streamed."""
    blocks, head = iter(blocks), ""
    while len(head) < _HEAD_CHARACTERS and (block := next(blocks, "")):
        head += block
    if _has_a_value_per_line(head[:_HEAD_CHARACTERS]):
        return _one_per_line(chain([head], blocks), source)
    pieces, size = [], 0
    for block in chain([head], blocks):
        pieces.append(block)
        if (size := size + len(block)) > MAX_TEXT_FILE_BYTES:
            raise too_large(MAX_TEXT_FILE_BYTES, source)
    return _in_a_row(re.sub(r"\r+\n?", "\n", "".join(pieces)), source)


def _has_a_value_per_line(head: str) -> bool:
    first, *others = re.split(r"[\r\n]+", head[_skip(head, 0) :], maxsplit=4)[:4]
    if _ARRAY.match(first) or first.strip().endswith(("{", "[")):
        return False
    if first.rstrip().endswith(",") and isinstance(_parse_line(first), Exception):
        return False
    # The first line may be the damaged one.
    lines = [first, *(line for line in others if line.startswith("{"))]
    return any(not isinstance(_parse_line(line), Exception) for line in lines)


def _one_per_line(blocks: Iterable[str], source: str) -> Iterator[Record | Lost]:
    for number, line in filter(None, numbered_lines(blocks, source)):
        values, is_damaged = _parse_line(line), UNDECODABLE in line
        if isinstance(values, Exception):
            yield Lost(source, UNDECODABLE_REASON if is_damaged else _explain(values), number)
        else:
            yield from (Record(value, f"{source}:{number}", number, is_damaged) for value in values)


def _parse_line(line: str, *, is_mended: bool = False) -> list[Any] | Exception:
    """A writer that forgot the line break leaves several values on a line."""
    values, position = [], 0
    try:
        while (position := _skip(line, position)) < len(line):
            value, position = _DECODER.raw_decode(line, position)
            values.append(value)
    except (ValueError, RecursionError) as error:
        if not is_mended and (mended := _LAST_COMMA.sub(r"\1", line)) != line:
            return _parse_line(mended, is_mended=True)
        return _printed_dictionary(line.strip().removesuffix(",")) or error
    return values


def _printed_dictionary(line: str) -> list[Any]:
    """What a Python script leaves when it writes `str(record)`."""
    if not line.startswith("{'") or len(line) > _HEAD_CHARACTERS:
        return []
    try:
        with warnings.catch_warnings(action="ignore"):
            return [json.loads(json.dumps(ast.literal_eval(line)))]
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        return []


def _in_a_row(text: str, source: str) -> Iterator[Record | Lost]:
    """Decode value after value, so that a fault or a cut costs one of them."""
    position = counted = index = faults = 0
    line, in_array, is_wrapped = 1, False, False
    while (start := _skip(text, position)) < len(text):
        line, counted = line + text.count("\n", counted, start), start
        if text[start] == "]" if in_array else _ARRAY.match(text, start):
            if is_wrapped:
                return
            position, in_array = start + 1, not in_array
            continue
        try:
            value, position = _DECODER.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            inner = _WRAPPED_ARRAY.search(text, start, getattr(error, "pos", start))
            if inner and not position:
                position, in_array, is_wrapped = inner.end(), True, True
                continue
            faults += 1
            position = _next_value(text, start) if faults < _MAX_FAULTS else -1
            rest = " (nothing after it was read)" if position < 0 else ""
            yield Lost(source, _explain(error) + rest, getattr(error, "lineno", line))
            if position < 0:
                return
        else:
            place = f"{source}[{index}]" if in_array else f"{source}:{line}"
            yield Record(value, place, line, text.find(UNDECODABLE, start, position) >= 0)
        index += in_array
    if in_array:
        yield Lost(source, "the JSON array is cut short; export the file again", line)


def _next_value(text: str, start: int) -> int:
    """Where the value after a faulty one starts: at the same indent, or with the same first key."""
    indent = text[text.rfind("\n", 0, start) + 1 : start]
    if not indent.strip():
        found = text.find(f"\n{indent}{text[start]}", start)
    else:
        opening = re.match(rf"\{{\s*{_STRING}", text[start : start + 200])
        found = text.find(opening[0], start + 1) if opening else -1
    return found


def _skip(text: str, position: int) -> int:
    match = _BETWEEN.match(text, position)
    return match.end() if match else position


def _explain(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"not valid JSON ({error.msg}: column {error.colno}); mend or remove it"
    return "JSON that is nested too deeply, or a number of thousands of digits; simplify it"
