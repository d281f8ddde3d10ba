"""The shapes that a map draws, in degrees: the built-in ones, or a user's GeoJSON."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import shapely
from shapely.errors import ShapelyError
from shapely.geometry import shape

from ...chinese.places.resolver import Place, resolve
from ...errors import InputError
from ...io.decoding import read_text
from ...spatial.geography import dashed_line, shapes
from ...spatial.regions import region_of, units

MAX_GEOJSON_BYTES = 200 << 20


@dataclass(frozen=True)
class Boundaries:
    """`lines` are drawn but never coloured: the dashed line, and features that are no region."""

    regions: dict[str, Any]
    lines: list[Any]
    built_in: bool


def built_in_boundaries(level: str) -> Boundaries:
    return Boundaries(shapes(level), [dashed_line()], built_in=True)


def read_boundaries(path: Path, level: str) -> Boundaries:
    """A feature belongs to the region whose name or code is among its properties."""
    parts: dict[str | None, list[Any]] = {}
    for properties, geometry in _features(path):
        region = _region(properties, level) if shapely.get_dimensions(geometry) == 2 else None
        parts.setdefault(region, []).append(geometry)
    regions = {name: shapely.union_all(found) for name, found in parts.items() if name}
    if not regions:
        remedy = "give each feature a property with its Chinese name or six-digit code"
        raise InputError(f"no polygon is a {level}; {remedy}", path)
    west, south, east, north = shapely.total_bounds(list(regions.values()))
    if not (west > 70 and east < 140 and south > 0 and north < 56):
        raise InputError("the coordinates are not China's in degrees; export as EPSG:4326", path)
    return Boundaries(regions, parts.get(None, []), built_in=False)


def _features(path: Path) -> list[tuple[list[Any], Any]]:
    if path.is_file() and path.stat().st_size > MAX_GEOJSON_BYTES:
        raise InputError("larger than the limit of 200 MiB; simplify the boundaries", path)
    text = read_text(path)
    try:
        return [
            (list((item["properties"] or {}).values()), shapely.make_valid(shape(item["geometry"])))
            for item in json.loads(text)["features"]
            if item["geometry"]
        ]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, ShapelyError):
        raise InputError("not a GeoJSON FeatureCollection; export it as one", path) from None


def _region(properties: list[Any], level: str) -> str | None:
    """Names before codes, since an area or a population can look like a code."""
    texts = sorted((str(value)[:100] for value in properties), key=lambda text: text[:1].isdigit())
    for place in map(resolve, texts):
        if isinstance(place, Place) and (name := region_of(place, level)) in units(level):
            return name
    return None
