"""From one sentence's links to its results: the surest first, and none that repeats another."""

import math
from collections.abc import Iterable, Iterator
from itertools import permutations

import numpy as np

from .network import Links
from .reading import Reading, Role, score_numbers
from .statement import Result

# Two sides can each have beaten the other, but the second win must be this sure (a logit).
_REMATCH = 1.0


def decode(reading: Reading, logits: np.ndarray, threshold: float) -> list[Result]:
    """`logits` (links, nodes, nodes) are in the order of `Links`. Results are in the text's."""
    least = math.log(threshold / (1 - threshold))
    decoder = _Decoder(reading, dict(zip(Links._fields, logits, strict=True)), least)
    results = [*decoder.matches(), *decoder.placings()]
    return sorted(results, key=lambda result: sorted(n for side in result.sides for n in side))


class _Decoder:
    def __init__(self, reading: Reading, links: dict[str, np.ndarray], least: float) -> None:
        self._reading, self._links, self._least = reading, links, least
        self._sides, self._same = reading.having(Role.SIDE), reading.same_names()

    def matches(self) -> Iterator[Result]:
        found = [
            (float(self._links[link][i, j]), kind, i, j)
            for i, j in permutations([*self._sides, 0], 2)
            for kind, link in (("win", "beats"), ("draw", "draws"))
            if self._links[link][i, j] > self._least and not self._same[i, j]
            if kind == "win" or j == 0 or 0 < i < j
        ]
        taken: list[tuple[list[int], list[int], Result]] = []
        # A match with both names goes before the same with one.
        for logit, kind, i, j in sorted(found, key=lambda match: (0 in match[2:], -match[0])):
            link = self._links["beats" if kind == "win" else "draws"]
            one, other = self._with_partners(i, link[:, j]), self._with_partners(j, link[i])
            sides = (self._entities(one), self._entities(other))
            result = Result(kind, sides, self._score(kind, i, j), self._competition(i, j))
            if not any(self._repeats(logit, i, j, result, *earlier) for earlier in taken):
                taken.append((one, other, result))
                yield result._replace(confidence=_probability(logit))

    def _repeats(
        self,
        logit: float,
        i: int,
        j: int,
        new: Result,
        one: list[int],
        other: list[int],
        old: Result,
    ) -> bool:
        def is_among(node: int, side: list[int]) -> bool:
            return not node or bool(self._same[node, side].any())

        is_alike = is_among(i, one) and is_among(j, other)
        is_reversed = is_among(i, other) and is_among(j, one)
        if not (i and j):
            is_same_match = new.kind == old.kind and new.score in (None, old.score)
            return is_same_match and (is_alike or (is_reversed and new.kind == "draw"))
        return is_alike or (is_reversed and (logit < _REMATCH or new.kind == old.kind == "draw"))

    def placings(self) -> Iterator[Result]:
        takes, found = self._links["takes"], []
        places = np.array([node.place for node in self._reading.nodes])
        for place in sorted(set(places.tolist()) - {0}):
            ranks = np.flatnonzero(places == place)
            # Several words for one place add up, and may each belong to another competition.
            totals = np.logaddexp.reduce(takes[:, ranks], axis=1)  # (nodes,)
            for who in (who for who in self._sides if totals[who] > self._least):
                side, own = self._with_partners(who, totals), takes[who, ranks]
                for rank in ranks[(own > self._least) | (own == own.max())]:
                    found.append((float(totals[who]), side, place, self._competition(who, rank)))
        taken: list[tuple[list[int], int, int | None]] = []
        for logit, side, place, competition in sorted(found, key=lambda f: (f[3] is None, -f[0])):
            earlier = [n for s, p, c in taken if p == place and competition in (c, None) for n in s]
            if not self._same[side][:, earlier].any():
                taken.append((side, place, competition))
                sides = (self._entities(side),)
                yield Result("placing", sides, None, competition, place, _probability(logit))

    def _with_partners(self, node: int, logits: np.ndarray) -> list[int]:
        """Those who are one side with `node`, and have the same result."""
        is_partner = (
            (self._links["partners"][node] > 0) & (logits > self._least) & ~self._same[node]
        )
        return [k for k in self._sides if k == node or is_partner[k]] if node else []

    def _entities(self, nodes: Iterable[int]) -> tuple[int, ...]:
        return tuple(number for node in nodes for number in self._reading.nodes[node].entities)

    def _score(self, kind: str, winner: int, loser: int) -> int | None:
        """A draw has a level score, and a win has not."""
        nodes = self._reading.nodes
        fitting = [
            node
            for node in self._reading.having(Role.SCORE)
            if (len(set(score_numbers(nodes[node].name) or ())) == 1) == (kind == "draw")
        ]
        logits = self._links["winner_score"][winner] + self._links["loser_score"][loser]
        return self._best(logits, fitting)

    def _competition(self, one: int, other: int) -> int | None:
        logits = self._links["competition"][one] + self._links["competition"][other]
        return self._best(logits, self._reading.having(Role.COMPETITION))

    def _best(self, logits: np.ndarray, nodes: list[int]) -> int | None:
        return next(iter(self._entities([max([0, *nodes], key=logits.__getitem__)])), None)


def _probability(logit: float) -> float:
    return 1 / (1 + math.exp(-logit))
