"""Prediction with fixed weights, by the fastest means that the machine offers."""

import os
from collections.abc import Iterator, Mapping

import numpy as np
import torch
from torch import Tensor

from .features.inventory import Inventory
from .kernel.compiled import compile_tagger
from .nn.tagger import Tagger
from .nn.tags import BEGIN, END, SINGLE
from .passages import Entities, Passages

Features = Mapping[str, np.ndarray]

_BATCH_CELLS = 4096
_IMPORTING_PROCESS = os.getpid()


class Predictor:
    """Keeps what it derives from the weights, so it must be made anew when they change."""

    def __init__(self, network: Tagger) -> None:
        _avoid_forked_thread_pool()
        self._network = network.eval()
        self._compiled = compile_tagger(network)
        with torch.no_grad():
            self._tables = [] if self._compiled else [e.tables() for e in network.embedder_list()]

    def find_entities(self, inventory: Inventory, passages: Passages) -> Entities:
        return self(inventory.encode(passages.text, self._network.reads), passages)

    def __call__(self, features: Features, passages: Passages) -> Entities:
        if self._compiled is None:
            return self._with_torch(features, passages)
        path, confidences = self._compiled(
            features, passages.starts, passages.lengths, passages.annotations
        )
        inside = path.nonzero()[0]
        labels, positions = np.divmod(path[inside] - 1, 4)
        opening = (positions == BEGIN) | (positions == SINGLE)
        lasts = inside[(positions == END) | (positions == SINGLE)]
        return Entities(inside[opening], lasts + 1, labels[opening], confidences[lasts])

    @torch.no_grad()
    def _with_torch(self, features: Features, passages: Passages) -> Entities:
        _avoid_forked_thread_pool()
        network, found = self._network, []
        for positions, ids, mask, permissions in padded(features, passages, network):
            embedded = [
                torch.stack([table[ids[name]] for name, table in tables.items()]).sum(0)
                for tables in self._tables
            ]
            decoded = network.crf.entities(network.score(embedded, mask), mask, permissions)
            rows, *fields = (field.cpu().numpy() for field in decoded)
            found.append(Entities(*fields).shifted(positions[rows, 0]))
        return Entities.concatenate(found).in_order()


def padded(
    features: Features, passages: Passages, network: Tagger
) -> Iterator[tuple[np.ndarray, dict[str, Tensor], Tensor, Tensor]]:
    """Batches of positions in the text, features, mask and annotations; all (batch, time)."""
    device = network.output.weight.device
    for positions, mask in passages.padded_batches(_BATCH_CELLS):
        tensors = {
            name: torch.as_tensor(ids[positions], dtype=torch.int64, device=device)
            for name, ids in {**features, "annotations": passages.annotations}.items()
        }
        annotations = tensors.pop("annotations")
        yield positions, tensors, torch.as_tensor(mask, device=device), annotations


def _avoid_forked_thread_pool() -> None:
    # A forked child inherits its parent's pool without the threads, and would wait for ever.
    if os.getpid() != _IMPORTING_PROCESS:
        torch.set_num_threads(1)
