"""The regions of each level, and which of them a written name belongs to."""

from collections.abc import Collection, Iterable, Sequence
from enum import StrEnum
from functools import cache

from ..chinese.places.resolver import Place, Unplaced, cities, provinces, resolve
from ..io.console import progress

_FIRST_CODE_OUTSIDE_MAINLAND = 710000
# Two cities have the short name of a province.
_NAMESAKES = {"吉林": "吉林市", "海南": "海南州"}
# The four zones of the National Bureau of Statistics, and the three regions that they leave out.
_ZONES = {
    "east": "北京 天津 河北 上海 江苏 浙江 福建 山东 广东 海南",
    "central": "山西 安徽 江西 河南 湖北 湖南",
    "west": "内蒙古 广西 重庆 四川 贵州 云南 西藏 陕西 甘肃 青海 宁夏 新疆",
    "north_east": "辽宁 吉林 黑龙江",
    "other": "台湾 香港 澳门",
}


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
    TOTAL = "total"
    PART = "part"
    REPEATED = "repeated"
    NO_SIZE = "no_size"


# Rows that the analysis was meant to cover, and could not put in any region.
UNPLACED = (Apart.ABROAD, Apart.AMBIGUOUS, Apart.UNRESOLVED, Apart.BLANK, Apart.NO_CITY)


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


@cache
def zones(level: str) -> dict[str, str]:
    """Each region's zone, in the order of the zones."""
    return {
        name: zone
        for zone, members in _ZONES.items()
        for name, place in units(level).items()
        if place.province in members.split()
    }


def study_area(named: Collection[str], level: str, within: Sequence[Place] = ()) -> list[str]:
    """The regions where a list of events could have had rows, given those where it has some.

    That is the mainland; all of China if the list reaches 台湾, 香港 or 澳门; one province if it
    has several cities of that and no other; and never more than the places `within`.
    """
    known = units(level)
    if not known or not named:
        return list(named)
    places = [known[name] for name in named]
    if len(places) > 1 and len({place.province for place in places}) == 1:
        area = [name for name, unit in known.items() if unit.province == places[0].province]
    else:
        reaches_beyond = not all(map(is_mainland, places))
        area = [name for name, unit in known.items() if reaches_beyond or is_mainland(unit)]
    return [
        name
        for name in area
        if name in named or not within or any(place.contains(known[name]) for place in within)
    ]


def assign(names: Sequence[str], level: str, *, mainland: bool = False) -> list[str | Apart]:
    """The region of each name, or why it has none."""
    if level == "custom":
        return [_as_written(name) for name in names]
    # 海南 as a city lies in another province, so only a list of cities is read that way.
    places = resolve_all(names) if level == "city" else list(map(resolve, _shown(names)))
    return [
        _placed(place, level, mainland) if name.strip() else Apart.BLANK
        for name, place in zip(names, places, strict=True)
    ]


def _shown(names: Sequence[str]) -> Iterable[str]:
    return progress(names, "placing", unit="names")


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


def resolve_all(names: Sequence[str]) -> list[Place | Unplaced]:
    """In a list of cities that has no other province, 吉林 is the city."""
    places = [resolve(name) for name in _shown(names)]
    pairs = [(name.strip(), place) for name, place in zip(names, places, strict=True)]
    if any(isinstance(p, Place) and not p.city and name not in _NAMESAKES for name, p in pairs):
        return places
    return [resolve(_NAMESAKES[name]) if name in _NAMESAKES else place for name, place in pairs]
