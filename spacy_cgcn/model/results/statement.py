"""A tagged sentence, and the results that it states."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...chinese.sentences import sentences

Entity = tuple[int, int, str]  # start, end, label

_LONGEST = 300  # characters
_PIECE = re.compile(rf".{{1,{_LONGEST}}}$|.{{1,{_LONGEST - 1}}}[;, ]|.{{{_LONGEST}}}")


class Result(NamedTuple):
    """Sides, score and competition are numbers of entities. An unnamed side is empty."""

    kind: str
    sides: tuple[tuple[int, ...], ...]  # The winner first
    score: int | None = None
    competition: int | None = None
    place: int | None = None
    confidence: float = 1.0

    def shifted(self, by: int, *, since: int = 0) -> "Result":
        """With `by` added to each entity's number that is `since` or more."""

        def moved(number: int) -> int:
            return number + by * (number >= since)

        score, competition = (n if n is None else moved(n) for n in (self.score, self.competition))
        sides = tuple(tuple(map(moved, side)) for side in self.sides)
        return self._replace(sides=sides, score=score, competition=competition)

    @property
    def entities(self) -> list[int]:
        details = [number for number in (self.score, self.competition) if number is not None]
        return [number for side in self.sides for number in side] + details


class Statement(NamedTuple):
    text: str  # folded
    entities: Sequence[Entity]  # in order
    results: Sequence[Result] = ()


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """The tagger's sentences of folded text, the longest of them in pieces."""
    for sentence in sentences(text):
        yield from (piece.span() for piece in _PIECE.finditer(text, *sentence))


def split(whole: Statement) -> Iterator[tuple[int, Statement]]:
    """Each sentence that has an entity, with the number of its first entity in `whole`."""
    entities, first = whole.entities, 0
    for start, end in sentence_spans(whole.text):
        while first < len(entities) and entities[first][0] < start:
            first += 1
        stop = first
        while stop < len(entities) and entities[stop][1] <= end:
            stop += 1
        if stop > first:
            own = [(a - start, b - start, label) for a, b, label in entities[first:stop]]
            inside = (r for r in whole.results if all(first <= n < stop for n in r.entities))
            yield first, Statement(whole.text[start:end], own, [r.shifted(-first) for r in inside])
