"""The regions of each level, and which of them a written name belongs to."""

from collections.abc import Sequence
from enum import StrEnum
from functools import cache

from ..chinese.places.resolver import Place, Unplaced, cities, provinces, resolve
from ..io.console import progress

_FIRST_CODE_OUTSIDE_MAINLAND = 710000
# Two cities have the short name of a province.
_NAMESAKES = {"吉林": "吉林市", "海南": "海南州"}


class Apart(StrEnum):
    """Why rows are counted apart from the regions."""

    NATIONAL = "national"
    ABROAD = "abroad"
    AMBIGUOUS = "ambiguous"
    UNRESOLVED = "unresolved"
    BLANK = "blank"
    NO_CITY = "no_city"
    NOT_MAINLAND = "not_mainland"
    FILTERED = "filtered"
    OUTSIDE_DATES = "outside_dates"


def region_of(place: Place, level: str) -> str | None:
    if level == "province":
        return place.province
    return _NAMESAKES.get(place.city or "", place.city)


@cache
def units(level: str) -> dict[str, Place]:
    """The level's regions by name, in order of administrative code."""
    places = provinces() if level == "province" else cities() if level == "city" else []
    return {str(region_of(place, level)): place for place in places}


def is_mainland(place: Place) -> bool:
    return place.province_code < _FIRST_CODE_OUTSIDE_MAINLAND


def assign(names: Sequence[str], level: str, *, mainland: bool = False) -> list[str | Apart]:
    """The region of each name, or why it has none."""
    if level == "custom":
        return [_as_written(name) for name in names]
    places = [resolve(name) for name in progress(names, "placing", unit="names")]
    if level == "city":
        places = _namesakes_as_cities(names, places)
    return [
        _placed(place, level, mainland) if name.strip() else Apart.BLANK
        for name, place in zip(names, places, strict=True)
    ]


def _as_written(name: str) -> str | Apart:
    if not name.strip():
        return Apart.BLANK
    return Apart.NATIONAL if resolve(name) is Unplaced.NATIONAL else name.strip()


def _placed(place: Place | Unplaced, level: str, mainland: bool) -> str | Apart:
    if isinstance(place, Unplaced):
        return Apart(place.value)
    if mainland and not is_mainland(place):
        return Apart.NOT_MAINLAND
    return region_of(place, level) or Apart.NO_CITY


def _namesakes_as_cities(
    names: Sequence[str], places: list[Place | Unplaced]
) -> list[Place | Unplaced]:
    """In a list that has no other province, 吉林 is the city."""
    pairs = [(name.strip(), place) for name, place in zip(names, places, strict=True)]
    if any(isinstance(p, Place) and not p.city and name not in _NAMESAKES for name, p in pairs):
        return places
    return [resolve(_NAMESAKES[name]) if name in _NAMESAKES else place for name, place in pairs]
