"""The network: a BiLSTM over the symbols, and a score for each kind of link between two nodes."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..nn.encoders import BiLSTM
from ..nn.tagger import WeightGroup, drop
from .cues import KINDS
from .encoding import FIRST_CHARACTER, N_RELATIONS, Batch
from .reading import Role

NEVER = -1e4

# Only the commonest characters occur often enough to learn a vector of their own.
_LEARNED_SYMBOLS = 800
_HIDDEN_CHARACTERS = 0.15
_DISTANCES = (1, 2, 3, 4, 6, 9, 14, 22, 35)
_REPEATED = [KINDS.index("pause"), len(KINDS) + Role.SIDE]
_N_FEATURES = len(KINDS) + len(Role) + 1 + len(_REPEATED) + len(_DISTANCES) + N_RELATIONS


class Links(NamedTuple):
    """Logits, each (batch, nodes, nodes). Node 0 stands for no name, score or competition."""

    beats: Tensor
    draws: Tensor
    partners: Tensor  # Two names are one side.
    takes: Tensor  # A side takes a rank.
    winner_score: Tensor
    loser_score: Tensor
    competition: Tensor  # Of a side or a rank


class Ensemble(nn.Module):
    """Linkers that start from different weights, over one table of fixed character vectors."""

    table: Tensor

    def __init__(self, vectors: Tensor, *, members: int, **sizes: int) -> None:
        """`vectors` (characters, width) have mean square 1, and are kept in a byte each."""
        super().__init__()
        table = functional.pad(vectors, (0, 0, FIRST_CHARACTER, 0))
        self.register_buffer("table", (32 * table).round().clamp(-127, 127).to(torch.int8))
        self.members = nn.ModuleList(Linker(table.shape[1], **sizes) for _ in range(members))

    def forward(self, batch: Batch, dropout: float = 0.0) -> list[Links]:
        vectors, features = self.table[batch.symbols] / 32, _pair_features(batch)
        return [member(batch, vectors, features, dropout) for member in self.members]

    def weight_groups(self) -> list[WeightGroup]:
        return [WeightGroup(list(self.parameters()), 1.0)]


class Linker(nn.Module):
    """Beside each pair's own score, every word of outcome picks its winner and its loser.

    With p and q as its softmaxes over the sides, and s as how surely it states a result, the logit
    of "i beats j" gains log Σ_word exp(s)·p(i)·q(j). Which word states a result is never labelled.
    A rank picks its holder likewise.
    """

    def __init__(self, vector_width: int, *, width: int, hidden_width: int, depth: int) -> None:
        super().__init__()
        self.symbols = nn.Parameter(0.2 * torch.randn(_LEARNED_SYMBOLS + 1, width))
        self.kinds = nn.Parameter(0.5 * torch.randn(len(KINDS), width))
        self.project = nn.Linear(vector_width, width)
        self.encoder = BiLSTM(width, hidden_width=hidden_width, depth=depth)
        self.ends = nn.Linear(self.encoder.width, 3 * width)
        self.between = nn.Linear(_N_FEATURES, 2 * width)
        self.output = nn.Linear(width, len(Links._fields) + 3)
        self.stated = nn.Linear(self.encoder.width, 2)

    def forward(self, batch: Batch, vectors: Tensor, features: Tensor, dropout: float) -> Links:
        nodes = drop(_at(self._states(batch, vectors, dropout), batch.positions), dropout)
        pairs = drop(self._pairs(batch, nodes, features), dropout / 2)
        *logits, winner, loser, holder = self.output(pairs).unbind(3)
        links = Links(*logits)
        is_side = having(batch, Role.SIDE)[..., None]  # (batch, nodes, 1)
        winner, loser, holder = (
            picks.masked_fill(~is_side, NEVER).log_softmax(1) for picks in (winner, loser, holder)
        )
        is_word = having(batch, Role.OUTCOME, Role.SCORE)[..., None]
        stated = self.stated(nodes).clamp(max=30).exp() * is_word  # (batch, words, win or draw)
        wins, draws = (
            ((winner.exp() * weights[:, None]) @ loser.exp().mT + 1e-20).log()
            for weights in stated.unbind(2)
        )
        draws = links.draws + draws
        return links._replace(
            beats=links.beats + wins,
            draws=torch.logaddexp(draws, draws.mT) - 2,  # Draws start out rare.
            partners=links.partners + links.partners.mT,
            takes=links.takes + holder,
        )

    def _states(self, batch: Batch, vectors: Tensor, dropout: float) -> Tensor:
        """(batch, time, 2 * hidden width)"""
        learned = functional.embedding(batch.symbols.clamp(max=_LEARNED_SYMBOLS), self.symbols)
        inputs = learned + self.project(drop(vectors, dropout))
        if dropout:  # A hidden character leaves only its cue, as an unknown word does.
            is_shown = torch.rand_like(inputs[..., 0]) > _HIDDEN_CHARACTERS
            inputs = inputs * (is_shown | (batch.symbols < FIRST_CHARACTER))[..., None]
        inputs = inputs + functional.embedding(batch.kinds, self.kinds)
        return self.encoder(drop(inputs, dropout), batch.symbols > 0)

    def _pairs(self, batch: Batch, nodes: Tensor, features: Tensor) -> Tensor:
        """(batch, nodes, nodes, width)"""
        first, second, factor = self.ends(nodes).chunk(3, dim=2)
        is_forwards = batch.positions[:, None] > batch.positions[..., None]
        between = torch.where(is_forwards[..., None], *self.between(features).chunk(2, dim=3))
        product = factor[:, :, None] * factor[:, None]
        return (first[:, :, None] + second[:, None] + product + between).relu()


def having(batch: Batch, *roles: Role) -> Tensor:
    """The nodes of these roles, and node 0: (batch, nodes)."""
    return torch.isin(batch.roles, batch.roles.new_tensor([Role.UNNAMED, *roles]))


def _pair_features(batch: Batch) -> Tensor:
    """What stands between two nodes, and how far apart they are: (batch, nodes, nodes, kinds)."""
    kinds = functional.one_hot(batch.kinds, len(KINDS))  # (batch, time, kinds)
    roles = functional.one_hot(batch.roles, len(Role) + 1)  # (batch, nodes, roles)
    own = torch.cat([_at(kinds, batch.positions), roles], dim=2).short()
    through = torch.cat([_at(kinds.cumsum(1), batch.positions), roles.cumsum(1)], dim=2).short()
    counts = ((through - own)[:, None] - through[:, :, None]).clamp(min=0)
    counts = counts + counts.transpose(1, 2)
    steps = (batch.positions[:, None] - batch.positions[..., None]).abs()
    is_far = steps[..., None] > steps.new_tensor(_DISTANCES)
    return torch.cat([counts > 0, counts[..., _REPEATED] > 1, is_far, batch.relations], 3).float()


def _at(sequences: Tensor, positions: Tensor) -> Tensor:
    return sequences.gather(1, positions[..., None].expand(-1, -1, sequences.shape[2]))
