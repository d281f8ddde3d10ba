"""JSON records from doccano, Label Studio, Prodigy, CLUENER, spaCy and their relatives."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ....io.lost import Lost
from ....io.records import json_records
from ...reader_state import Fault, NotACorpus, Reading
from ...sentence import Sentence, Task
from ..offsets import choose_units, place_entities, whole_characters
from ..tag_schemes import Token, choose_scheme, decode_tags
from ..units import UNITS, Standoff
from . import label_studio
from .mrc import is_mrc, read_mrc
from .shapes import ENTITY_KEYS, Record, first_of, lowered, text_of
from .tools import cluener_entities, doccano_field, listed_entities, prodigy_entities

_TOKEN_KEYS = ("tokens", "words", "chars", "text", "sentence")
_TAG_KEYS = ("ner_tags", "tags", "labels", "label", "ner")
# What makes an object a record, where its text has no usual name.
_RECORD_KEYS = (
    *("tokens", "words", "chars", "context", "label", "labels", "entities", "spans", "ents"),
    *("annotations", "completions", "annotation_id"),
)
_ENTITY_READERS = {
    "Label Studio": label_studio.entities,
    "Prodigy": prodigy_entities,
    "CLUENER": cluener_entities,
}


class _Labelled(NamedTuple):
    """A record whose offsets are yet to be checked against its text."""

    text: str
    entities: list[Standoff]
    record: Record
    form: str
    line: int


def read_records(text: str, reading: Reading) -> Iterator[Sentence]:
    records = []
    for found in json_records([text], str(reading.path), keys=_RECORD_KEYS):
        if isinstance(found, Lost):
            with reading.sentence():
                raise Fault(found.reason.partition("; ")[0], found.line or 1)
        else:
            records.append((found.line, found.value))
    yield from read_objects(records, reading)


def read_objects(values: list[tuple[int, object]], reading: Reading) -> Iterator[Sentence]:
    records = [(line, lowered(value) if isinstance(value, dict) else {}) for line, value in values]
    if records and is_mrc(records[0][1]):
        yield from read_mrc(records, reading)
        return
    forms = [_form(record) for _, record in records]
    if not any(forms):
        remedy = 'give each record a "text" and "label": [[start, end, label], ...]'
        raise NotACorpus("JSON with no labelled text", remedy, reading.path)
    tagged = (r for (_, r), form in zip(records, forms, strict=True) if form == "tagged")
    scheme = choose_scheme(Counter(tag for record in tagged for tag in _tags(record)), reading)
    reading.layout = " and ".join(filter(None, dict.fromkeys(forms))) + " JSON"
    if "tagged" in forms:
        reading.layout += f", {scheme}"
    field = label_studio.text_field(r for _, r in records) if "Label Studio" in forms else None
    read: list[Sentence | _Labelled] = []
    for (line, record), form in zip(records, forms, strict=True):
        with reading.sentence():
            if form == "tagged":
                read.append(_from_tags(record, scheme, line, reading))
            elif labelled := _from_offsets(record, form, field, line, reading):
                read.append(labelled)
    pairs = (item[:2] for item in read if isinstance(item, _Labelled))
    units = choose_units(pairs, _possible_units(set(forms)), reading)
    for item in read:
        with reading.sentence():
            yield _placed(item, units, reading) if isinstance(item, _Labelled) else item


def _possible_units(forms: set[str]) -> list[str]:
    """Browsers count UTF-16 units, and doccano has a mode that counts graphemes."""
    if forms <= {"Prodigy", "CLUENER", ""}:
        return ["characters"]
    return list(UNITS) if forms & {"doccano", "Label Studio"} else ["characters", "utf16"]


def _form(record: Record) -> str:
    """Which tool wrote the record; empty if it has no field for annotation."""
    has_text = text_of(record) is not None
    if has_text and doccano_field(record) and "comments" in record:
        return "doccano"
    if label_studio.is_task(record):
        return "Label Studio"
    if str(record.get("answer")).lower() in ("accept", "reject", "ignore"):
        return "Prodigy"
    if has_text and doccano_field(record):
        return "doccano"
    if _tags(record):
        return "tagged"
    if isinstance(record.get("label"), dict):
        return "CLUENER"
    for key in ENTITY_KEYS:
        if isinstance(record.get(key), list) and has_text:
            return "doccano" if key in ("label", "labels", "annotations") else key
    return ""


def _tags(record: Record) -> list[str]:
    """A tag for each token. A document's own categories are fewer, and are not taken for these."""
    tags = first_of(record, _TAG_KEYS)
    if not isinstance(tags, list) or not all(isinstance(tag, str | int) for tag in tags):
        return []
    has_entities = any(key in record for key in ("entity_list", "spans", "entities", "ents"))
    return [] if has_entities else [tag if isinstance(tag, str) else f"#{tag}" for tag in tags]


def _from_tags(record: Record, scheme: str, line: int, reading: Reading) -> Sentence:
    words, tags = first_of(record, _TOKEN_KEYS), _tags(record)
    if tags[0].startswith("#"):
        raise reading.error("the tags are numbers; export their names, such as B-LOC", line)
    if not isinstance(words, str | list) or not all(isinstance(w, str) and w for w in words):
        raise Fault('the tags have no "text" or list of "tokens" to go with them', line)
    if len(words) != len(tags):
        raise Fault(f"{len(tags)} tags for {len(words)} tokens", line)
    tokens = [
        Token(whole_characters(word, line, reading), whole_characters(tag, line, reading), line)
        for word, tag in zip(words, tags, strict=True)
    ]
    return decode_tags(tokens, scheme, reading)


def _from_offsets(
    record: Record, form: str, field: str | None, line: int, reading: Reading
) -> _Labelled | None:
    text = label_studio.text(record, field) if form == "Label Studio" else text_of(record)
    if text is None:
        raise Fault('the record has no "text"', line)
    entities = _ENTITY_READERS.get(form, listed_entities)(record, line, reading)
    return None if entities is None else _Labelled(text, entities, record, form, line)


def _placed(labelled: _Labelled, units: list[str], reading: Reading) -> Sentence:
    text, entities, record, form, line = labelled
    sentence = place_entities(text, entities, units, line, reading)
    if form == "Prodigy" and record.get("_view_id") == "ner":
        # The annotator was asked about these spans, and nothing else.
        reading.note("yes-or-no answers read as partly labelled", line)
        return replace(sentence, unknown=sentence.gaps())
    # Both tools export a text once for each annotator.
    export = "JSON-MIN" if form == "Label Studio" and "annotation_id" in record else None
    export = doccano_field(record) if form == "doccano" else export
    if export and record.get("id") is not None:
        task = Task(f"{export} {record['id']}", reading.path, line, form == "doccano")
        return replace(sentence, task=task)
    return sentence
