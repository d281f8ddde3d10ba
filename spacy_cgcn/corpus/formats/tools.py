"""The entities in one record of each tool. None stands for a text that is to be left out."""

from typing import Any

from ..reader_state import Fault, Reading, quote
from .offsets import Mark
from .record_fields import ENTITY_KEYS, Record, first_of, lowered, to_label, to_mark, to_offset

_NOT_ANNOTATED = "texts that nobody has annotated left out"


def listed_marks(record: Record, line: int, reading: Reading) -> list[Mark] | None:
    lists = [value for key in ENTITY_KEYS if isinstance(value := record.get(key), list)]
    if not lists:
        if (value := first_of(record, ENTITY_KEYS)) is not None:
            raise Fault(f"{quote(value)} is not a list of entities", line)
        reading.note(_NOT_ANNOTATED, line)
        return None
    # Beside the entities, "label" may hold the categories of the whole text.
    items = [item for items in lists for item in items if len(lists) == 1 or type(item) is not str]
    if record.get("relations"):
        reading.note("texts whose relations are not used", line)
    return [to_mark(item, line) for item in items]


def prodigy_marks(record: Record, line: int, reading: Reading) -> list[Mark] | None:
    if str(record["answer"]).lower() != "accept":
        reading.note("rejected or ignored answers left out", line)
        return None
    marks = []
    for span in _list(record.get("spans"), line):
        mark = to_mark(span, line)
        if isinstance(span, dict) and span.get("answer", "accept") != "accept":
            reading.note("rejected or ignored spans left out", line)
        else:
            marks.append(mark)
    return marks


def cluener_marks(record: Record, line: int, reading: Reading) -> list[Mark]:
    """{label: {text: [[start, end], ...]}}, where the end is the last character."""
    beyond = 0 if reading.options.inclusive_ends else 1
    marks = []
    for label, mentions in record["label"].items():
        if not isinstance(mentions, dict):
            raise Fault(f"{quote(mentions)} does not map texts to their offsets", line)
        for covered, places in mentions.items():
            for place in _list(places, line):
                if not isinstance(place, list) or len(place) != 2:
                    raise Fault(f"{quote(place)} is not a start and an end", line)
                start, end = (to_offset(offset, line) for offset in place)
                marks.append(Mark(start, end + beyond, to_label(label, line), covered))
    return marks


def label_studio_marks(record: Record, line: int, reading: Reading) -> list[Mark] | None:
    if "annotation_id" in record:  # JSON-MIN: the regions stand under the control's own name.
        items = [item for value in record.values() if isinstance(value, list) for item in value]
        return [to_mark(item, line) for item in items if isinstance(item, dict) and "end" in item]
    annotations = _objects(first_of(record, ("annotations", "completions")), line)
    done = [item for item in annotations if not item.get("was_cancelled")]
    done = [item for item in done if item.get("ground_truth")] or done
    if not done:
        reading.note(_NOT_ANNOTATED, line)
        return None
    versions = [_regions(annotation, line, reading) for annotation in done]
    if len({frozenset(mark[:3] for mark in marks) for marks in versions}) > 1:
        problem = f"the task has {len(versions)} annotations that disagree"
        reading.repair(problem, line, done="disagreements settled by the last annotation")
    return versions[-1]


def _regions(annotation: Record, line: int, reading: Reading) -> list[Mark]:
    marks = []
    for result in _objects(annotation.get("result"), line):
        if str(result.get("type", "labels")).lower().endswith("labels"):
            marks.append(to_mark(result.get("value"), line))
        else:
            reading.note("choices, relations and other results that are not used", line)
    return marks


def _list(value: Any, line: int) -> list[Any]:
    if not isinstance(value, list | None):
        raise Fault(f"{quote(value)} is not a list", line)
    return value or []


def _objects(value: Any, line: int) -> list[Record]:
    if not all(isinstance(item, dict) for item in _list(value, line)):
        raise Fault(f"{quote(value)} is not a list of objects", line)
    return [lowered(item) for item in value or []]
