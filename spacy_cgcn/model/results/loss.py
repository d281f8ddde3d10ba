"""From labelled results to the links that the network should find, and its loss."""

from collections.abc import Sequence
from itertools import permutations, product

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from .encoding import Batch, pad
from .network import NEVER, Links, having
from .reading import Reading, Role
from .statement import Result

_BEATS, _DRAWS, _PARTNERS, _TAKES = range(4)  # As in `Links`
_DETAIL_WEIGHT = 0.5


class Targets:
    """A link through another mention of the same name is neither right nor wrong."""

    def __init__(self, reading: Reading, results: Sequence[Result]) -> None:
        self._nodes = {n: k for k, node in enumerate(reading.nodes) for n in node.entities}
        self._same = reading.same_names()
        roles, self._places = np.array([(node.role, node.place) for node in reading.nodes]).T
        named, sides = roles == Role.SIDE, np.isin(roles, (Role.SIDE, Role.UNNAMED))
        matches = np.outer(sides, sides) & ~self._same
        partners, ranks = np.outer(named, named) & ~self._same, np.outer(named, self._places > 0)
        self.counted = np.stack([matches, matches, partners, ranks])  # (4, nodes, nodes)
        self.links = np.zeros_like(self.counted)
        self.matches: list[tuple[int, int, int, int]] = []  # winner, loser, score, competition
        self.placings: list[tuple[int, int, int]] = []  # who, place, competition
        for result in results:
            self._add(result)
        self.counted |= self.links

    def _add(self, result: Result) -> None:
        sides = [sorted({self._node(number) for number in side}) or [0] for side in result.sides]
        competition = self._node(result.competition)
        for pair in (pair for side in sides for pair in permutations(side, 2)):
            self.links[_PARTNERS, *pair] = True
        if result.place:
            is_rank = self._places == result.place
            for who in filter(None, sides[0] if is_rank.any() else ()):
                self.counted[_TAKES] &= ~np.outer(self._same[who], is_rank)
                self.placings.append((who, result.place, competition))
            return
        kind = _DRAWS if result.kind == "draw" else _BEATS
        for one, other in product(*sides):
            for i, j in [(one, other), (other, one)][: 1 + (kind == _DRAWS)]:
                self.counted[kind] &= ~np.outer(self._same[i], self._same[j])
            self.links[kind, one, other] = True
        self.matches.append((sides[0][0], sides[1][0], self._node(result.score), competition))

    def _node(self, entity: int | None) -> int:
        return 0 if entity is None else self._nodes.get(entity, 0)


class Loss:
    """Called with one member's links, it gives their loss, summed over the batch."""

    def __init__(
        self, batch: Batch, readings: Sequence[Reading], results: Sequence[Sequence[Result]]
    ) -> None:
        targets, device = list(map(Targets, readings, results)), batch.roles.device
        self._links = pad([one.links for one in targets], device).float()
        self._counted = pad([one.counted for one in targets], device).float()
        self._places = pad([np.array([n.place for n in r.nodes]) for r in readings], device)
        self._is_score = having(batch, Role.SCORE)
        self._is_competition = having(batch, Role.COMPETITION)
        matches = [(row, *match) for row, one in enumerate(targets) for match in one.matches]
        placings = [(row, *placing) for row, one in enumerate(targets) for placing in one.placings]
        self._matches = batch.roles.new_tensor(matches).reshape(-1, 5).T
        self._placings = batch.roles.new_tensor(placings).reshape(-1, 4).T

    def __call__(self, links: Links) -> Tensor:
        logits = torch.stack(links[: _TAKES + 1], dim=1)
        loss = functional.binary_cross_entropy_with_logits(
            logits, self._links, self._counted, reduction="sum"
        )
        return loss + self._of_matches(links) + self._of_placings(links)

    def _of_matches(self, links: Links) -> Tensor:
        row, winner, loser, score, competition = self._matches
        scores = links.winner_score[row, winner] + links.loser_score[row, loser]
        competitions = links.competition[row, winner] + links.competition[row, loser]
        loss = _choice(scores, self._is_score[row], score)
        return loss + _choice(competitions, self._is_competition[row], competition)

    def _of_placings(self, links: Links) -> Tensor:
        """Any word for the place may be the one that states it."""
        row, who, place, competition = self._placings
        ranks = links.takes[row, who].masked_fill(self._places[row] != place[:, None], NEVER)
        competitions = links.competition[row, who] + links.competition[row, ranks.argmax(1)]
        loss = functional.softplus(-ranks.logsumexp(1)).sum()
        return loss + _choice(competitions, self._is_competition[row], competition)


def _choice(logits: Tensor, allowed: Tensor, right: Tensor) -> Tensor:
    """An entity of the wrong type counts as none."""
    right = right * allowed.gather(1, right[:, None])[:, 0]
    loss = functional.cross_entropy(logits.masked_fill(~allowed, NEVER), right, reduction="sum")
    return _DETAIL_WEIGHT * loss
