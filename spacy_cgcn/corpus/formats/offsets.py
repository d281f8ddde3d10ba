"""Checking stand-off annotation against its text."""

import re
from collections.abc import Iterable, Sequence

from ..reader_state import Fault, Reading, quote
from ..sentence import Sentence, Span
from .tag_schemes import UNKNOWN_TAGS
from .units import UNITS, Standoff, locate, plausible_units

_SURROGATE = re.compile("[\ud800-\udfff]")
# A repair looks this far either side of the offsets for the entity's text.
_SEARCH_CHARACTERS = 200


def choose_units(
    labelled: Iterable[tuple[str, Sequence[Standoff]]], candidates: Sequence[str], reading: Reading
) -> list[str]:
    """What the file's offsets may count: the user's choice, or all that its entities allow."""
    if reading.options.offsets:
        return [reading.options.offsets]
    ended = ((text, [_ended(entity, reading) for entity in found]) for text, found in labelled)
    return plausible_units(ended, candidates)


def _ended(entity: Standoff, reading: Reading) -> Standoff:
    return entity._replace(end=entity.end + 1) if reading.options.inclusive_ends else entity


def place_entities(
    text: str, entities: Iterable[Standoff], units: Sequence[str], line: int, reading: Reading
) -> Sentence:
    spans = [_place(text, _ended(e, reading), units, e.line or line, reading) for e in entities]
    kept = without_overlaps(spans, text, line, reading)
    return Sentence(
        whole_characters(text, line, reading),
        tuple(span for span in kept if span.label not in UNKNOWN_TAGS),
        tuple((span.start, span.end) for span in kept if span.label in UNKNOWN_TAGS),
    )


def whole_characters(text: str, line: int, reading: Reading) -> str:
    """JSON can spell half of an emoji, which UTF-8, and so spaCy, cannot hold."""
    if match := _SURROGATE.search(text):
        problem = f"{match[0]!r} is half of a character"
        reading.repair(problem, line, done="texts with half characters replaced by U+FFFD")
    return _SURROGATE.sub("\ufffd", text)


def _place(text: str, entity: Standoff, units: Sequence[str], line: int, reading: Reading) -> Span:
    start, end, label, covered, _ = entity
    places = {unit: place for unit in units if (place := locate(text, entity, unit))}
    if covered is not None:
        fitting = {unit: place for unit, place in places.items() if text[slice(*place)] == covered}
        if not fitting:
            return _move(text, entity, next(iter(places.values()), (start, end)), line, reading)
        places = dict([next(iter(fitting.items()))])
    if not places:
        problem = f"{label} at {start}:{end} is no stretch of the text (length {len(text)})"
        if units == ["utf16"] and start < end <= len(text):
            problem = f"{start}:{end} cuts a character in UTF-16 units"
        raise Fault(problem, line, "--inclusive-ends or " * (start == end) + "--on-error skip")
    if len(set(places.values())) > 1:
        first_units = {at: unit for unit, at in reversed(places.items())}
        readings = " or ".join(
            f"{quote(text[slice(*at)])} ({unit})"
            for unit, at in places.items()
            if first_units[at] == unit
        )
        problem = f"{label} at {start}:{end} may be {readings}, and the file does not tell which"
        raise Fault(problem, line, "--offsets " + "|".join(places))
    unit, place = next(iter(places.items()))
    if place != (start, end) and not reading.options.offsets:
        reading.note(f"offsets found to count {UNITS[unit]}", line)
    return Span(*place, label)


def _move(text: str, entity: Standoff, place: tuple[int, int], line: int, reading: Reading) -> Span:
    """The offsets miss the entity's own text. A repair takes the nearest place that has it."""
    (start, end), label, covered = place, entity.label, entity.covered
    problem = f"{start}:{end} covers {quote(text[start:end])}, not the {label} {quote(covered)}"
    window = range(max(start - _SEARCH_CHARACTERS, 0), start + _SEARCH_CHARACTERS)
    places = [i for i in window if text.startswith(covered, i)] if covered else []
    if not covered or not places:
        raise Fault(problem, line)
    hint = "--inclusive-ends" if text[start : end + 1] == covered else ""
    reading.repair(problem, line, done="entities moved to their text", hint=hint)
    nearest = min(places, key=lambda at: abs(at - start))
    return Span(nearest, nearest + len(covered), label)


def without_overlaps(
    spans: Iterable[Span], units: Sequence[str], line: int, reading: Reading
) -> tuple[Span, ...]:
    """Sort spans over `units` (characters or words). A repair keeps the longer of two that meet."""
    owners: list[Span | None] = [None] * len(units)
    kept = []
    for span in sorted(spans, key=lambda span: (span.start - span.end, span.start)):
        # Longer spans come first, so one that overlaps this one holds an end of it.
        rival = owners[span.start] or owners[span.end - 1]
        if rival is None:
            owners[span.start : span.end] = [span] * (span.end - span.start)
            kept.append(span)
        elif rival == span:
            reading.note("entities marked twice kept once", line)
        else:
            problem = " overlaps ".join(
                f"{s.label} {quote(''.join(units[s.start : s.end][:50]))}" for s in (span, rival)
            )
            reading.repair(problem, line, done="overlapping entities left out")
    return tuple(sorted(kept))
