"""Readings as padded tensors."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from .reading import SYMBOLS, Reading, Role

# Ids below this are padding, the unknown character and the symbols of names and scores.
FIRST_CHARACTER = 2 + len(SYMBOLS)
N_RELATIONS = 10

_BATCH_CELLS = 8192  # Of symbols, or of pairs of nodes


class Batch(NamedTuple):
    symbols: Tensor  # (batch, time), 0 for padding
    kinds: Tensor  # (batch, time)
    roles: Tensor  # (batch, nodes), 0 for padding
    positions: Tensor  # (batch, nodes)
    relations: Tensor  # (batch, nodes, nodes, N_RELATIONS)


class Alphabet:
    def __init__(self, characters: str) -> None:
        self.characters = characters
        self._ids = {symbol: number for number, symbol in enumerate(SYMBOLS + characters, 2)}

    def batch(self, readings: Sequence[Reading], device: torch.device) -> Batch:
        return Batch(*(pad(a, device) for a in zip(*map(self._arrays, readings), strict=True)))

    def _arrays(self, reading: Reading) -> tuple[np.ndarray, ...]:
        return (
            np.array([self._ids.get(symbol, 1) for symbol in reading.symbols]),
            np.array(reading.kinds),
            np.array([node.role for node in reading.nodes]),
            np.array([node.position for node in reading.nodes]),
            _relations(reading),
        )


def _relations(reading: Reading) -> np.ndarray:
    """How a side stands to another node, beyond what the symbols show: (nodes, nodes, kinds)."""
    fields = [(n.role, ord(reading.symbols[n.position]), n.turn, n.listed) for n in reading.nodes]
    role, symbol, turn, listed = np.array(fields).T[:, :, None]  # Each (nodes, 1)
    is_side, is_unnamed = role == Role.SIDE, role == Role.UNNAMED
    sides, related = is_side & is_side.T, is_side & (is_side | (role == Role.RANK)).T
    lists = related & (listed > 1) & (listed > 1).T
    relations = np.broadcast_arrays(
        sides & reading.same_names(),
        sides & (symbol == symbol.T),
        related & (listed > 1),
        related & (listed > 1).T,
        lists & (turn == turn.T),
        lists & (turn != turn.T),
        lists & (listed == listed.T),
        lists & (listed - turn == (listed - turn).T),
        is_unnamed,
        is_unnamed.T,
    )
    return np.stack(relations, axis=2)


def pad(arrays: Sequence[np.ndarray], device: torch.device) -> Tensor:
    """Stacked, with zeros at the end of every axis."""
    padded = np.zeros((len(arrays), *np.max([a.shape for a in arrays], axis=0)), arrays[0].dtype)
    for row, array in enumerate(arrays):
        padded[row][tuple(slice(size) for size in array.shape)] = array
    return torch.as_tensor(padded, device=device)


def by_size(readings: Sequence[Reading]) -> Iterator[list[int]]:
    """The numbers of readings that make a batch with little padding and bounded memory."""
    sizes = [max(len(reading.symbols), len(reading.nodes) ** 2) for reading in readings]
    batch: list[int] = []
    for number in sorted(range(len(readings)), key=sizes.__getitem__):
        if batch and (len(batch) + 1) * sizes[number] > _BATCH_CELLS:
            yield batch
            batch = []
        batch.append(number)
    if batch:
        yield batch
