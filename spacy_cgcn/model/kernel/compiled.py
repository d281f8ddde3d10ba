"""A trained network, run by the kernel."""

from collections.abc import Mapping
from types import ModuleType

import numpy as np
import torch

from ..nn.encoders import BiLSTM, SelfAttention
from ..nn.tagger import Tagger
from ..nn.tags import BEGIN, END, SINGLE
from ..passages import Entities, Passages
from . import packing
from .builds import chosen_build
from .folding import fold_inputs


def compile_tagger(network: Tagger) -> "CompiledTagger | None":
    """None if this machine or this network's shape needs the torch path."""
    build = chosen_build()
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
        self._tag, byte_depth = build.tag, build.MOST_BYTE_DEPTH
        order = packing.tag_order(network.crf.num_tags)
        self._tags = order.numpy()
        recurrent, input_weights = packing.pack_lstm(bilstm, byte_depth)
        self._tables, inputs, scales = fold_inputs(
            network.embedder_list(), input_weights, byte_depth
        )
        self._weights = (
            *recurrent,
            *inputs,
            *packing.pack_attention(attention, network.output, order, byte_depth),
            *packing.pack_crf(network.crf, order),
            scales,
            np.array([table.column for table in self._tables], np.int32),
        )

    def __call__(self, features: Mapping[str, np.ndarray], passages: Passages) -> Entities:
        """Raises `ValueError` if the passages and features (characters,) do not fit together."""
        arrays = self.arguments(features, passages)
        self._tag(*arrays)
        path, confidences = self._tags.take(arrays[3]), arrays[4]
        inside = path.nonzero()[0]
        labels, positions = np.divmod(path[inside] - 1, 4)
        opening = (positions == BEGIN) | (positions == SINGLE)
        lasts = inside[(positions == END) | (positions == SINGLE)]
        return Entities(inside[opening], lasts + 1, labels[opening], confidences[lasts])

    def arguments(self, features: Mapping[str, np.ndarray], passages: Passages) -> list[np.ndarray]:
        """In the order of tagger.h, with the outputs blank."""
        size, outside = len(passages.annotations), len(self._tags) // 4
        # Longest first, so that the LSTM's slots run out of work together.
        order = np.argsort(-passages.lengths)
        return [
            _int32(passages.starts[order]),
            _int32(passages.lengths[order]),
            passages.annotations.astype(np.uint8),
            np.full(size, outside, np.int32),
            np.zeros(size, np.float32),
            *self._weights,
            *(
                a
                for t in self._tables
                for a in (t.row_numbers(_int32(features[t.feature])), t.rows)
            ),
        ]


def _int32(numbers: np.ndarray) -> np.ndarray:
    return numbers.astype(np.int32, order="C", casting="same_kind", copy=False)
