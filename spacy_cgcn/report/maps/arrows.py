"""Lines drawn over a map: the centre's path, and flows."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ...spatial import Pattern
from ...spatial.geography import label_points
from ..drawing import ORANGE, spaced
from ..findings.explanations import route
from ..wording import Wording, amount
from .basemap import Label, Line, project

_MOST_FLOWS = 20
_THINNEST_KM, _THICKEST_KM = 13, 56
_CLEARANCE_KM = 60  # Between an arrow and the name of its region.
_LABEL_GAP_KM = 220
_CHARACTER_KM = 82  # A digit of a caption. A Chinese character is two, as in GB18030's bytes.


@dataclass(frozen=True)
class Stroke:
    """`width` is in the map's kilometres. A very short line is a dot."""

    lines: list[Line]
    width: float
    tip: str
    colour: str = ORANGE
    opacity: float = 1.0
    regions: tuple[str, ...] = ()


def centre_path(periods: Mapping[str, Pattern], words: Wording) -> tuple[list[Stroke], list[Label]]:
    centres = {words.period(k): (p.ellipse.lon, p.ellipse.lat) for k, p in periods.items()}
    if len(centres) < 2:
        return [], []
    labels, points = list(centres), project(np.array(list(centres.values()), dtype=float))
    legs = [np.linspace(start, end, 9) for start, end in pairwise(points)]
    heads = [_head(leg[:6], 70) for leg in legs if np.linalg.norm(leg[-1] - leg[0]) > 200]
    dots = [
        Stroke([np.array([point, point + 2])], 76 if len(points) < 8 else 44, label)
        for label, point in zip(labels, points, strict=True)
    ]
    # A caption stands on the side away from the rest of the path.
    is_west = points[:, 0] < points[:, 0].mean()
    widths = np.array([_CHARACTER_KM * len(label.encode("gb18030")) for label in labels])
    starts = points + np.outer(np.where(is_west, -widths - 70, 70), (1, 0))
    captions = [
        Label(labels[k], int(starts[k, 0]), int(starts[k, 1]), None)
        for k in spaced(starts, _LABEL_GAP_KM)
    ]
    return [Stroke([points, *heads], 16, ""), *dots], captions


def flow_arrows(pattern: Pattern, level: str, words: Wording) -> list[Stroke]:
    """The largest flows between regions, the thickest on top."""
    flows = [flow for flow in (pattern.flows.largest if pattern.flows else ()) if flow.km]
    points, strokes = label_points(level), []
    for flow in reversed(flows[:_MOST_FLOWS]):
        arc = _arc(*project([points[flow.origin], points[flow.destination]]))
        width = max(_THICKEST_KM * flow.volume / flows[0].volume, _THINNEST_KM)
        tip = f"{route(flow.origin, flow.destination, words)} {amount(flow.volume)}"
        lines, ends = [arc, _head(arc, 60 + width)], (flow.origin, flow.destination)
        strokes.append(Stroke(lines, width, tip, opacity=0.8, regions=ends))
    return strokes


def _arc(start: Line, end: Line) -> Line:
    """Bent to one side, so that a flow and its return stay apart."""
    chord = end - start
    margin = min(_CLEARANCE_KM / float(np.linalg.norm(chord)), 0.2)
    along = np.linspace(margin, 1 - margin, 15)[:, None]
    return start + along * chord + 0.6 * along * (1 - along) * np.array([chord[1], -chord[0]])


def _head(line: Line, size: float) -> Line:
    back = line[-2] - line[-1]
    back *= size / np.linalg.norm(back)
    side = 0.5 * np.array([back[1], -back[0]])
    return np.array([line[-1] + back + side, line[-1], line[-1] + back - side])
