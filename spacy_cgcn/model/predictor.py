"""Prediction with fixed weights, by the fastest means that the machine offers."""

import os
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from threading import Lock

import numpy as np
import torch
from torch import Tensor

from .features.inventory import Inventory
from .kernel.compiled import compile_tagger
from .nn.tagger import Tagger
from .passages import Entities, Passages

Features = Mapping[str, np.ndarray]

# Padded characters in a batch for torch: a GPU needs many more to keep it busy.
_BATCH_CELLS, _GPU_BATCH_CELLS = 4096, 32_768
_CHUNK = 4096  # Characters for one call of the kernel, whose states then stay in the cache
_CHARACTERS_PER_THREAD = 500  # Fewer do not repay starting one.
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
        _check(passages)
        reads = self._network.reads
        if self._compiled is None:
            return self(inventory.encode(passages.text, reads), passages)

        # Features take the GIL. Threads that shared it would all reach the kernel late.
        turn = Lock()

        def tag(chunk: tuple[int, Passages]) -> Entities:
            offset, part = chunk
            with turn:
                features = inventory.encode(part.text, reads)
            return self(features, part).shifted(offset)

        threads = min(torch.get_num_threads(), len(passages.text) // _CHARACTERS_PER_THREAD)
        if threads < 2:
            return Entities.concatenate(list(map(tag, _chunks(passages, 1))))
        # A pool for each call: one that outlived it would be lost to a forked child.
        with ThreadPoolExecutor(threads) as pool:
            return Entities.concatenate(list(pool.map(tag, _chunks(passages, threads))))

    def __call__(self, features: Features, passages: Passages) -> Entities:
        return (self._compiled or self._with_torch)(features, passages)

    @torch.no_grad()
    def _with_torch(self, features: Features, passages: Passages) -> Entities:
        _avoid_forked_thread_pool()
        network, found = self._network, []
        cells = _BATCH_CELLS if network.output.weight.is_cpu else _GPU_BATCH_CELLS
        for positions, ids, mask, permissions in padded(features, passages, network, cells):
            embedded = [
                torch.stack([table[ids[name]] for name, table in tables.items()]).sum(0)
                for tables in self._tables
            ]
            decoded = network.crf.entities(network.score(embedded, mask), mask, permissions)
            rows, *fields = (field.cpu().numpy() for field in decoded)
            found.append(Entities(*fields).shifted(positions[rows, 0]))
        return Entities.concatenate(found).in_order()


def padded(
    features: Features, passages: Passages, network: Tagger, cells: int = _BATCH_CELLS
) -> Iterator[tuple[np.ndarray, dict[str, Tensor], Tensor, Tensor]]:
    """Batches of positions in the text, features, mask and annotations; all (batch, time)."""
    device = network.output.weight.device
    for positions, mask in passages.padded_batches(cells):
        tensors = {
            name: torch.as_tensor(ids[positions], dtype=torch.int64, device=device)
            for name, ids in {**features, "annotations": passages.annotations}.items()
        }
        annotations = tensors.pop("annotations")
        yield positions, tensors, torch.as_tensor(mask, device=device), annotations


def _check(passages: Passages) -> None:
    text, starts, lengths, annotations = passages
    if not (len(starts) == len(lengths) > 0 and len(annotations) == len(text)):
        raise ValueError("passages need a start and a length each, and an annotation a character")
    room = np.diff(starts, append=len(text))
    if starts[0] < 0 or ((lengths < 1) | (lengths >= room)).any():
        raise ValueError("passages must be non-empty and in order, each with a character after it")


def _chunks(passages: Passages, threads: int) -> Iterator[tuple[int, Passages]]:
    """Parts of about one size, as many for each thread, and where each starts in the text."""
    text, starts, lengths, annotations = passages
    count = -(-len(text) // (_CHUNK * threads)) * threads
    firsts = starts.searchsorted(np.arange(count) * len(text) // count).tolist()
    for first, stop in pairwise(sorted({*firsts, len(starts)})):
        own = slice(int(starts[first]), int(starts[stop - 1] + lengths[stop - 1] + 1))
        shifted = starts[first:stop] - own.start
        yield own.start, Passages(text[own], shifted, lengths[first:stop], annotations[own])


def _avoid_forked_thread_pool() -> None:
    # A forked child inherits its parent's pool without the threads, and would wait for ever.
    if os.getpid() != _IMPORTING_PROCESS:
        torch.set_num_threads(1)
