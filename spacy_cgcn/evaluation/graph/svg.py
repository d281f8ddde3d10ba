"""Characters and their surroundings in the graph, as SVG."""

from itertools import islice

import networkx
import numpy as np

from ..page import template_folder
from ..summary import visible
from .character_graph import CharacterGraph

# How many neighbours are drawn for a chosen character, and for each of those.
_FAN_OUT = (12, 4)
_RADII = (27, 20, 14)  # Of a chosen character, a neighbour, and a neighbour's neighbour
_LENGTHS = (1.5, 1.0)  # Relative: of an edge to a neighbour, and of one from it
_GAP = 14
_MARGIN = max(_RADII) + _GAP


def draw(graph: CharacterGraph, centres: list[str]) -> str:
    drawn = _surroundings(graph, centres)
    places = _places(drawn)
    nodes = [(visible(n), places[n], ring, _RADII[ring]) for n, ring in drawn.nodes(data="ring")]
    return (
        template_folder()
        .get_template("graph.svg")
        .render(
            title="Neighbours of " + " ".join(map(visible, centres)),
            size=(np.max([*places.values()], axis=0) + _MARGIN).round().tolist(),
            nodes=nodes,
            edges=[(places[a], places[b], ring) for a, b, ring in drawn.edges(data="ring")],
        )
    )


def _surroundings(graph: CharacterGraph, centres: list[str]) -> networkx.Graph:
    """Each node and edge has its `ring`: the number of steps from the nearest centre."""
    drawn = networkx.Graph()
    drawn.add_nodes_from(centres, ring=0)
    for ring, count in enumerate(_FAN_OUT, 1):
        for node in [node for node, own in drawn.nodes(data="ring") if own == ring - 1]:
            for other in islice(graph.neighbours(node), count):
                if other not in drawn:
                    drawn.add_node(other, ring=ring)
                if not drawn.has_edge(node, other):
                    drawn.add_edge(node, other, ring=ring, length=_LENGTHS[ring - 1])
    return drawn


def _places(drawn: networkx.Graph) -> dict[str, list[float]]:
    """Parts that no edge joins are laid out apart, one under another."""
    places: dict[str, list[float]] = {}
    top = _MARGIN
    for members in networkx.connected_components(drawn):
        part = drawn.copy()  # A subgraph view would order its nodes by their hashes.
        part.remove_nodes_from(set(drawn) - members)
        layout = networkx.kamada_kawai_layout(part, weight="length", scale=42 * len(part) ** 0.5)
        radii = np.array([_RADII[ring] for _, ring in part.nodes(data="ring")])
        points = _spread(np.array([layout[node] for node in part]), radii + _GAP / 2)
        points = (points - points.min(axis=0) + (_MARGIN, top)).round(1)
        places |= zip(part, points.tolist(), strict=True)
        top = points[:, 1].max() + 2 * _MARGIN
    return places


def _spread(points: np.ndarray, radii: np.ndarray) -> np.ndarray:
    """Push (nodes, 2) points apart until their circles are clear: the layout knows no sizes."""
    for _ in range(300):
        offsets = points[:, None] - points  # (nodes, nodes, 2)
        distances = np.linalg.norm(offsets, axis=2).clip(min=1e-6)
        overlaps = (radii[:, None] + radii - distances).clip(min=0)
        np.fill_diagonal(overlaps, 0)
        if overlaps.max() < 1:
            break
        points = points + (offsets * (overlaps / distances / 2)[..., None]).sum(axis=1)
    return points
