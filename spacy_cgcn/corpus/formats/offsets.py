"""Checking stand-off annotation against its text."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..reader_state import Fault, Reading, quote
from ..sentence import Sentence, Span
from .tag_schemes import UNKNOWN_TAGS

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_SURROGATE = re.compile("[\ud800-\udfff]")
# A repair looks this far either side of the offsets for the entity's text.
_SEARCH_CHARACTERS = 200


class Mark(NamedTuple):
    """An entity as a tool exports it; `covered` is its text, if the tool gives that."""

    start: int
    end: int
    label: str
    covered: str | None = None


def place_marks(text: str, marks: Iterable[Mark], line: int, reading: Reading) -> Sentence:
    # Where each character beyond U+FFFF starts, counted in UTF-16 units.
    wide = [match.start() + i for i, match in enumerate(_ASTRAL.finditer(text))]
    spans = [_place(text, mark, wide, line, reading) for mark in marks]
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


def _place(text: str, mark: Mark, wide: list[int], line: int, reading: Reading) -> Span:
    options = reading.options
    start, end = mark.start, mark.end + options.inclusive_ends
    if options.utf16:
        if _splits_pair(start, wide) or _splits_pair(end, wide):
            raise Fault(f"{mark.start}:{mark.end} cuts a character in UTF-16 units", line)
        start, end = _from_utf16(start, end, wide)
    inside = 0 <= start < end <= len(text)
    if mark.covered is not None and (not inside or text[start:end] != mark.covered):
        return _move(text, mark._replace(start=start, end=end), wide, line, reading)
    if not inside:
        problem = f"{mark.label} at {mark.start}:{mark.end} is no stretch of the text"
        hint = "--inclusive-ends or " if start == end else "--utf16 or " if wide else ""
        raise Fault(f"{problem} (length {len(text)})", line, f"{hint}--on-error skip")
    if mark.covered is None and not options.utf16 and wide and wide[0] < end:
        what = "entities after an emoji or rare character (if they are shifted, add --utf16)"
        reading.note(what, line)
    return Span(start, end, mark.label)


def _splits_pair(offset: int, wide: list[int]) -> bool:
    return bisect_left(wide, offset) != bisect_left(wide, offset - 1)


def _from_utf16(start: int, end: int, wide: list[int]) -> tuple[int, int]:
    return start - bisect_left(wide, start), end - bisect_left(wide, end)


def _move(text: str, mark: Mark, wide: list[int], line: int, reading: Reading) -> Span:
    """The offsets miss the entity's own text. A repair takes the nearest place that has it."""
    start, end, label, covered = mark
    problem = f"{start}:{end} covers {quote(text[start:end])}, not the {label} {quote(covered)}"
    window = range(max(start - _SEARCH_CHARACTERS, 0), start + _SEARCH_CHARACTERS)
    places = [i for i in window if text.startswith(covered, i)] if covered else []
    if not covered or not places:
        raise Fault(problem, line)
    hint, likely = "", start
    if text[start : end + 1] == covered:
        hint = "--inclusive-ends"
    elif text[slice(*_from_utf16(start, end, wide))] == covered:
        hint, likely = "--utf16", _from_utf16(start, end, wide)[0]
    reading.repair(problem, line, done="entities moved to their text", hint=hint)
    nearest = min(places, key=lambda place: abs(place - likely))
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
