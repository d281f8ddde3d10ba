"""A tagged place as its province, city and code. Stricter than a table's cell, where a name is
known to be a Chinese region: in text, 东方 and 中原 are seldom the county and the district."""

from .places.gazetteer import Place, Strength
from .places.landmarks import landmarks
from .places.resolver import Unplaced, find_places, locate, resolve

# Cities whose names are also words, or the names of parks and halls all over the country.
ORDINARY_WORDS = {"东方", "来宾", "白银", "安康", "阿里", "朝阳", "中山", "天门", "大同", "新星"}
# The others are also countries or dynasties: 新, 澳, 苏, 蒙, 秦, 晋.
_SURE_INITIALS = set("京津沪渝冀豫皖鄂湘粤闽赣浙陕滇黔琼桂港")
_ADDRESS_REACH = 30


def place_value(before: str, name: str, after: str, label: str) -> dict[str, object] | None:
    """`before` and `after` are the text around `name`. All are folded."""
    place = _place(before, name.removeprefix("中国"), after, label)
    if not isinstance(place, Place):
        return None
    return {"province": place.province, "city": place.city, "code": place.code}


def _place(before: str, name: str, after: str, label: str) -> Place | Unplaced | None:
    if len(name) == 1:
        return resolve(name) if name in _SURE_INITIALS and label == "GPE" else None
    mentions = find_places(name)
    if not mentions or mentions[0].start or not mentions[0].meanings:
        return None
    first, head = mentions[0], name[: mentions[0].end]
    # Each level of an address is an entity: 深圳市 tells which 南山区 follows, and 美国 which 德州.
    address = _address_before(before[-_ADDRESS_REACH:])
    if address and head == name and label != "LOC":
        place = resolve(address + name)
        if place in first.meanings or first.strength < Strength.CITY or place == Unplaced.ABROAD:
            return place if place in first.meanings else None
    if head in landmarks() or (len(head) > 2 and head[-1] in "省市区县州旗盟"):
        return locate(name)
    if label == "LOC":  # The river 黑龙江, the sea 北海, the plain 江汉平原.
        return None
    if first.strength > Strength.BARE_DISTRICT:
        return locate(name) if head == name or head not in ORDINARY_WORDS else None
    place = resolve(name) if head == name else Unplaced.UNRESOLVED
    return place if isinstance(place, Place) and _is_supported(place, before + after) else None


def _is_supported(place: Place, context: str) -> bool:
    """A county's name without its 县 is often a word, or another place. A city's seldom is."""
    is_city = (place.district or "").endswith("市")
    return is_city or any(name and name in context for name in (place.province, place.city))


def _address_before(before: str) -> str:
    start = len(before)
    for mention in reversed(find_places(before)):
        if mention.end != start:
            break
        start = mention.start
    return before[start:]
