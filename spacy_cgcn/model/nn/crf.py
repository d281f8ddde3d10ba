"""A CRF over entity tags: pytorch-crf's, with legal paths only, partial labels and confidences."""

from typing import NamedTuple

import torch
import torchcrf
from torch import Tensor

from . import tags as scheme
from .lattice import Lattice, LogPartition, Transitions, best_path

# Above 1, a student also learns which wrong answers its teacher finds the least wrong.
TEMPERATURE = 2.0


class Decoded(NamedTuple):
    """Entities in reading order; every field has shape (entities,)."""

    rows: Tensor
    starts: Tensor
    ends: Tensor  # exclusive
    labels: Tensor
    confidences: Tensor


class EntityCRF(torchcrf.CRF):
    """`emissions` is (batch, time, tags); `mask`, `gold` and `permissions` are (batch, time)."""

    legal_first: Tensor
    legal_between: Tensor
    legal_last: Tensor
    permitted: Tensor

    def __init__(self, n_labels: int) -> None:
        super().__init__(scheme.count_tags(n_labels), batch_first=True)
        names = ("legal_first", "legal_between", "legal_last", "permitted")
        tables = (*scheme.legal_transitions(n_labels), scheme.tags_permitted(n_labels))
        for name, table in zip(names, tables, strict=True):
            self.register_buffer(name, table, persistent=False)

    def legal_transitions(self) -> Transitions:
        return Transitions(
            self.start_transitions.where(self.legal_first, -torch.inf),
            self.transitions.where(self.legal_between, -torch.inf),
            self.end_transitions.where(self.legal_last, -torch.inf),
        )

    def loss(self, emissions: Tensor, gold: Tensor, mask: Tensor) -> Tensor:
        """The summed negative log-likelihood of all paths that agree with the known tags."""
        unknown = gold == scheme.UNKNOWN
        if not unknown.any():
            return -self(emissions, gold, mask, reduction="sum")
        agrees = unknown[..., None] | (gold[..., None] == torch.arange(self.num_tags).to(gold))
        agreeing = self.log_partition(emissions.where(agrees, -torch.inf), mask)
        return (self.log_partition(emissions, mask) - agreeing).sum()

    def divergence(
        self, emissions: Tensor, mask: Tensor, teacher: "EntityCRF", teacher_emissions: Tensor
    ) -> Tensor:
        """The summed KL divergence from a teacher's distribution over paths to this one's.

        Both are softened by a temperature, whose square keeps the gradient's size as it was.
        Labels added since the teacher was trained are left out: it knows nothing of them.
        """
        known = slice(teacher.num_tags)
        emissions = emissions[..., known]
        own = Transitions(*(t[(known,) * t.ndim] / TEMPERATURE for t in self.legal_transitions()))
        lattice = teacher.softened(teacher_emissions, mask)
        tags = lattice.marginals()  # (time, batch, tags)
        transitions = lattice.transition_counts(emissions.new_ones(len(mask)))  # (from, to)
        first, last = tags[0].sum(0), tags[lattice.last_steps].sum(0)
        # By how much the teacher's paths score higher there than here, on average
        lead = (
            (tags.transpose(0, 1) * (teacher_emissions - emissions)).sum()
            + (transitions * (teacher.transitions - self.transitions[known, known])).sum()
            + (first * (teacher.start_transitions - self.start_transitions[known])).sum()
            + (last * (teacher.end_transitions - self.end_transitions[known])).sum()
        )
        sums = LogPartition.apply(emissions / TEMPERATURE, mask, *own) - lattice.log_partition
        return TEMPERATURE**2 * sums.sum() + TEMPERATURE * lead

    def softened(self, emissions: Tensor, mask: Tensor) -> Lattice:
        """The distribution over paths that a student learns from this teacher."""
        transitions = Transitions(*(scores / TEMPERATURE for scores in self.legal_transitions()))
        return Lattice(emissions / TEMPERATURE, mask, transitions)

    def uncertainty(self, emissions: Tensor, mask: Tensor) -> Tensor:
        """The negative log-probability of the best path: (batch,)."""
        emissions = emissions.double()  # Of a sure path, it is a small difference of large sums.
        return -self(
            emissions, best_path(emissions, mask, self.legal_transitions()), mask, reduction="none"
        )

    def decode(self, emissions: Tensor, mask: Tensor | None = None) -> list[list[int]]:
        """Each sequence's best path. pytorch-crf's own would take illegal transitions."""
        mask = emissions.new_ones(emissions.shape[:2]).bool() if mask is None else mask.bool()
        paths = best_path(emissions, mask, self.legal_transitions())
        return [path[inside].tolist() for path, inside in zip(paths, mask, strict=True)]

    def log_partition(self, emissions: Tensor, mask: Tensor) -> Tensor:
        return LogPartition.apply(emissions, mask, *self.legal_transitions())

    def _compute_score(self, emissions: Tensor, tags: Tensor, mask: Tensor) -> Tensor:
        # pytorch-crf's own takes a step at a time, each with a gradient the size of `emissions`.
        # Time-major: (time, batch, tags) and twice (time, batch) to (batch,)
        pairs = tags[:-1] * self.num_tags + tags[1:]
        between = self.transitions.flatten().index_select(0, pairs.flatten()).view_as(pairs)
        own = emissions.gather(2, tags[..., None])[..., 0]
        last = tags.gather(0, mask.sum(0, keepdim=True) - 1)[0]
        ends = self.start_transitions[tags[0]] + self.end_transitions[last]
        return ends + (own * mask).sum(0) + (between.to(own) * mask[1:]).sum(0)

    def _compute_normalizer(self, emissions: Tensor, mask: Tensor) -> Tensor:
        # pytorch-crf calls this, time-major, to normalise its likelihood.
        return self.log_partition(emissions.transpose(0, 1), mask.T)

    def entities(self, emissions: Tensor, mask: Tensor, permissions: Tensor) -> Decoded:
        """The best path's entities, each with the probability of exactly that span and label."""
        emissions = emissions.where(self.permitted[permissions], -torch.inf)
        transitions = self.legal_transitions()
        path = best_path(emissions, mask, transitions)
        inside = path != scheme.OUTSIDE
        rows, first = (inside & self.legal_first[path]).nonzero(as_tuple=True)
        _, last = (inside & self.legal_last[path]).nonzero(as_tuple=True)
        confidences = Lattice(emissions, mask, transitions).stretch_probabilities(
            path, rows, first, last
        )
        return Decoded(rows, first, last + 1, (path[rows, first] - 1) // 4, confidences)


class Softmax(EntityCRF):
    """No CRF: each character's tag is learned on its own, and every legal transition scores 0."""

    def __init__(self, n_labels: int) -> None:
        super().__init__(n_labels)
        for scores in self.parameters():
            scores.requires_grad_(False).zero_()

    def loss(self, emissions: Tensor, gold: Tensor, mask: Tensor) -> Tensor:
        return torch.nn.functional.cross_entropy(
            emissions[mask], gold[mask], ignore_index=scheme.UNKNOWN, reduction="sum"
        )


class Hinge(Softmax):
    """A multi-class SVM's loss: each known tag must beat its best rival by 1."""

    def loss(self, emissions: Tensor, gold: Tensor, mask: Tensor) -> Tensor:
        known = mask & (gold != scheme.UNKNOWN)
        scores, right = emissions[known], gold[known, None]  # (characters, tags), (characters, 1)
        rivals = scores.scatter(1, right, -torch.inf).amax(1, keepdim=True)
        return (1 + rivals - scores.gather(1, right)).relu().sum()
