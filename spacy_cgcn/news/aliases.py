"""One name for each team and person in a crawl: 湖人 for 湖人队, 梅西 for 利昂内尔·梅西."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from ..chinese.alphabet import fold
from ..chinese.places.gazetteer import Strength
from ..chinese.places.resolver import find_places
from .events.sports import CHINESE_NAMES

Entity = Mapping[str, Any]

_NICKNAMES = {
    "国足": "中国男足", "国家男足": "中国男足", "国家女足": "中国女足", "铿锵玫瑰": "中国女足",
    "国乒": "中国乒乓球", "国羽": "中国羽毛球", "皇家马德里": "皇马", "马德里竞技": "马竞",
    "曼彻斯特联": "曼联", "曼彻斯特城": "曼城", "拜仁慕尼黑": "拜仁", "巴塞罗那": "巴萨",
    "国际米兰": "国米", "尤文图斯": "尤文", "多特蒙德": "多特", "克里斯蒂亚诺·罗纳尔多": "C罗",
}  # fmt: skip
_TEAM_SUFFIX = re.compile(r"(?<=..)(?:(?:[足篮排]球)?俱乐部|(?:国家|代表)?队)$")
_GENDERED = re.compile(r"([男女])子([足篮排])球$")
_SQUAD = re.compile(r"[男女][足篮排]$")
_PLACES_TEAM = re.compile(r"(.{2,}?)(?:队\([足篮排]球\)|[男女])")


class Aliases:
    """Takes every article's entities, and then names them. Each sport has its own names."""

    def __init__(self) -> None:
        self._seen: set[tuple[str | None, str, str]] = set()
        self._longer: dict[tuple[str | None, str, str], set[str]] = defaultdict(set)

    def add(self, ents: Iterable[Entity], sport: str | None) -> None:
        for label, name in filter(None, map(_spelling, ents)):
            if (sport, label, name) not in self._seen:
                self._seen.add((sport, label, name))
                self._longer[sport, label, _short_form(label, name)].add(name)

    def named(self, ents: list[dict[str, Any]], sport: str | None) -> list[dict[str, Any]]:
        """One article's entities, with a `name` on each team and person."""
        spellings = list(map(_spelling, ents))
        names = {
            spelling: self._name(*spelling, sport) for spelling in spellings if spelling is not None
        }
        squads = {name for name in names.values() if _SQUAD.search(name)}
        for (label, spelled), name in names.items():
            if label == "STeam" and name == spelled:
                names[label, spelled] = _side(name, sport, squads)
        pairs = zip(ents, spellings, strict=True)
        return [ent | {"name": names[spelling]} if spelling else ent for ent, spelling in pairs]

    def _name(self, label: str, name: str, sport: str | None) -> str:
        """The short form, if the crawl uses it and it can stand for only one full name."""
        short = _short_form(label, name)
        is_sole = len(self._longer[sport, label, short] - {short}) == 1
        return short if is_sole and (sport, label, short) in self._seen else name


def as_squad(name: str, rivals: Iterable[str]) -> str:
    """Whoever plays 中国女足 is a women's side too: 韩国队(足球) is then 韩国女足."""
    place = _PLACES_TEAM.fullmatch(name)
    squad = next(filter(None, map(_SQUAD.search, rivals)), None)
    return place[1] + squad[0] if place and squad else name


def _spelling(ent: Entity) -> tuple[str, str] | None:
    if ent["label"] not in ("STeam", "SPER"):
        return None
    name = " ".join(fold(ent["text"]).split())
    if ent["label"] == "STeam":
        name = _GENDERED.sub(r"\1\2", _TEAM_SUFFIX.sub("", name))
    return ent["label"], _NICKNAMES.get(name, name)


def _short_form(label: str, name: str) -> str:
    """A foreigner's surname, or a club without its city."""
    if label == "SPER":
        surname = re.split("[·-]", name)[-1]
        return surname if len(surname) > 1 and not surname.isascii() else name
    rest = name[_place_length(name) :]
    is_a_name = len(rest) > 1 and not re.search(r"[男女]|球|代表|U\d|国[奥青少]|青年", rest)
    return rest if is_a_name and not _place_length(rest) and not name.startswith("中国") else name


def _side(name: str, sport: str | None, squads: set[str]) -> str:
    """A place's team differs from sport to sport: 中国队 is 中国女排, or else 中国队(排球)."""
    place = name.removesuffix(CHINESE_NAMES.get(sport or "", ""))
    if _place_length(place) != len(place) or not place:
        return name
    own = [squad for squad in squads if squad[:-2] == place]
    if len(own) == 1:
        return own[0]
    return f"{place}队({CHINESE_NAMES[sport]})" if sport in CHINESE_NAMES else f"{place}队"


def _place_length(name: str) -> int:
    """Of the country, province or city with which `name` starts."""
    if name.startswith("中国"):
        return 2 + _place_length(name[2:])
    places = [p for p in find_places(name) if p.start == 0 and p.strength > Strength.DISTRICT]
    return places[0].end if places else 0
