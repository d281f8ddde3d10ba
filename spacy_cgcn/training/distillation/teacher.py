"""What a trained tagger says of unlabelled text, beyond its entities."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

from ...model.passages import Passages
from ...model.shim import TaggerShim


def score_tags(teacher: TaggerShim, passages: Passages) -> np.ndarray:
    """The emissions: (characters, tags), with zeros at the line breaks."""
    scores = np.zeros((len(passages.text), teacher.network.crf.num_tags), np.float32)
    for positions, emissions, mask in _emissions(teacher, passages):
        scores[positions[mask.cpu().numpy()]] = emissions[mask].cpu().numpy()
    return scores


@torch.no_grad()
def uncertainty(teacher: TaggerShim, passages: Passages) -> np.ndarray:
    """The negative log-probability of each passage's best path: (passages,)."""
    values = np.zeros(len(passages.starts))
    for positions, emissions, mask in _emissions(teacher, passages):
        rows = passages.starts.searchsorted(positions[:, 0])
        values[rows] = teacher.network.crf.uncertainty(emissions, mask).cpu().numpy()
    return values


@torch.no_grad()
def _emissions(
    teacher: TaggerShim, passages: Passages
) -> Iterator[tuple[np.ndarray, Tensor, Tensor]]:
    """Batches of positions (batch, time), scores (batch, time, tags) and mask (batch, time)."""
    network = teacher.network.eval()
    for positions, features, mask, _ in teacher.batches(passages):
        yield positions, network(features, mask), mask
