"""The entities in one record of each tool. None stands for a text that is to be left out."""

from ...reader_state import Fault, Reading, quote
from ..units import Standoff
from .shapes import (
    ENTITY_KEYS,
    NOT_ANNOTATED,
    Record,
    as_list,
    first_of,
    to_label,
    to_offset,
    to_standoff,
)


def doccano_field(record: Record) -> str | None:
    """The field that doccano wrote its entities to, if the record is its export.

    doccano writes an id, the text, the columns that were imported with it, its entities and the
    comments. The imported columns may have any name, and may hold entities that are out of date.
    """
    if "id" not in record:
        return None
    names = list(record)
    own = [
        name
        for name in names
        if name in ("label", "labels", "entities")
        and isinstance(record[name], list)
        and all(map(_is_doccano_entity, record[name]))
    ]
    if isinstance(record.get("comments"), list):
        own = [name for name in own if names.index(name) < names.index("comments")] or own
    elif not any(record[name] for name in own) and any(record.get(n) for n in ENTITY_KEYS):
        # Without the comments, an empty list beside another tool's entities proves nothing.
        own = [name for name in own if name == "label" and name == names[-1]]
    return own[-1] if own else None


def _is_doccano_entity(item: object) -> bool:
    return isinstance(item, list) or (isinstance(item, dict) and "start_offset" in item)


def listed_entities(record: Record, line: int, reading: Reading) -> list[Standoff] | None:
    keys = [own] if (own := doccano_field(record)) else ENTITY_KEYS
    lists = [value for key in keys if isinstance(value := record.get(key), list)]
    if not lists:
        if (value := first_of(record, ENTITY_KEYS)) is not None:
            raise Fault(f"{quote(value)} is not a list of entities", line)
        reading.note(NOT_ANNOTATED, line)
        return None
    # Beside the entities, "label" may hold the categories of the whole text.
    items = [item for items in lists for item in items if len(lists) == 1 or type(item) is not str]
    if record.get("relations"):
        reading.note("texts whose relations are not used", line)
    return [to_standoff(item, line) for item in items]


def prodigy_entities(record: Record, line: int, reading: Reading) -> list[Standoff] | None:
    if str(record["answer"]).lower() != "accept":
        reading.note("rejected or ignored answers left out", line)
        return None
    entities = []
    for span in as_list(record.get("spans"), line):
        entity = to_standoff(span, line)
        if isinstance(span, dict) and span.get("answer", "accept") != "accept":
            reading.note("rejected or ignored spans left out", line)
        else:
            entities.append(entity)
    return entities


def cluener_entities(record: Record, line: int, reading: Reading) -> list[Standoff]:
    """{label: {text: [[start, end], ...]}}, where the end is the last character."""
    beyond = 0 if reading.options.inclusive_ends else 1
    entities = []
    for label, mentions in record["label"].items():
        if not isinstance(mentions, dict):
            raise Fault(f"{quote(mentions)} does not map texts to their offsets", line)
        for covered, places in mentions.items():
            for place in as_list(places, line):
                if not isinstance(place, list) or len(place) != 2:
                    raise Fault(f"{quote(place)} is not a start and an end", line)
                start, end = (to_offset(offset, line) for offset in place)
                entities.append(Standoff(start, end + beyond, to_label(label, line), covered))
    return entities
