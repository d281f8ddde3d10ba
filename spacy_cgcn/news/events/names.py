"""A competition's name, taken apart so that its spellings can be compared."""

import re
from dataclasses import dataclass
from functools import lru_cache

from ...chinese.alphabet import fold
from ...chinese.numerals import NUMERAL, whole_number
from ...chinese.places.gazetteer import Strength
from ...chinese.places.resolver import find_places
from .vocabulary import ABBREVIATIONS, ESSENTIAL_MARKERS, MARKERS, SPORTS

SEASON = r"(?:19|20)\d\d(?: ?[-—–~/至]{1,2} ?(?:19|20)?\d\d)?(?:年?赛季|年度|年)?"
EDITION = re.compile(rf"(?<!\d){SEASON}|第(?:\d+|{NUMERAL})届|首届")

_SEASON = re.compile(rf"(?<![\dA-Z]){SEASON}(?!\d|米)")
_ORDINAL = re.compile(rf"第?(\d{{1,3}}|{NUMERAL})届|首届")
_ABBREVIATION = re.compile("|".join(sorted(ABBREVIATIONS, key=len, reverse=True)))
_SPORT = re.compile("|".join(sorted(SPORTS, key=len, reverse=True)))
_MARKER = re.compile(MARKERS)
_QUOTED_CUP = re.compile("“((?:世界|亚洲|欧洲|美洲|中国|足协)杯)”")  # No sponsor's
_SPONSOR = re.compile(
    r"“[^”]*”杯?|^[^“]*”杯?|^中国体育彩票|^.{2,8}(?<!世界|亚洲|欧洲|美洲|中国|足协)杯(?=.{5})"
)
_FEDERATION = re.compile(r"(?:国际|世界|亚)(?:[足篮排乒羽泳田滑雪汽体剑]联|雪车联合会)")
_FEDERATION_SPORT = {"足": "足球", "篮": "篮球", "排": "排球", "乒": "乒乓球", "羽": "羽毛球"}
_FILLER = re.compile(
    r"中国(?!杯)|国际(?!象棋)|年度|年终|赛事|比赛|男子|第.站|分站|[赛站会的]|[\W_]"
)
# Without a place or a sport, these name no competition in particular.
_GENERIC = re.compile(
    r"(?:全国|世界|亚洲|欧洲|全球|女子|青年|超级|城市|半程|职业)*"
    r"(?:杯|锦标|冠军|大师|公开|挑战|巡回|大奖|邀请|精英|系列|拉力|联|运动|马拉松|大满贯|总决|决)*"
)
_STOP = re.compile(r"[赛杯]([^\W\d赛杯第分首末]{2,6})站")
_LEAGUES = "W?NBA|NBL|CUBA|村BA|男子篮球职业|乡村|英格兰足球|中国足球[超甲乙]"
_SCOPES = [
    re.compile(scope)
    for scope in ("亚洲|欧洲|非洲|[南北]美|四大洲|全国", "[男女]子", r"U\d\d", "第.站", _LEAGUES)
]
_DOUBLED = re.compile(r"(联赛|公开赛|世界杯亚洲区预选赛)\1")  # 英超联赛, once expanded
_INITIALS = 4


@dataclass(frozen=True)
class Name:
    spelled: str  # Without the edition, the sponsor and punctuation, and with short forms expanded.
    core: str  # Also without places and filler, and sorted, since word order varies.
    years: frozenset[int]  # Two for a season like 2023-2024.
    ordinal: int | None
    places: frozenset[int | str]  # Administrative codes, and names abroad.
    sports: frozenset[str]
    markers: frozenset[str]
    is_generic: bool
    is_chinese: bool  # 中国 stands in the name.

    @property
    def is_vague(self) -> bool:
        """世界杯 or 北京站: clear inside its article, but not outside."""
        is_league = "联赛" in self.spelled and len(self.core) > 3
        return not self.core or (self.is_generic and not (self.places or is_league))

    @property
    def is_games(self) -> bool:
        """Of many sports, and often in several cities."""
        return bool(re.search("[运奥冬青]会|运动会|[亚奥残全]运$|[冬残]奥$", self.spelled))

    @property
    def fits_any_sport(self) -> bool:
        """Each sport has its 世界杯, and its qualifiers for that."""
        return self.is_vague or (self.is_qualifier and not self.sports)

    @property
    def is_domestic(self) -> bool:
        return self.is_chinese or "全国" in self.spelled

    @property
    def is_qualifier(self) -> bool:
        return bool(self.markers & {"预选", "资格"})

    def contradicts(self, other: "Name") -> bool:
        """Whether what both names state shows them to be two competitions, or two editions."""
        return (
            _clash(self.years, other.years)
            or bool(self.ordinal and other.ordinal and self.ordinal != other.ordinal)
            or _clash(self.places, other.places)
            or (_clash(self.sports, other.sports) and not (self.is_games and other.is_games))
            or bool((self.markers ^ other.markers) & ESSENTIAL_MARKERS)
            or self.differs_in_scope(other)
            or (
                self.is_chinese != other.is_chinese
                and _is_foreign(other if self.is_chinese else self)
            )
        )

    def differs_in_scope(self, other: "Name") -> bool:
        """Men against women, Asia against Europe, or two age groups, stops or leagues."""
        return not self.is_games and any(
            _clash(*(frozenset(scope.findall(name.spelled)) for name in (self, other)))
            for scope in _SCOPES
        )

    def adds_only_sport_to(self, other: "Name") -> bool:
        """As 女足世界杯 does to 世界杯."""
        ours, theirs = set(self.core), set(other.core)
        return bool(theirs) and theirs < ours <= theirs.union("女子", *self.sports)

    def abbreviates(self, other: "Name") -> bool:
        """As 广马 does 广州马拉松赛, or 海帆赛 环海南岛国际大帆船赛."""
        letters = iter(other.spelled)
        return (
            2 <= len(self.spelled) <= _INITIALS
            and len(self.spelled) < len(other.spelled)
            and not (self.is_generic or self.sports or self.places)
            and self.markers <= other.markers <= self.markers | {"半程"}
            and all(letter in letters for letter in self.spelled.removesuffix("赛"))
        )


def _is_foreign(name: Name) -> bool:
    return any(isinstance(place, str) for place in name.places)


def _clash(one: frozenset, other: frozenset) -> bool:
    return not (one <= other or other <= one)


@lru_cache(maxsize=1 << 16)
def parse_name(written: str) -> Name:
    text = re.sub(r"\([A-Z\dX]+\)|[()·\s]", "", fold(written).upper())
    text = _QUOTED_CUP.sub(r"\1", text)
    text = _ABBREVIATION.sub(lambda found: ABBREVIATIONS[found[0]], text)
    text = _DOUBLED.sub(r"\1", text)
    years, ordinal = _years(text), _ORDINAL.search(text)
    text = _ORDINAL.sub("", _SEASON.sub("", text))
    text = _SPONSOR.sub("", text).partition("暨")[0] or text
    sports = set(_SPORT.findall(text))
    if federation := _FEDERATION.search(text):
        sports.update(_FEDERATION_SPORT.get(federation[0][-2], "").split())
    places, rest = _split_places(_FEDERATION.sub("", text))
    rest = _FILLER.sub("", rest)
    return Name(
        spelled=re.sub(r"[\W_]", "", text),
        core="".join(sorted(set(rest + "".join(sports)))),
        years=years,
        ordinal=whole_number(ordinal[1] or "1") if ordinal else None,
        places=places,
        sports=frozenset(sports),
        markers=frozenset(_MARKER.findall(text)),
        is_generic=bool(_GENERIC.fullmatch(rest)) and sports <= {"马拉松"},
        is_chinese="中国" in text and not any(isinstance(place, str) for place in places),
    )


def _years(text: str) -> frozenset[int]:
    found = _SEASON.search(text)
    numbers = re.findall(r"\d+", found[0]) if found else []
    return frozenset(int(digits.rjust(4, "#").replace("##", numbers[0][:2])) for digits in numbers)


def _split_places(text: str) -> tuple[frozenset[int | str], str]:
    """The smallest places in a name (承德, for 河北承德), and the name without any."""
    mentions = find_places(text)
    if (stop := _STOP.search(text)) and not find_places(stop[1]):  # A town that no table has.
        return frozenset([stop[1]]), text.replace(stop[1], "")
    is_race = "马拉松" in text
    # A bare county name is often an ordinary word, except in a race's name or before 站.
    mentions = [
        m
        for m in mentions
        if m.strength > Strength.BARE_DISTRICT or is_race or "站" in text[m.end :]
    ]
    units = {max(m.meanings, key=m.meanings.__getitem__) for m in mentions if m.meanings}
    places: set[int | str] = {text[m.start : m.end] for m in mentions if not m.meanings}
    places |= {u.code for u in units if not any(u != v and u.contains(v) for v in units)}
    for mention in reversed(mentions):
        # What stands before a race's place is its sponsor.
        start = (
            0
            if is_race and mention is mentions[0] and "马拉松" in text[mention.end :]
            else mention.start
        )
        text = text[:start] + text[mention.end :]
    return frozenset(places), text
