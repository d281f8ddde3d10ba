"""Lay a trained network's weights out as the kernel reads them."""

import math

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from ..nn.crf import EntityCRF
from ..nn.encoders import BiLSTM, SelfAttention
from ..nn.tags import BEGIN, END, MIDDLE, OUTSIDE, SINGLE

# As in the headers
PANEL, HEAD, ONE, DEPTH_STEP = 16, 16, 8192, 32
_LARGEST_WEIGHT = 24_000  # With an input added, it is still an int16.
_LARGEST_BYTE = 127

Arrays = tuple[np.ndarray, ...]


def pack_lstm(bilstm: BiLSTM, byte_depth: int) -> tuple[Arrays, Tensor]:
    """Both directions' recurrent matrices, and their input weights (inputs, 2 * gates)."""
    lstms = [_for_tanh(layers[0]) for layers in (bilstm.rightward, bilstm.leftward)]
    matrices: Arrays = ()
    for lstm in lstms:
        bias = lstm["bias_ih_l0"] + lstm["bias_hh_l0"]
        matrices += pack_matrix(lstm["weight_hh_l0"].T, bias, byte_depth)
    return matrices, torch.cat([lstm["weight_ih_l0"] for lstm in lstms]).T


def _for_tanh(lstm: nn.Module) -> dict[str, Tensor]:
    """Its weights with the three sigmoid gates halved, so that one tanh serves all four."""
    factors = torch.tensor([0.5, 0.5, 1.0, 0.5])[:, None]
    return {
        name: (weights.reshape(4, -1) * factors).view(weights.shape)
        for name, weights in lstm.named_parameters()
    }


def tag_order(n_tags: int) -> Tensor:
    """The network's number for each tag in the order of crf.h: (tags,)."""
    kinds = torch.arange(1, n_tags).view(-1, 4).T  # (positions, labels)
    outside = torch.tensor([OUTSIDE])
    return torch.cat([kinds[BEGIN], outside, kinds[SINGLE], kinds[END], kinds[MIDDLE]])


def pack_attention(
    attention: SelfAttention, output: nn.Linear, order: Tensor, byte_depth: int
) -> Arrays:
    """The residual and two linear layers in a row fold into products with the tags' weights."""
    to_tags = _pad_tags(output.weight[order].T)  # (width, tags)
    tag_bias = _pad_tags(output.bias[order]) + attention.merge.bias @ to_tags
    # With the bias as a last row: (width + 1, queries or keys or values, heads, head width)
    project = torch.cat([attention.project.weight.T, attention.project.bias[None]])
    project = project.unflatten(1, (3, attention.heads, -1))
    spare = HEAD - project.shape[-1]
    project[:, 0] *= project.shape[-1] ** -0.5 * math.log2(math.e)
    direct = torch.cat([to_tags * attention.residual, tag_bias[None]])
    joined = torch.cat([pad(project, (0, spare)).flatten(1), direct], dim=1)
    merge = (attention.merge.weight.T @ to_tags).unflatten(0, (attention.heads, -1))
    merge = pad(merge, (0, 0, 0, spare)).flatten(0, 1)
    return (*pack_matrix(joined[:-1], joined[-1], byte_depth), to_array(merge))


def pack_crf(crf: EntityCRF, order: Tensor) -> Arrays:
    first, between, last = crf.legal_transitions()
    n = len(order) // 4
    begins, opening, closing = order[:n], order[: 2 * n + 1], order[n : 3 * n + 1]
    ends, middles = order[2 * n + 1 : 3 * n + 1], order[3 * n + 1 :]
    block = between[closing][:, opening]
    inner = torch.stack([between[one, to] for to in (ends, middles) for one in (begins, middles)])
    barred = torch.where(crf.permitted, 0.0, -torch.inf)
    tables = (
        _pad_tags(block, -torch.inf),
        inner,
        _pad_tags(torch.stack([first, last])[:, order], -torch.inf),
        _pad_tags(barred[:, order], -torch.inf),
        _pad_tags(torch.stack([block, block.T]).double().exp()),
        inner.double().exp(),
    )
    return tuple(map(to_array, tables))


def pack_matrix(weights: Tensor, bias: Tensor, byte_depth: int) -> Arrays:
    """(depth, columns) and (columns,) as a Matrix of matrix.h, for inputs from -ONE to ONE.

    It is in 8 bits if its depth is at most `byte_depth`, and otherwise in 16.
    """
    weights = pad(weights, (0, 0, 0, -len(weights) % DEPTH_STEP if len(weights) else DEPTH_STEP))
    panels, corrections, steps = (_in_bytes if len(weights) <= byte_depth else _in_shorts)(weights)
    wrapped = corrections.numpy().astype(np.uint32)
    return to_array(panels), wrapped, to_array(steps / ONE), to_array(bias)


def _in_bytes(weights: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    steps = weights.abs().amax(0) / _LARGEST_BYTE + 1e-20
    whole = (weights / steps).round().to(torch.int8)
    return _panels(whole, 4), whole.sum(0), steps


def _in_shorts(weights: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    # Half of int32's range for the sums, which leaves room for rounding.
    by_sum, by_entry = weights.abs().sum(0) * ONE / 2**30, weights.abs().amax(0) / _LARGEST_WEIGHT
    steps = torch.maximum(by_sum, by_entry) + 1e-20
    whole = (weights / steps).round().long()
    early, late = whole.chunk(2)
    return _panels(whole.to(torch.int16), 2), (early * late).sum(0), steps


def _panels(weights: Tensor, group: int) -> Tensor:
    """From (depth, columns) to (columns / PANEL, depth / group, PANEL, group)."""
    return weights.unflatten(1, (-1, PANEL)).unflatten(0, (-1, group)).permute(2, 0, 3, 1)


def _pad_tags(table: Tensor, value: float = 0.0) -> Tensor:
    return pad(table, (0, -table.shape[-1] % PANEL), value=value)


def to_array(tensor: Tensor) -> np.ndarray:
    # torch's own allocations start on a cache line, which the kernel's loads like.
    return tensor.detach().clone(memory_format=torch.contiguous_format).numpy()
