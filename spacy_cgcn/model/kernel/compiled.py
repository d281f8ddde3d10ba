"""A trained network, run by the kernel."""

import os
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from types import ModuleType

import numpy as np
import torch

from ...errors import InputError
from ..nn.encoders import BiLSTM, SelfAttention
from ..nn.tagger import Tagger
from . import packing

BUILDS = ("vnni", "avx512", "avx2")  # The fastest first
_CHARACTERS_PER_THREAD = 1000  # Fewer do not repay starting one.


def load_build(name: str) -> ModuleType | None:
    """A build exists only where there was a C compiler, and loads only on a CPU that can run it."""
    try:
        return import_module(f"._{name}", __package__)
    except ImportError:
        return None


def compile_tagger(network: Tagger) -> "CompiledTagger | None":
    """None if this machine or this network's shape needs the torch path."""
    backend = os.environ.get("CGCN_BACKEND")
    if backend and backend not in (*BUILDS, "torch"):
        choices = ", ".join(BUILDS)
        raise InputError(f"CGCN_BACKEND is {backend!r}; unset it, or give {choices} or torch")
    build = next(filter(None, map(load_build, [backend] if backend else BUILDS)), None)
    if build is None:
        return None
    match list(network.encoders):
        case [BiLSTM() as bilstm, SelfAttention() as attention] if (
            len(bilstm.rightward) == 1
            and network.character_encoder is None
            and bilstm.width % (2 * packing.PANEL) == 0
            and attention.merge.in_features <= attention.heads * packing.HEAD
            and network.output.weight.device.type == "cpu"
        ):
            with torch.no_grad():
                return CompiledTagger(build, network, bilstm, attention)
    return None


class CompiledTagger:
    def __init__(
        self, build: ModuleType, network: Tagger, bilstm: BiLSTM, attention: SelfAttention
    ) -> None:
        self._lstm_step, self._attention_step, self._crf_step = (
            build.lstm,
            build.attention,
            build.crf,
        )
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
            self._lstm_step(*passages, *self._lstm, *inputs, states)
            self._attention_step(*passages, *self._attention, states, emissions)
            self._crf_step(*passages, *self._crf, emissions, permissions, path, confidences)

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
