"""JSON records from doccano, Label Studio, Prodigy, CLUENER, spaCy and their relatives."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ..reader_state import Fault, NotACorpus, Reading
from ..sentence import Sentence
from .json_values import json_values
from .offsets import place_marks, whole_characters
from .record_fields import ENTITY_KEYS, TEXT_KEYS, Record, first_of, lowered
from .tag_schemes import Token, choose_scheme, decode_tags
from .tools import cluener_marks, label_studio_marks, listed_marks, prodigy_marks

_TOKEN_KEYS = ("tokens", "words", "chars", "text", "sentence")
_TAG_KEYS = ("ner_tags", "tags", "labels", "label", "ner")
_MARK_READERS = {
    "Label Studio": label_studio_marks,
    "Prodigy": prodigy_marks,
    "CLUENER": cluener_marks,
}


def read_records(text: str, reading: Reading) -> Iterator[Sentence]:
    records = [(line, _as_record(value)) for line, value in json_values(text, reading)]
    forms = [_form(record) for _, record in records]
    if not any(forms):
        remedy = 'give each record a "text" and "label": [[start, end, label], ...]'
        raise NotACorpus("JSON with no labelled text", remedy, reading.path)
    scheme = choose_scheme(Counter(tag for _, r in records for tag in _tags(r)), reading)
    reading.layout = " and ".join(filter(None, dict.fromkeys(forms))) + " JSON"
    if "tagged" in forms:
        reading.layout += f", {scheme}"
    for (line, record), form in zip(records, forms, strict=True):
        with reading.sentence():
            if form == "tagged":
                yield _from_tags(record, scheme, line, reading)
            elif sentence := _from_offsets(record, form, line, reading):
                yield sentence


def _as_record(value: Any) -> Record:
    if isinstance(value, list) and len(value) == 2 and isinstance(value[1], dict):
        return {**lowered(value[1]), "text": value[0]}  # spaCy's (text, {"entities": ...})
    return lowered(value) if isinstance(value, dict) else {}


def _form(record: Record) -> str:
    """Which tool wrote the record; empty if it has no field for annotation."""
    if isinstance(record.get("data"), dict) or "annotation_id" in record:
        return "Label Studio"
    if "answer" in record:
        return "Prodigy"
    if _tags(record):
        return "tagged"
    if isinstance(record.get("label"), dict):
        return "CLUENER"
    for key in ENTITY_KEYS:
        if isinstance(record.get(key), list) and first_of(record, TEXT_KEYS) is not None:
            return key if key in ("entity_list", "spans", "ents") else "doccano"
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


def _from_offsets(record: Record, form: str, line: int, reading: Reading) -> Sentence | None:
    text = _text(record, line)
    marks = _MARK_READERS.get(form, listed_marks)(record, line, reading)
    if marks is None:
        return None
    sentence = place_marks(text, marks, line, reading)
    if record.get("_view_id") == "ner":  # Prodigy asked about these spans, and nothing else.
        reading.note("yes-or-no answers read as partly labelled", line)
        return replace(sentence, unknown=sentence.gaps())
    return sentence


def _text(record: Record, line: int) -> str:
    text = first_of(record, TEXT_KEYS)
    if isinstance(text, dict):  # A Label Studio project names its own fields.
        strings = [value for value in text.values() if isinstance(value, str)]
        text = strings[0] if len(strings) == 1 else first_of(lowered(text), TEXT_KEYS)
    if not isinstance(text, str):
        raise Fault('the record has no "text"', line)
    return text
