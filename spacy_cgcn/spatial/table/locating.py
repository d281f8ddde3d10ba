"""Which column holds the places, and the cities that only a race's name gives."""

from collections.abc import Sequence

from ...chinese.places.resolver import Place, Unplaced, locate, resolve
from ...errors import InputError
from ...io.column_names import caseless
from ...io.console import progress
from ..records import Column
from . import headings, roles

_AGREEING_SHARE = 0.9
_PAIR = "\0"


def holds_places(column: Column) -> bool:
    is_announced = caseless(column.name) in headings.PLACE_NAMES
    # Six digits or one character mean a place only under a heading that says so.
    lenient = is_announced or headings.says(headings.PLACE_CODE, column.name)

    def is_place(cell: str) -> bool:
        is_word = len(cell) > 1 and not roles.is_number(cell)
        return (lenient or is_word) and isinstance(resolve(cell), Place)

    return roles.share(column, is_place) > (0 if is_announced else 0.5)


def find_places(columns: Sequence[Column], level: str) -> tuple[Column, list[Column]]:
    """The places, and any further columns of the same address, such as a province's cities."""
    if level == "custom":
        texts = [column for column in columns if roles.share(column, roles.is_number) < 0.5]
        candidates = [
            column
            for column in texts
            if not roles.holds_dates(column) and not headings.says(headings.REMARK, column.name)
        ]
    else:
        candidates = [column for column in columns if holds_places(column)]
    if not candidates:
        problem = f"no column of Chinese place names among: {roles.listed(columns)}"
        raise InputError(f"{problem}; name one with --region, and add --level custom for others")
    # A column of codes beside the names says nothing new.
    names = [c for c in candidates if not headings.says(headings.PLACE_CODE, c.name)]
    widest, *others = sorted(names or candidates, key=_depth)
    if level == "custom" or not all(_is_one_address(widest, other) for other in others):
        return roles.only(names or candidates, "places", "--region"), []
    finer = next((column for column in others if _depth(column) > _depth(widest)), None)
    if finer is None or _depth(widest):
        return widest, others
    if level == "city":
        return widest.joined(finer, _address), [c for c in others if c is not finer]
    filled = widest.joined(finer, lambda province, city: province.strip() or city)
    return Column(widest.name, filled.labels, filled.codes, (widest,)), others


def _depth(column: Column) -> int:
    """0 for provinces, 1 for cities and 2 for districts."""
    if caseless(column.name) in headings.PROVINCE_NAMES + headings.CITY_NAMES:
        return int(caseless(column.name) in headings.CITY_NAMES)
    places = [place for place in map(resolve, column.labels[:300]) if isinstance(place, Place)]
    depths = sorted(
        2 if place.district else int(place.code != place.province_code)
        for place in places
        if place.code != place.province_code or not place.city  # 北京 is of either level.
    )
    return depths[len(depths) // 2] if depths else 0


def _is_one_address(wide: Column, narrow: Column) -> bool:
    """Whether the two columns name the same provinces, unlike a host and an audience."""
    if (
        caseless(wide.name) in headings.PROVINCE_NAMES
        and caseless(narrow.name) in headings.CITY_NAMES
    ):
        return True

    def agrees(pair: str) -> bool:
        places = [p for p in map(resolve, pair.split(_PAIR)) if isinstance(p, Place)]
        return len({place.province for place in places}) < 2

    pairs = wide.joined(narrow, lambda one, other: f"{one[:40]}{_PAIR}{other[:40]}")
    return roles.share(pairs, agrees) >= _AGREEING_SHARE


def _address(province: str, city: str) -> str:
    return city if city.startswith(province) and city != province else f"{province} {city}".strip()


def with_cities(places: Column, names: Column) -> Column:
    """Where a row gives only its province, the city in its name, if that lies in the province."""

    def complete(cell: str, name: str) -> str:
        given = resolve(cell)
        if not isinstance(given, Place) or given.city:
            return cell
        # The province in front settles which 朝阳 or 鼓楼 is meant.
        for found in (locate(name[:100]), locate(f"{given.province}，{name[:100]}")):
            if isinstance(found, Place) and found.city and given.contains(found):
                return str(found.city_code)
        return cell

    joined = places.joined(names, complete)
    return joined if set(joined.labels) != set(places.labels) else places


def located(column: Column) -> Column:
    """Names such as 杭州马拉松, replaced by the code of the place within them."""

    def place_of(name: str) -> str:
        found = locate(name[:100]) if resolve(name) is Unplaced.UNRESOLVED else None
        return str(found.code) if isinstance(found, Place) else name

    return column.renamed(map(place_of, progress(column.labels, "placing", unit="names")))
