"""Lay a trained network's weights out as the kernel reads them."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from ..nn.crf import EntityCRF
from ..nn.embeddings import Embedder
from ..nn.encoders import BiLSTM, SelfAttention

# As in the headers
PANEL, HEAD, ONE = 16, 16, 8192

# Tables for these are small enough to multiply out to the width of the LSTM's gates.
_FOLDED_FEATURES = ("character", "word_tag")

Arrays = tuple[np.ndarray, ...]


class InputTables(NamedTuple):
    first_rows: dict[str, int]  # Where each folded feature starts in the gate tables
    dense: list[dict[str, np.ndarray]]  # For each other embedder, int16 tables to sum
    dense_width: int


def pack_lstm(embedders: list[Embedder], bilstm: BiLSTM) -> tuple[InputTables, Arrays]:
    lstms = [_for_tanh(layers[0]) for layers in (bilstm.rightward, bilstm.leftward)]
    weights = torch.cat([lstm["weight_ih_l0"] for lstm in lstms]).T  # (inputs, 2 * gates)
    bias = torch.cat([lstm["bias_ih_l0"] + lstm["bias_hh_l0"] for lstm in lstms])
    first_rows: dict[str, int] = {}
    folded: list[Tensor] = []
    dense, dense_weights = [], [weights[:0]]
    for embedder, share in zip(embedders, weights.split([e.width for e in embedders]), strict=True):
        tables = embedder.tables()
        if (name := embedder.reads[0]) in _FOLDED_FEATURES:
            first_rows[name] = sum(map(len, folded))
            folded.append((tables[name] @ share + (0 if folded else bias)).half())
        else:
            # (width,): no sum of one row from each table can be larger
            reach = torch.stack([table.abs().amax(0) for table in tables.values()]).sum(0) + 1e-9
            dense.append({name: _int16(table * (ONE / reach)) for name, table in tables.items()})
            dense_weights.append(share * reach[:, None])
    inputs = torch.cat(dense_weights)
    inputs = pad(inputs, (0, 0, 0, len(inputs) % 2))
    arrays: list[np.ndarray] = []
    for lstm, own, table in zip(
        lstms, inputs.chunk(2, 1), torch.cat(folded).chunk(2, 1), strict=True
    ):
        arrays += [*_pack_matrix(torch.cat([own, lstm["weight_hh_l0"].T])), _array(table)]
    return InputTables(first_rows, dense, len(inputs)), tuple(arrays)


def _for_tanh(lstm: nn.Module) -> dict[str, Tensor]:
    """Its weights with the three sigmoid gates halved, so that one tanh serves all four."""
    factors = torch.tensor([0.5, 0.5, 1.0, 0.5])[:, None]
    return {
        name: (weights.reshape(4, -1) * factors).view(weights.shape)
        for name, weights in lstm.named_parameters()
    }


def pack_attention(attention: SelfAttention, output: nn.Linear) -> Arrays:
    """The residual and two linear layers in a row fold into products with the tags' weights."""
    to_tags = _pad_tags(output.weight.T)  # (width, tags)
    tag_bias = _pad_tags(output.bias) + attention.merge.bias @ to_tags
    # With the bias as a last row: (width + 1, queries or keys or values, heads, head width)
    project = torch.cat([attention.project.weight.T, attention.project.bias[None]])
    project = project.unflatten(1, (3, attention.heads, -1))
    spare = HEAD - project.shape[-1]
    project[:, 0] *= project.shape[-1] ** -0.5
    direct = torch.cat([to_tags * attention.residual, tag_bias[None]])
    joined = torch.cat([pad(project, (0, spare)).flatten(1), direct], dim=1)
    merge = (attention.merge.weight.T @ to_tags).unflatten(0, (attention.heads, -1))
    merge = pad(merge, (0, 0, 0, spare)).flatten(0, 1)
    return (*_pack_matrix(joined[:-1]), _array(joined[-1]), _array(merge))


def pack_crf(crf: EntityCRF) -> Arrays:
    first, between, last = crf.legal_transitions()
    barred = torch.where(crf.permitted, 0.0, -torch.inf)
    scores = (between, torch.stack([first, last]), barred)
    weights = _pad_tags(torch.stack([between, between.T]).double().exp())
    return (*(_array(_pad_tags(table, -torch.inf)) for table in scores), _array(weights))


def _pack_matrix(weights: Tensor) -> Arrays:
    """(depth, columns) as a Matrix of matrix.h, for inputs between -ONE and ONE."""
    # Half of int32's range for the sums, which leaves room for rounding.
    by_sum, by_entry = weights.abs().sum(0) * ONE / 2**30, weights.abs().amax(0) / 32767
    steps = torch.maximum(by_sum, by_entry) + 1e-20
    panels = (weights / steps).unflatten(1, (-1, PANEL)).unflatten(0, (-1, 2)).permute(2, 0, 3, 1)
    return _int16(panels), _array(steps / ONE)


def _pad_tags(table: Tensor, value: float = 0.0) -> Tensor:
    return pad(table, (0, -table.shape[-1] % PANEL), value=value)


def _int16(tensor: Tensor) -> np.ndarray:
    return _array(tensor.round().to(torch.int16))


def _array(tensor: Tensor) -> np.ndarray:
    # torch's own allocations start on a cache line, which the kernel's loads like.
    return tensor.detach().clone(memory_format=torch.contiguous_format).numpy()
