"""The weighted mean centre and the standard deviational ellipse."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..reasons import Reason
from .concentration import Volumes

Points = Mapping[str, tuple[float, float]]  # longitude and latitude, in degrees

EARTH_KM = 6371.0088

_KM_PER_DEGREE = math.radians(EARTH_KM)


@dataclass(frozen=True)
class Ellipse:
    """The centre, σ along each axis, and the long axis's degrees clockwise from north."""

    lon: float | None = None
    lat: float | None = None
    major_km: float | None = None
    minor_km: float | None = None
    azimuth: float | None = None
    reason: Reason | None = None


def _scale(lat: float) -> Volumes:
    """Kilometres in a degree of longitude and of latitude."""
    return np.array([math.cos(math.radians(lat)), 1]) * _KM_PER_DEGREE


def ellipse(volumes: Mapping[str, float], points: Points) -> Ellipse:
    positive = {name: volume for name, volume in volumes.items() if volume > 0}
    if not positive:
        return Ellipse(reason=Reason.NO_VOLUME)
    if any(name not in points for name in positive):
        return Ellipse(reason=Reason.NO_POINTS)
    weights = np.array(list(positive.values()), dtype=float)
    degrees = np.array([points[name] for name in positive], dtype=float)  # (regions, 2)
    lon, lat = np.average(degrees, axis=0, weights=weights).tolist()
    if len(positive) < 3:
        return Ellipse(lon, lat, reason=Reason.UNDER_3_POSITIVE)
    covariance = np.cov(degrees * _scale(lat), rowvar=False, aweights=weights, ddof=0)
    (small, large), axes = np.linalg.eigh(covariance)
    if small <= 1e-12 * large:
        return Ellipse(lon, lat, reason=Reason.COLLINEAR)
    major, minor = math.sqrt(large), math.sqrt(small)
    if math.isclose(major, minor):
        return Ellipse(lon, lat, major, minor, reason=Reason.CIRCULAR)
    azimuth = round(math.degrees(math.atan2(*axes[:, 1])), 9) % 180
    return Ellipse(lon, lat, major, minor, azimuth)


def outline(shape: Ellipse) -> Volumes | None:
    """(points, 2) degrees along the ellipse of semi-axes √2·σ."""
    if shape.lat is None or shape.major_km is None or shape.minor_km is None:
        return None
    turn = np.linspace(0, 2 * np.pi, 91)
    east, north = (f(math.radians(shape.azimuth or 0)) for f in (math.sin, math.cos))
    along = np.outer(shape.major_km * np.cos(turn), [east, north])
    across = np.outer(shape.minor_km * np.sin(turn), [north, -east])
    return np.array([shape.lon, shape.lat]) + math.sqrt(2) * (along + across) / _scale(shape.lat)


def drift(start: Ellipse, end: Ellipse) -> tuple[float, float] | None:
    """How far the centre moved, in kilometres, and its bearing in degrees from north."""
    if start.lon is None or start.lat is None or end.lon is None or end.lat is None:
        return None
    east, north = _scale((start.lat + end.lat) / 2) * (end.lon - start.lon, end.lat - start.lat)
    return math.hypot(east, north), math.degrees(math.atan2(east, north)) % 360
