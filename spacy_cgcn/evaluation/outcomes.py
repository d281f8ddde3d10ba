"""What became of each entity of a text: found, or part of one of four kinds of error."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

WRONG_TYPE, WRONG_SPAN, MISSED, SPURIOUS = KINDS = "wrong_type", "wrong_span", "missed", "spurious"


@dataclass(frozen=True, order=True, slots=True)
class Entity:
    start: int
    end: int
    label: str
    confidence: float | None = field(default=None, compare=False)


class Error(NamedTuple):
    """`unjudged` predictions reach into unlabelled text: they are shown, but not counted."""

    kind: str
    gold: list[Entity]
    predicted: list[Entity]
    unjudged: list[Entity]


class Judged(NamedTuple):
    text: str
    correct: list[Entity]
    errors: list[Error]
    n_unjudged: int

    @property
    def false_positives(self) -> list[Entity]:
        return [entity for error in self.errors for entity in error.predicted]

    @property
    def false_negatives(self) -> list[Entity]:
        return [entity for error in self.errors for entity in error.gold]


def match(
    text: str, gold: Iterable[Entity], predicted: Iterable[Entity], unjudged: Collection[Entity]
) -> Judged:
    """Each of `gold` and of `predicted` ends up in exactly one match or one error."""
    unfound, correct, wrong = set(gold), [], []
    for entity in predicted:
        if entity in unfound:
            unfound.remove(entity)
            correct.append(entity)
        else:
            wrong.append(entity)
    by_offsets = defaultdict(list)
    for entity in sorted(unfound):
        by_offsets[entity.start, entity.end].append(entity)
    errors, misplaced = [], []
    for entity in wrong:
        if same_offsets := by_offsets.get((entity.start, entity.end)):
            errors.append(Error(WRONG_TYPE, [same_offsets.pop()], [entity], []))
        else:
            misplaced.append(entity)
    left = [entity for same_offsets in by_offsets.values() for entity in same_offsets]
    for labelled, found, unknown in _overlapping(left, misplaced, unjudged):
        if labelled and (found or unknown):
            errors.append(Error(WRONG_SPAN, labelled, found, unknown))
        else:
            errors += [Error(MISSED, [entity], [], []) for entity in labelled]
            errors += [Error(SPURIOUS, [], [entity], []) for entity in found]
    return Judged(text, correct, errors, len(unjudged))


def _overlapping(*sides: Iterable[Entity]) -> Iterator[list[list[Entity]]]:
    """Chains of overlapping entities, each as one list per side."""
    chain: list[list[Entity]] = []
    reach = 0
    for entity, side in sorted((e, side) for side, each in enumerate(sides) for e in each):
        if chain and entity.start >= reach:
            yield chain
            chain = []
        chain = chain or [[] for _ in sides]
        chain[side].append(entity)
        reach = max(reach, entity.end)
    if chain:
        yield chain
