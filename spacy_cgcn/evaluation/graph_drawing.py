"""Characters and their surroundings in the graph, as SVG."""

from itertools import islice

import networkx
import numpy as np

from .character_graph import CharacterGraph
from .page import template_folder
from .summary import visible

# How many neighbours are drawn for a chosen character, and for each of those.
_FAN_OUT = (12, 4)
_RADII = (27, 20, 14)  # Of a chosen character, a neighbour, and a neighbour's neighbour
_GAP = 14


def draw(graph: CharacterGraph, centres: list[str]) -> str:
    drawn = _surroundings(graph, centres)
    rings = [drawn.nodes[node]["ring"] for node in drawn]
    radii = np.array([_RADII[ring] for ring in rings])
    layout = networkx.spring_layout(drawn, seed=0, iterations=200, scale=42 * len(drawn) ** 0.5)
    points = _spread(np.array([layout[node] for node in drawn]), radii + _GAP / 2)
    margin = max(_RADII) + _GAP
    points = (points - points.min(axis=0) + margin).round(1)
    places = dict(zip(drawn, points.tolist(), strict=True))
    return (
        template_folder()
        .get_template("graph.svg")
        .render(
            title="Neighbours of " + " ".join(map(visible, centres)),
            size=(points.max(axis=0) + margin).round().tolist(),
            nodes=list(zip(map(visible, drawn), points.tolist(), rings, radii, strict=True)),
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
                    drawn.add_edge(node, other, ring=ring)
    return drawn


def _spread(points: np.ndarray, radii: np.ndarray) -> np.ndarray:
    """Push (nodes, 2) points apart until their circles are clear: springs know no sizes."""
    for _ in range(300):
        offsets = points[:, None] - points  # (nodes, nodes, 2)
        distances = np.linalg.norm(offsets, axis=2).clip(min=1e-6)
        overlaps = (radii[:, None] + radii - distances).clip(min=0)
        np.fill_diagonal(overlaps, 0)
        if overlaps.max() < 1:
            break
        points = points + (offsets * (overlaps / distances / 2)[..., None]).sum(axis=1)
    return points
