"""Pre-annotations for doccano and Label Studio, and the texts most worth annotating."""

import heapq
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from ..errors import InputError
from .json_lines import to_json_lines

FORMATS = ("jsonl", "doccano", "label-studio")

Record = dict[str, Any]


def check_choices(
    format: str, uncertain: int | None, target: Path | None, **additions: bool
) -> None:
    if format not in FORMATS:
        raise InputError(f"the format is {format!r}; give one of {', '.join(FORMATS)}")
    if uncertain is not None and uncertain < 1:
        raise InputError(f"--uncertain is {uncertain}; give the number of texts, 1 or more")
    for name, is_wanted in additions.items():
        if is_wanted and format != "jsonl":
            raise InputError(f"--format {format} has no place for {name}; leave out --{name}")
    if format == "label-studio" and target and target.suffix.lower() != ".json":
        raise InputError("Label Studio imports tasks from a .json file; name it so", target)


def least_certain(results: Iterable[bytes], count: int) -> bytes:
    """The least certain first. A text that is repeated is taken once."""
    heap: list[tuple[float, int, str, bytes]] = []
    held: set[str] = set()
    lines = (line for json_lines in results for line in json_lines.splitlines(keepends=True))
    for number, line in enumerate(lines):
        record = json.loads(line)
        if record["text"].strip() and record["text"] not in held:
            held.add(record["text"])
            heapq.heappush(heap, (record["uncertainty"], -number, record["text"], line))
            if len(heap) > count:
                held.remove(heapq.heappop(heap)[2])
    return b"".join(line for *_, line in sorted(heap, reverse=True))


@contextmanager
def writing(stream: IO[bytes], format: str) -> Iterator[Callable[[bytes], object]]:
    """Yield a function that writes our JSON lines in `format`."""
    if format == "jsonl":
        yield stream.write
    elif format == "doccano":
        yield lambda lines: stream.write(to_json_lines(map(_for_doccano, _records(lines))))
    else:
        separator = b""

        def write(lines: bytes) -> None:
            nonlocal separator
            for record in _records(lines):
                stream.write(separator + to_json_lines([_for_label_studio(record)]).rstrip())
                separator = b",\n"

        stream.write(b"[")
        yield write
        stream.write(b"]\n")


def _records(json_lines: bytes) -> Iterator[Record]:
    """Both tools refuse a blank text."""
    return (record for record in map(json.loads, json_lines.splitlines()) if record["text"].strip())


def _for_doccano(record: Record) -> Record:
    """doccano counts UTF-16 units, and keeps other fields as the text's metadata."""
    text, spans = record["text"], []
    done = units = 0
    for entity in sorted(record["ents"], key=lambda entity: entity["start"]):
        units += _utf16_length(text[done : entity["start"]])
        spans.append([units, units + _utf16_length(entity["text"]), entity["label"]])
        done = entity["start"]
    return {"text": text, "label": spans} | _origin(record)


def _for_label_studio(record: Record) -> Record:
    """The names are those of its template for named entities. It counts code points."""
    results = [
        {
            "id": f"e{number}",
            "from_name": "label",
            "to_name": "text",
            "type": "labels",
            "value": {name: entity[name] for name in ("start", "end", "text")}
            | {"labels": [entity["label"]]},
        }
        | ({} if entity["confidence"] is None else {"score": entity["confidence"]})
        for number, entity in enumerate(record["ents"])
    ]
    return {
        "data": {"text": record["text"]} | _origin(record),
        "predictions": [{"model_version": "cgcn", "result": results}],
    }


def _origin(record: Record) -> Record:
    return {name: record[name] for name in ("source", "meta") if name in record}


def _utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
