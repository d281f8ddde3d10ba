"""Multiply the features' tables by the LSTM's input weights ahead of time, where memory allows.

A folded row takes 16 bytes for each of the LSTM's units, so only the commonest words get one.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from ..nn.embeddings import Embedder
from .packing import ONE, Arrays, pack_matrix, to_array

_COMMON_WORDS = 8192  # Word vectors come commonest first.
_MOST_ROWS = 50_000  # Of any other table
_ROWS_AT_ONCE = 256
_LARGEST_SUM = 32_000
_CACHE_LINE = 64


class Table(NamedTuple):
    """A feature's id, less `offset` and kept from 0 to `last`, gives the row."""

    feature: str
    rows: np.ndarray
    column: int = 0  # Among the LSTM's inputs, if it is not folded
    offset: int = 0
    last: int | None = None

    def row_numbers(self, ids: np.ndarray) -> np.ndarray:
        if self.offset:
            return np.maximum(ids - self.offset, 0)
        return ids if self.last is None else np.minimum(ids, self.last)


def fold_inputs(
    embedders: list[Embedder], weights: Tensor, byte_depth: int
) -> tuple[list[Table], Arrays, np.ndarray]:
    """For input weights (inputs, 2 * gates): the tables, both matrices and scales of inputs.h."""
    common: list[tuple[str, Tensor, Tensor, bool]] = []
    dense, dense_weights = [], weights[:0]
    for embedder, share in zip(embedders, weights.split([e.width for e in embedders]), strict=True):
        limit = _COMMON_WORDS if "word" in embedder.reads else _MOST_ROWS
        tables = embedder.tables()
        common += [(name, t[:limit], share, len(t) > limit) for name, t in tables.items()]
        rare = {name: table[limit:] for name, table in tables.items() if len(table) > limit}
        if rare:
            # (width,): no sum of one row from each table can be larger
            reach = torch.stack([table.abs().amax(0) for table in rare.values()]).sum(0) + 1e-9
            for name, table in rare.items():
                rows = pad((table * (ONE / reach)).round().to(torch.int16), (0, 0, 1, 0))
                dense.append(Table(name, to_array(rows), len(dense_weights), limit - 1))
            dense_weights = torch.cat([dense_weights, share * reach[:, None]])
    steps = (
        torch.stack([_reach(t, share) for _, t, share, _ in common]).sum(0) / _LARGEST_SUM + 1e-20
    )
    folded = [
        Table(name, _fold(table, share / steps, has_rare), last=len(table) if has_rare else None)
        for name, table, share, has_rare in common
    ]
    no_bias = torch.zeros(weights.shape[1] // 2)
    matrices = tuple(
        a for own in dense_weights.chunk(2, 1) for a in pack_matrix(own, no_bias, byte_depth)
    )
    return folded + dense, matrices, to_array(steps.view(2, -1) / 2**16)


def _reach(table: Tensor, weights: Tensor) -> Tensor:
    """For each gate, a bound on the table's product: exact where that is cheap."""
    if len(table) < _COMMON_WORDS:
        return (table @ weights).abs_().amax(0)
    return table.norm(dim=1).max() * weights.norm(dim=0)


def _fold(table: Tensor, weights: Tensor, has_rare: bool) -> np.ndarray:
    """(ids, 2 directions, gates / 2, 2) in int16, with a last row of zeros for any rare ids."""
    paired = weights.unflatten(1, (2, 2, -1)).transpose(2, 3).flatten(1)
    rows = _in_large_pages(len(table) + has_rare, paired.shape[1])
    rows[-1] = 0
    for part, place in zip(
        table.split(_ROWS_AT_ONCE), rows[: len(table)].split(_ROWS_AT_ONCE), strict=True
    ):
        place.copy_((part @ paired).round_())
    return rows.unflatten(1, (2, -1, 2)).numpy()


def _in_large_pages(rows: int, columns: int) -> Tensor:
    """Empty int16, on a cache line. Unlike torch, numpy asks for pages that suit random reads."""
    memory = np.empty(2 * rows * columns + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return torch.from_numpy(memory[start : start - _CACHE_LINE].view(np.int16)).view(rows, columns)
