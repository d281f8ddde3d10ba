"""What an export's offsets count: code points, UTF-16 units, or characters as they are seen."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, permutations
from typing import NamedTuple

UNITS = {
    "characters": "code points",
    "utf16": "UTF-16 units",
    "graphemes": "graphemes (a CRLF or a whole emoji is one)",
}

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_JOINS = re.compile(
    "\r\n|[\u0300-\u036f\u200d\u20e3\ufe00-\ufe0f\U0001f1e6-\U0001f1ff\U0001f3fb-\U0001f3ff]"
)
_DECISIVE_RATIO = 4


class Standoff(NamedTuple):
    """An entity as a tool exports it; `covered` is its text, if the tool gives that."""

    start: int
    end: int
    label: str
    covered: str | None = None
    line: int | None = None  # Only where each entity has a line of its own.


def locate(text: str, entity: Standoff, unit: str) -> tuple[int, int] | None:
    """The offsets in code points, or None if they cut a character or lie outside the text."""
    start, end = entity.start, entity.end
    if (places := _boundaries(text, unit)) is not None:
        start, end = places.get(start, -1), places.get(end, -1)
    return (start, end) if 0 <= start < end <= len(text) else None


@lru_cache(maxsize=4)
def _boundaries(text: str, unit: str) -> dict[int, int] | None:
    """From offsets in `unit` to code points; None where the two are the same."""
    if unit == "utf16" and _ASTRAL.search(text):
        offsets = accumulate((1 + (character > "\uffff") for character in text), initial=0)
        return {offset: at for at, offset in enumerate(offsets)}
    if unit == "graphemes" and _JOINS.search(text):
        import regex

        return dict(enumerate(accumulate(map(len, regex.findall(r"\X", text)), initial=0)))
    return None


def plausible_units(
    labelled: Iterable[tuple[str, Sequence[Standoff]]], units: Collection[str]
) -> list[str]:
    """Those of `units` that the file does not speak against.

    Where two place an entity differently, one is borne out if it alone gives a possible place,
    the text that the export quotes, or a name that the file marks elsewhere beyond doubt.
    """
    known: set[tuple[str, str]] = set()
    disputed: list[tuple[Standoff, dict[str, str | None]]] = []
    for text, entities in labelled:
        for entity in entities:
            places = {unit: locate(text, entity, unit) for unit in units}
            covered = {unit: text[slice(*at)] if at else None for unit, at in places.items()}
            if len(set(places.values())) > 1:
                disputed.append((entity, covered))
            elif (name := next(iter(covered.values()))) and len(name) > 1:
                known.add((name, entity.label))
    wins: Counter[tuple[str, str]] = Counter()
    for entity, covered in disputed:
        support = {unit: _support(name, entity, known) for unit, name in covered.items()}
        wins.update((a, b) for a, b in permutations(units, 2) if support[a] > support[b])
    beaten = {b for a, b in permutations(units, 2) if wins[a, b] > _DECISIVE_RATIO * wins[b, a]}
    return [unit for unit in units if unit not in beaten] or list(units)


def _support(name: str | None, entity: Standoff, known: set[tuple[str, str]]) -> int:
    if entity.covered is not None:
        return name == entity.covered
    return 0 if name is None else 1 + ((name, entity.label) in known)
