"""NER as reading comprehension: a record for each sentence and type, with token positions."""

from collections.abc import Iterator

from ...reader_state import Fault, Reading, quote
from ...sentence import Sentence, Span
from ..offsets import whole_characters, without_overlaps
from ..tag_schemes import Token, join_tokens
from .shapes import Record, as_list, to_label, to_offset

_Records = list[tuple[int, Record]]


def is_mrc(record: Record) -> bool:
    has_answers = "span_position" in record or "start_position" in record
    return has_answers and "context" in record and "entity_label" in record


def read_mrc(records: _Records, reading: Reading) -> Iterator[Sentence]:
    reading.layout = "MRC JSON"
    for group in _by_sentence(records):
        with reading.sentence():
            line, context = group[0][0], group[0][1].get("context")
            if not isinstance(context, str):
                raise Fault('the record has no "context"', line)
            context = whole_characters(context, line, reading)
            words = context.split() if " " in context.strip() else list(context)
            spans = [span for at, record in group for span in _spans(record, len(words), at)]
            kept = without_overlaps(spans, words, line, reading)
            yield join_tokens([Token(word, "O", line) for word in words], kept, reading)


def _by_sentence(records: _Records) -> list[_Records]:
    """Files are ordered by sentence or by type. A type that is asked again starts a repeat."""
    groups: list[_Records] = []
    asked: dict[tuple[str, str], int] = {}
    copies: dict[str, list[_Records]] = {}
    for line, record in records:
        context, label = str(record.get("context")), str(record.get("entity_label"))
        count = asked[context, label] = asked.get((context, label), -1) + 1
        if count == len(copies.setdefault(context, [])):
            groups.append([])
            copies[context].append(groups[-1])
        copies[context][count].append((line, record))
    return groups


def _spans(record: Record, length: int, line: int) -> Iterator[Span]:
    """An end is the position of the last token."""
    if "span_position" in record:
        pairs = [
            str(pair).replace(",", ";").strip("[]").split(";")
            for pair in as_list(record["span_position"], line)
        ]
    else:
        starts, ends = (as_list(record.get(f"{end}_position"), line) for end in ("start", "end"))
        if len(starts) != len(ends):
            raise Fault(f"{len(starts)} starts for {len(ends)} ends", line)
        pairs = [[start, end] for start, end in zip(starts, ends, strict=True)]
    for pair in pairs:
        offsets = [to_offset(offset, line) for offset in pair]
        if len(offsets) != 2 or not offsets[0] <= offsets[1] < length:
            raise Fault(f"{quote(pair)} is not a first and a last of {length} tokens", line)
        yield Span(offsets[0], offsets[1] + 1, to_label(record.get("entity_label"), line))
