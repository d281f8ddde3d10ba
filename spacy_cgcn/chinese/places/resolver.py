"""From a place name as people write it to an administrative unit."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, lru_cache
from itertools import pairwise

from opencc import OpenCC

from . import foreign
from .gazetteer import Place, Strength, by_code, by_name, cities, provinces
from .spellings import cities_spelled

__all__ = ["Place", "Unplaced", "cities", "locate", "provinces", "resolve"]


class Unplaced(StrEnum):
    """Why a name is no region of China."""

    NATIONAL = "national"
    ABROAD = "abroad"
    AMBIGUOUS = "ambiguous"
    UNRESOLVED = "unresolved"


@dataclass(frozen=True, slots=True)
class Mention:
    """A place name inside a text, and all that it can mean; nothing, if it is abroad."""

    start: int
    end: int
    meanings: dict[Place, Strength]

    @property
    def strength(self) -> Strength:
        return max(self.meanings.values(), default=Strength.CITY)


# In the order of `provinces()`.
_LATIN_NAMES = """beijing,peking tianjin hebei shanxi innermongolia,neimenggu,neimongol liaoning
jilin heilongjiang shanghai jiangsu zhejiang anhui fujian jiangxi shandong henan hubei hunan
guangdong guangxi hainan chongqing sichuan guizhou yunnan tibet,xizang shaanxi gansu qinghai
ningxia xinjiang taiwan hongkong,xianggang macao,macau,aomen"""
_ONE_CHARACTER_NAMES = """京 津 冀 晋 蒙 辽 吉 黑 沪 苏 浙 皖 闽 赣 鲁 豫 鄂 湘 粤 桂 琼 渝
川蜀 贵黔 云滇 藏 陕秦 甘陇 青 宁 新 台 港 澳"""
_LATIN_SUFFIX = re.compile(
    r"(province|provinceof|sheng|shi|city|municipality|sar|specialadministrativeregion|"
    r"(zhuang|hui|uygur|uyghur|uighur)?(autonomousregion|zizhiqu))?(china|prc|cn)?$"
)
_NATIONAL = re.compile(
    r"(全国|中国|中华人民共和国)?(大陆|内地|合计|总计|总数|总和|汇总|平均)?|国内|全部|"
    r"(mainland)?china|(grand|national)?total|national|nationwide|all"
)
_ABROAD = {"海外", "国外", "境外", "外国", "abroad", "overseas", "foreign"}
_PREFIX = re.compile(r"^(ip(属地|归属地|地址)?|属地|发布于|来自|所在地)")
_ADDRESS_TAIL = re.compile(
    r"市辖区|.*([区镇乡村路街道巷弄园号楼层室馆场]|中心|大厦|直辖县级行政区划)"
)
_HOUSE_NUMBER = re.compile(r".*[路街道巷弄]\d+号.*")
_CHECK_IN = re.compile(r"[·•・‧]")  # Weibo writes a check-in as 合肥·the spot's own name.
_FOOTNOTE = re.compile(r"([①-⑳¹²³⁴-⁹]|[\[(（【](注\s*)?\d?[\])）】]){1,3}\s?$")
_GRAND_CANAL = "大运河"  # It runs through six provinces; 运河 is one district on it.
_STREET = re.compile(r"[东西南北中]?路(?![跑演])|大[道街]")


@cache
def _simplifier() -> OpenCC:
    return OpenCC("t2s")


def simplified(text: str) -> str:
    """Simplified script, with the same offsets."""
    converted: str = _simplifier().convert(text.encode(errors="replace").decode())
    return converted if len(converted) == len(text) else text


def _letters(name: str) -> str:
    """Yearbooks write 北　京, and lists 广东-深圳: spacing and punctuation carry nothing."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name))).lower()


@cache
def _whole_cell_names() -> dict[str, Place | Unplaced]:
    """Names that mean a place only when they stand alone."""
    names: dict[str, Place | Unplaced] = dict.fromkeys(
        _ABROAD | {_letters(name) for name in foreign.english_names()}, Unplaced.ABROAD
    )
    spellings = zip(provinces(), _LATIN_NAMES.split(), _ONE_CHARACTER_NAMES.split(), strict=True)
    for place, latin, characters in spellings:
        names |= dict.fromkeys([*latin.split(","), *characters], place)
    return names


@cache
def _index() -> tuple[dict[str, dict[Place, Strength]], dict[str, list[int]]]:
    """All names, and for each first two characters the lengths to try, longest first."""
    abroad: dict[str, dict[Place, Strength]] = {name: {} for name in foreign.chinese_names()}
    names = abroad | by_name()
    lengths: dict[str, set[int]] = {}
    for name in names:
        lengths.setdefault(name[:2], set()).add(len(name))
    return names, {start: sorted(found, reverse=True) for start, found in lengths.items()}


def _longest_at(text: str, start: int) -> Mention | None:
    names, lengths = _index()
    for length in lengths.get(text[start : start + 2], ()):
        if (name := text[start : start + length]) in names:
            return Mention(start, start + len(name), names[name])
    return None


def find_places(text: str) -> list[Mention]:
    """The leftmost longest place names in simplified `text`. 南京路 is a street, not 南京."""
    mentions, start = [], 0
    while start < len(text) - 1:
        if text.startswith(_GRAND_CANAL, start):
            start += len(_GRAND_CANAL)
            continue
        mention = _longest_at(text, start)
        if mention and mention.strength == Strength.BARE_DISTRICT:
            # In 故乡宁夏 the county 乡宁 is an accident of where two words meet.
            rival = _longest_at(text, mention.end - 1)
            mention = rival if rival and rival.strength > Strength.DISTRICT else mention
        if mention and not _STREET.match(text, mention.end):
            mentions.append(mention)
        start = mention.end if mention else start + 1
    return mentions


def _strongest(meanings: dict[Place, Strength]) -> list[Place]:
    best = max(meanings.values())
    return [place for place, strength in meanings.items() if strength == best]


def _common_parent(places: Sequence[Place]) -> Place | Unplaced:
    for code in (places[0].code, places[0].city_code, places[0].province_code):
        if code and all(by_code()[code].contains(place) for place in places):
            return by_code()[code]
    return Unplaced.AMBIGUOUS


def _combine(mentions: Sequence[Mention], *, nested: bool) -> Place | Unplaced:
    """The one place that the mentions of a name agree on, narrowed as far as they go."""
    if not mentions:
        return Unplaced.UNRESOLVED
    # A bare district stem, as in 和平杯 or 东方明珠, counts only for want of anything surer.
    sure = [mention for mention in mentions if mention.strength > Strength.BARE_DISTRICT]
    first, *rest = mentions[mentions.index(sure[0]) :] if sure else mentions
    if not first.meanings:
        return Unplaced.ABROAD
    places = _strongest(first.meanings)
    for before, mention in pairwise([first, *rest]):
        inside = {
            inner: strength
            for inner, strength in mention.meanings.items()
            if any(place.contains(inner) and place != inner for place in places)
        }
        around = [p for p in places if any(outer.contains(p) for outer in mention.meanings)]
        # Names run from large to small, so in 上海苏州河 the second city is part of a local name.
        is_local_name = nested and mention.start == before.end
        if inside or around:
            places = _strongest(inside) if inside else around
        elif mention.strength > Strength.DISTRICT and not is_local_name:
            if not mention.meanings:
                return Unplaced.AMBIGUOUS
            places = places + _strongest(mention.meanings)
    return _common_parent(places)


def locate(name: str) -> Place | Unplaced:
    """The place inside a longer name, such as 2023广州马拉松赛 or 南京奥体中心."""
    return _combine(find_places(simplified(name)), nested=True)


def _from_code(digits: str) -> Place | Unplaced:
    code = int(digits[:6])
    # Districts come and go, so an unknown code falls to its city; 110100 is 北京's urban part.
    city_code = code // 100 * 100
    if city_code in (110100, 110200, 120100, 120200, 310100, 310200, 500100, 500200):
        city_code = code // 10000 * 10000
    return by_code().get(code) or by_code().get(city_code) or Unplaced.UNRESOLVED


@lru_cache(maxsize=1 << 16)
def resolve(name: str) -> Place | Unplaced:
    """The place that a whole table cell names: 广东省, 广东 深圳, IP属地：广东, 440300, Guangdong.

    Unlike `locate` it does not guess from a part: 广东合计 and 北京大学 stay unresolved.
    """
    if code := re.fullmatch(r"\s*(?:156)?([1-8]\d{5})(?:\d{6}|\.0+)?\s*", name):
        return Unplaced.NATIONAL if code[1] == "100000" else _from_code(code[1])
    letters = simplified(_letters(_FOOTNOTE.sub("", name)))
    letters = _PREFIX.sub("", letters)
    if letters and _NATIONAL.fullmatch(letters):
        return Unplaced.NATIONAL
    letters = letters.removeprefix("中国").removeprefix("大陆")
    for spelling in (letters, _LATIN_SUFFIX.sub("", letters)):
        if spelling in _whole_cell_names():
            return _whole_cell_names()[spelling]
    if letters.isascii() and letters.isalpha() and len(letters) < 60:
        return _from_latin(letters)
    mentions = find_places(letters)
    if letters[:2] in _ABROAD or (mentions and mentions[0].start == 0 and not mentions[0].meanings):
        return Unplaced.ABROAD
    place = _from_whole_cell(letters, mentions)
    head, *spot = _CHECK_IN.split(name, maxsplit=1)
    if spot and isinstance(place, Unplaced) and not letters.endswith("计"):
        return around if isinstance(around := resolve(head), Place) else place
    return place


def _from_latin(letters: str) -> Place | Unplaced:
    """A city, alone or beside the province that tells it from others of the same sound."""
    found = cities_spelled(letters)
    for cut in range(2, len(letters) - 1):
        for city, rest in ((letters[:cut], letters[cut:]), (letters[cut:], letters[:cut])):
            around = _whole_cell_names().get(_LATIN_SUFFIX.sub("", rest))
            if not found and isinstance(around, Place):
                found = [place for place in cities_spelled(city) if around.contains(place)]
    return _common_parent(found) if found else Unplaced.UNRESOLVED


def _from_whole_cell(letters: str, mentions: Sequence[Mention]) -> Place | Unplaced:
    end = 0
    leading: list[Mention] = []
    for mention in mentions:
        if letters[end : mention.start] not in ("", "市", "省", "市辖区") or (
            mention.start and not leading
        ):
            break
        # In 安达市朝阳街9号 the street only bears the name of another city.
        is_street = mention.end < len(letters) and _is_address(letters[:end], letters[end:])
        if is_street and not _is_inside(mention, leading[-1]) and letters[mention.end - 1] != "市":
            break
        end = mention.end
        leading.append(mention)
    tail = letters[end:]
    is_whole = tail in ("", "市", "省", "地区", "其他") or _is_address(letters[:end], tail)
    if is_whole or len(leading) > 1:
        return Unplaced.UNRESOLVED if tail.endswith("计") else _combine(leading, nested=False)
    return Unplaced.UNRESOLVED


def _is_inside(inner: Mention, outer: Mention) -> bool:
    return any(around.contains(place) for around in outer.meanings for place in inner.meanings)


def _is_address(head: str, tail: str) -> bool:
    """Whether `tail` is a spot within the unit that `head` names."""
    if head and _HOUSE_NUMBER.fullmatch(tail):
        return True
    return head.endswith(tuple("省市区县州")) and bool(_ADDRESS_TAIL.fullmatch(tail))
