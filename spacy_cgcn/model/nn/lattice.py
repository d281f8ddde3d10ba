"""Dynamic programmes over tag paths.

Shapes: `emissions` is (batch, time, tags) with -inf for a ruled-out tag; `mask` is (batch, time),
true up to each sequence's length, which is at least 1. Illegal transitions score -inf.
"""

from typing import Any, NamedTuple

import torch
from torch import Tensor

# A possible tag counts as at most this far below the best one, so that sums never underflow.
_SCORE_RANGE = 150.0


class Transitions(NamedTuple):
    first: Tensor  # (tags,)
    between: Tensor  # (from, to)
    last: Tensor  # (tags,)


class Lattice:
    """Forward-backward sums.

    It multiplies rescaled probabilities in float64, which takes a matrix product a step where
    log space would take tags² exponentials. Its tensors are time-major: (time, batch, tags).
    """

    def __init__(self, emissions: Tensor, mask: Tensor, transitions: Transitions) -> None:
        scores = emissions.double().transpose(0, 1).clone(memory_format=torch.contiguous_format)
        self.mask = mask.T
        self.last_steps = (mask.sum(1) - 1, torch.arange(len(mask), device=mask.device))
        scores[0] += transitions.first
        scores[self.last_steps] += transitions.last
        scores.masked_fill_(~self.mask[..., None], 0.0)
        best = scores.amax(2, keepdim=True)
        self.weights = (scores - best).clamp_(min=-_SCORE_RANGE).exp_() * scores.isfinite()
        self.between = transitions.between.double().exp()
        self.forward = self._sum_forward()
        self.backward = self._sum_backward()
        self.log_partition = ((self.scales.log() + best)[..., 0] * self.mask).sum(0)

    def _sum_forward(self) -> Tensor:
        forward = self.weights.clone()
        scales, previous = [], None
        for current in forward:
            if previous is not None:
                current *= previous @ self.between
            scales.append(current.sum(1, keepdim=True))
            previous = current.div_(scales[-1])
        self.scales = torch.stack(scales)  # (time, batch, 1)
        self.weights /= self.scales
        return forward

    def _sum_backward(self) -> Tensor:
        steps = [torch.ones_like(self.weights[0])]
        for weights, inside in zip(self.weights.flip(0)[:-1], self.mask.flip(0), strict=False):
            steps.append(torch.where(inside[:, None], (weights * steps[-1]) @ self.between.T, 1.0))
        return torch.stack(steps[::-1])

    def marginals(self) -> Tensor:
        """The probability of each tag at each step: (time, batch, tags), 0 in the padding."""
        return self.forward * self.backward * self.mask[..., None]

    def transition_counts(self, sequence_weights: Tensor) -> Tensor:
        """How often each transition is expected, summed over the weighted sequences: (from, to)."""
        after = self.weights * self.backward * (self.mask * sequence_weights)[..., None]
        return self.forward[:-1].flatten(0, 1).T @ after[1:].flatten(0, 1) * self.between

    def stretch_probabilities(
        self, path: Tensor, rows: Tensor, first: Tensor, last: Tensor
    ) -> Tensor:
        """The probability that steps `first` to `last` of sequences `rows` are as in `path`."""
        tags = path.T[..., None]
        forward, weights, backward = (
            table.gather(2, tags)[..., 0] for table in (self.forward, self.weights, self.backward)
        )
        weights[1:] *= self.between[tags[:-1, :, 0], tags[1:, :, 0]]
        along = weights.log().cumsum(0)
        inner = along[last, rows] - along[first, rows]
        total = forward[first, rows].log() + inner + backward[last, rows].log()
        return total.exp().nan_to_num().clamp(max=1)


class LogPartition(torch.autograd.Function):
    """The log of the summed scores of all paths, (batch,). Its gradient is the marginals."""

    @staticmethod
    def forward(ctx: Any, emissions: Tensor, mask: Tensor, *transitions: Tensor) -> Tensor:
        ctx.lattice = Lattice(emissions, mask, Transitions(*transitions))
        return ctx.lattice.log_partition.to(emissions.dtype, copy=True)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        lattice, (gradient,) = ctx.lattice, gradients
        marginals = (lattice.marginals() * gradient[:, None]).to(gradient.dtype)
        return (
            marginals.transpose(0, 1),
            None,
            marginals[0].sum(0),
            lattice.transition_counts(gradient).to(gradient.dtype),
            marginals[lattice.last_steps].sum(0),
        )


def best_path(emissions: Tensor, mask: Tensor, transitions: Transitions) -> Tensor:
    """Viterbi: the tags of the highest-scoring path, (batch, time), 0 in the padding."""
    steps = [emissions[:, 0] + transitions.first]
    for scores in emissions.unbind(1)[1:]:
        steps.append((steps[-1][:, :, None] + transitions.between).amax(1) + scores)
    # Finding each step's predecessor on the way back is cheaper than keeping every argmax.
    path = []
    into, onward = transitions.between.T, transitions.last
    for scores, inside in zip(reversed(steps), mask.flip(1).unbind(1), strict=True):
        path.append((scores + onward).argmax(1))
        onward = torch.where(inside[:, None], into[path[-1]], transitions.last)
    return torch.stack(path[::-1], 1) * mask
