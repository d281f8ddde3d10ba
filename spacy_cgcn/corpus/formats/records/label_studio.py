"""Label Studio's JSON, with a task in each record, and JSON-MIN, with an annotation in each."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from ...reader_state import Fault, Reading, quote
from ..units import Standoff
from .shapes import NOT_ANNOTATED, Record, as_list, first_of, lowered, text_of, to_standoff

_OWN_FIELDS = {"id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time"}


def is_task(record: Record) -> bool:
    if isinstance(record.get("data"), dict) or "annotation_id" in record:
        return True
    return any("labels" in region for region in _flat_regions(record))


def text_field(records: Iterable[Record]) -> str | None:
    """The field in which the labelled regions are found. A project names its fields freely."""
    votes: Counter[str] = Counter()
    for record in records:
        quotes = [q for region in _all_regions(record) if isinstance(q := region.get("text"), str)]
        strings = _strings(record)
        fields = [name for name in strings if quotes and all(q in strings[name] for q in quotes)]
        # A title may have the same names as its text, but hardly at the same offsets.
        for name in fields:
            votes[name] += 1 + sum(_is_at(strings[name], r) for r in _all_regions(record))
    return max(
        votes, key=lambda name: (votes[name], text_of({name: name}) is not None), default=None
    )


def text(record: Record, field: str | None) -> str | None:
    strings = _strings(record)
    if field in strings:
        return strings[field]
    return next(iter(strings.values())) if len(strings) == 1 else text_of(strings)


def entities(record: Record, line: int, reading: Reading) -> list[Standoff] | None:
    if not isinstance(record.get("data"), dict):
        if record.get("annotation_id", 0) in (None, "") or _is_cancelled(record):
            reading.note(NOT_ANNOTATED, line)
            return None
        return [to_standoff(region, line) for region in _flat_regions(record)]
    annotations = _objects(first_of(record, ("annotations", "completions")), line)
    done = [item for item in annotations if not _is_cancelled(item)]
    done = [item for item in done if item.get("ground_truth")] or done
    if not done:
        reading.note(NOT_ANNOTATED, line)
        return None
    versions = [_results(annotation, line, reading) for annotation in done]
    if len({frozenset(entity[:3] for entity in version) for version in versions}) > 1:
        problem = f"the task has {len(versions)} annotations that disagree"
        reading.repair(problem, line, done="disagreements settled by the last annotation")
    return versions[-1]


def _is_cancelled(annotation: Record) -> bool:
    return annotation.get("was_cancelled") is True or annotation.get("skipped") is True


def _strings(record: Record) -> dict[str, str]:
    data = record["data"] if isinstance(record.get("data"), dict) else record
    return {
        n: value for n, value in data.items() if isinstance(value, str) and n not in _OWN_FIELDS
    }


def _is_at(text: str, region: Record) -> bool:
    start, covered = region.get("start"), region.get("text")
    return isinstance(start, int) and isinstance(covered, str) and text.startswith(covered, start)


def _dictionaries(value: Any) -> list[Record]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _flat_regions(record: Record) -> list[Record]:
    """JSON-MIN puts regions under the name of their control, beside the imported fields."""
    items = [item for value in record.values() for item in _dictionaries(value)]
    return [item for item in items if "end" in item and any(n.endswith("labels") for n in item)]


def _all_regions(record: Record) -> Iterator[Record]:
    yield from _flat_regions(record)
    for annotation in _dictionaries(first_of(record, ("annotations", "completions"))):
        results = _dictionaries(annotation.get("result"))
        yield from (r for r in _dictionaries([r.get("value") for r in results]) if "end" in r)


def _results(annotation: Record, line: int, reading: Reading) -> list[Standoff]:
    found = []
    for result in _objects(annotation.get("result"), line):
        if str(result.get("type", "labels")).lower().endswith("labels"):
            found.append(to_standoff(result.get("value"), line))
        else:
            reading.note("choices, relations and other results that are not used", line)
    return found


def _objects(value: Any, line: int) -> list[Record]:
    if not all(isinstance(item, dict) for item in as_list(value, line)):
        raise Fault(f"{quote(value)} is not a list of objects", line)
    return [lowered(item) for item in value or []]
