"""Boundaries laid out in a frame: Albers equal-area kilometres, with the South China Sea inset."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

from ...spatial.geography import label_points
from .boundaries import Boundaries

Line = NDArray[np.float64]  # (points, 2): kilometres from the frame's top left corner

WIDTH, HEIGHT = 5260, 4200
INSET = (4560, 3360, 680, 820)  # left, top, width, height
DOTS = ("香港", "澳门")  # Too small to show a colour.

_WEST, _NORTH = -2680, 5990
_SEA = (2680, 3300, 4788, 5842)  # The part of the plane that the inset shows.
_TOLERANCE_KM = 4
_MOST_CITY_LABELS = 15
_CHARACTER_KM = 120
_EARTH_KM = 6371.0088
_PARALLELS, _MERIDIAN = np.radians([25, 47]), 105
_LABEL_SHIFTS = {
    "香港": (190, 70), "澳门": (-30, 130), "上海": (200, 0), "天津": (170, 40), "北京": (-20, -100),
    "台湾": (225, -135), "海南": (240, 20), "河北": (0, 40), "广东": (20, -30),
}  # fmt: skip


class Label(NamedTuple):
    """`ground` is the region under the text, which can be a neighbour, or nothing at sea."""

    name: str
    x: int
    y: int
    ground: str | None


@dataclass(frozen=True)
class Basemap:
    """`rings` holds each region's outlines, in the main frame and again in the inset."""

    rings: dict[str, list[Line]]
    lines: list[Line]
    labels: list[Label]
    built_in: bool


def project(degrees: ArrayLike) -> Line:
    lon, lat = np.radians(np.asarray(degrees) - (_MERIDIAN, 0)).T
    cone = np.sin(_PARALLELS).mean()
    constant = np.cos(_PARALLELS[0]) ** 2 + 2 * cone * np.sin(_PARALLELS[0])
    equator, radius = (
        _EARTH_KM * np.sqrt(constant - 2 * cone * np.sin(a)) / cone for a in (0, lat)
    )
    east, north = radius * np.sin(cone * lon), equator - radius * np.cos(cone * lon)
    return np.column_stack([east - _WEST, _NORTH - north])


def lay_out(boundaries: Boundaries, level: str, ranked: Sequence[str] = ()) -> Basemap:
    """Every province is named; of cities, the first of `ranked` that have room."""
    points = {name: project([point])[0] for name, point in label_points(level).items()}
    rings = {name: _framed(polygon) for name, polygon in boundaries.regions.items()}
    for name in DOTS:
        # Moved to the end, to be drawn over its neighbour.
        if rings.pop(name, None) is not None:
            rings[name] = _outlines(shapely.Point(points[name]).buffer(26, quad_segs=5))
    named = points if level == "province" else ranked[:_MOST_CITY_LABELS]
    labels = [_label(name, points[name], rings) for name in named if name in rings]
    return Basemap(
        rings={name: outlines for name, outlines in rings.items() if outlines},
        lines=[line for geometry in boundaries.lines for line in _framed(geometry)],
        labels=labels if level == "province" else _uncrowded(labels),
        built_in=boundaries.built_in,
    )


def _label(name: str, point: Line, rings: dict[str, list[Line]]) -> Label:
    x, y = map(int, point + _LABEL_SHIFTS.get(name, (0, 0)))
    if name not in _LABEL_SHIFTS:
        return Label(name, x, y, name)
    grounds = (
        region
        for region, outlines in rings.items()
        if any(
            len(ring) > 20 and shapely.contains_xy(shapely.Polygon(ring), x, y) for ring in outlines
        )
    )
    return Label(name, x, y, next(grounds, None))


def _uncrowded(labels: list[Label]) -> list[Label]:
    kept: list[Label] = []
    for label in labels:
        if all(
            abs(label.y - other.y) > _CHARACTER_KM
            or abs(label.x - other.x) > _CHARACTER_KM * len(label.name + other.name) / 2
            for other in kept
        ):
            kept.append(label)
    return kept


def _framed(geometry: Any) -> list[Line]:
    # Simplifying with the topology preserved keeps every islet.
    plane = shapely.simplify(shapely.transform(geometry, project), _TOLERANCE_KM)
    scale = INSET[2] / (_SEA[2] - _SEA[0])
    sea = _outlines(shapely.clip_by_rect(plane, *_SEA))
    main = _outlines(shapely.clip_by_rect(plane, 0, 0, WIDTH, HEIGHT))
    return main + [(line - _SEA[:2]) * scale + INSET[:2] for line in sea]


def _outlines(geometry: Any) -> list[Line]:
    """Holes run against their shell, which is how both renderers know them."""
    lines = []
    for part in shapely.get_parts(shapely.get_parts(geometry)):
        is_polygon = isinstance(part, shapely.Polygon)
        lines += list(shapely.get_rings(shapely.orient_polygons(part))) if is_polygon else [part]
    return [shapely.get_coordinates(line) for line in lines if not line.is_empty]


def svg_path(lines: list[Line], *, closed: bool) -> str:
    """Relative steps in whole kilometres: a fifth of the size of absolute ones."""
    commands = []
    for line in lines:
        points = np.rint(line).astype(int)
        steps = " ".join(map(str, np.diff(points, axis=0).ravel())).replace(" -", "-") or "0 0"
        commands.append(f"M{points[0, 0]} {points[0, 1]}l{steps}{'z' * closed}")
    return "".join(commands)
