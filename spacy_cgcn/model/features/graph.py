"""The character graph: who learns from whom."""

import random
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    import networkx

# networkx is imported inside functions: every `spacy.blank` imports this module.

_ROWS_AT_ONCE = 1024


def threshold_graph(vectors: np.ndarray, *, threshold: float) -> "networkx.Graph":
    """The paper's rule: join two characters whose cosine is above `threshold`."""
    import networkx

    graph = networkx.empty_graph(len(vectors))
    rows, unit = _directions(vectors)
    for position, row in enumerate(rows.tolist()):
        similar = rows[:position][unit[:position] @ unit[position] > threshold]
        graph.add_edges_from((row, other) for other in similar.tolist())
    return graph


def nearest_graph(vectors: np.ndarray, *, neighbours: int) -> "networkx.DiGraph":
    """Each character points to its nearest `neighbours` by cosine, after centring."""
    import networkx

    graph = networkx.empty_graph(len(vectors), networkx.DiGraph)
    rows, unit = _directions(vectors, centred=True)
    count = min(neighbours, len(rows) - 1)
    for first in range(0, len(rows) if count > 0 else 0, _ROWS_AT_ONCE):
        cosines = unit[first : first + _ROWS_AT_ONCE] @ unit.T  # (block, rows)
        np.fill_diagonal(cosines[:, first:], -np.inf)
        nearest = rows[np.argpartition(-cosines, count - 1, axis=1)[:, :count]]
        sources = np.repeat(rows[first : first + _ROWS_AT_ONCE], count)
        graph.add_edges_from(zip(sources.tolist(), nearest.ravel().tolist(), strict=True))
    return graph


def random_graph(vectors: np.ndarray, *, neighbours: int) -> "networkx.DiGraph":
    """A control for `nearest_graph`: as many neighbours, drawn by chance."""
    import networkx

    graph = networkx.empty_graph(len(vectors), networkx.DiGraph)
    rows = _directions(vectors)[0].tolist()
    for position, row in enumerate(rows):
        # spaCy seeds `random`. Skipping its own place keeps a character from drawing itself.
        drawn = random.sample(range(len(rows) - 1), min(neighbours, len(rows) - 1))
        graph.add_edges_from((row, rows[other + (other >= position)]) for other in drawn)
    return graph


def neighbour_lists(graph: "networkx.Graph") -> tuple[np.ndarray, np.ndarray]:
    """All neighbours, self-loops included (edges,), and each node's share of them (nodes + 1,)."""
    lists = [sorted({node, *graph.adj[node]}) for node in range(len(graph))]
    offsets = np.cumsum([0, *map(len, lists)])
    return np.concatenate(lists).astype(np.int32), offsets.astype(np.int32)


def _directions(vectors: np.ndarray, *, centred: bool = False) -> tuple[np.ndarray, np.ndarray]:
    """The rows that have a vector, and their unit vectors. Rows of zeros stay unconnected."""
    rows = np.flatnonzero(vectors.any(axis=1))
    table = vectors[rows]
    if centred and len(rows):
        table = table - table.mean(axis=0)
    return rows, table / np.linalg.norm(table, axis=1, keepdims=True).clip(min=1e-9)
