"""A trained network, run by the kernel."""

import os
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module

import numpy as np
import torch

from ..nn.encoders import BiLSTM, SelfAttention
from ..nn.tagger import Tagger
from . import packing

try:
    _avx2 = import_module("._avx2", __package__)
except ImportError:  # It is built only where there is a C compiler, and loads only with AVX2.
    _avx2 = None  # type: ignore[assignment]

_CHARACTERS_PER_THREAD = 1000  # Fewer do not repay starting one.


def compile_tagger(network: Tagger) -> "CompiledTagger | None":
    """None if this machine or this network's shape needs the torch path."""
    if _avx2 is None or os.environ.get("CGCN_BACKEND") == "torch":
        return None
    match list(network.encoders):
        case [BiLSTM() as bilstm, SelfAttention() as attention] if (
            len(bilstm.rightward) == 1
            and bilstm.width % (2 * packing.LANES) == 0
            and attention.merge.in_features <= attention.heads * packing.HEAD
            and network.output.weight.device.type == "cpu"
        ):
            with torch.no_grad():
                return CompiledTagger(network, bilstm, attention)
    return None


class CompiledTagger:
    def __init__(self, network: Tagger, bilstm: BiLSTM, attention: SelfAttention) -> None:
        self._tables, self._lstm = packing.pack_lstm(network.embedder_list(), bilstm)
        self._attention = packing.pack_attention(attention, network.output)
        self._crf = packing.pack_crf(network.crf)
        self._state_width, self._padded_tags = bilstm.width, self._crf[0].shape[1]

    def __call__(
        self,
        features: Mapping[str, np.ndarray],
        starts: np.ndarray,
        lengths: np.ndarray,
        permissions: np.ndarray,
    ) -> tuple[np.ndarray, np.ndarray]:
        """The best tags, and each entity's confidence at its last character.

        These, the features and `permissions` have shape (characters,). The passages at `starts`
        must be non-empty and lie within them.
        """
        size = len(permissions)
        inputs, permissions = self._inputs(features, size), permissions.astype(np.uint8)
        states = np.empty((size, self._state_width), np.int16)
        emissions = np.empty((size, self._padded_tags), np.float32)
        path, confidences = np.zeros(size, np.int32), np.zeros(size, np.float32)

        def tag(share: slice) -> None:
            passages = (starts[share].astype(np.int32), lengths[share].astype(np.int32))
            _avx2.lstm(*passages, *self._lstm, *inputs, states)
            _avx2.attention(*passages, *self._attention, states, emissions)
            _avx2.crf(*passages, *self._crf, emissions, permissions, path, confidences)

        threads = min(torch.get_num_threads(), size // _CHARACTERS_PER_THREAD)
        if threads < 2:
            tag(slice(None))
        else:
            bounds = starts.searchsorted(np.linspace(0, size, threads + 1))
            # A pool for each call: one that outlived it would be lost to a forked child.
            with ThreadPoolExecutor(threads) as pool:
                list(pool.map(tag, map(slice, bounds, bounds[1:])))
        return path, confidences

    def _inputs(self, features: Mapping[str, np.ndarray], size: int) -> packing.Arrays:
        rows = np.empty((size, len(self._tables.first_rows)), np.int32)
        for column, (name, first_row) in enumerate(self._tables.first_rows.items()):
            rows[:, column] = features[name] + first_row
        dense, column = np.zeros((size, self._tables.dense_width), np.int16), 0
        for tables in self._tables.dense:
            total, *others = (table.take(features[name], axis=0) for name, table in tables.items())
            for other in others:
                total += other
            dense[:, column : column + total.shape[1]] = total
            column += total.shape[1]
        return rows, dense
