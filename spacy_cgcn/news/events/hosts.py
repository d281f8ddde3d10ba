"""Where a competition is held: each place in the article votes, by how it is spoken of."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ...chinese.numerals import NUMERAL
from ...chinese.place_values import ORDINARY_WORDS
from ...chinese.places.gazetteer import Place, Strength
from ...chinese.places.landmarks import landmarks
from ...chinese.places.resolver import Mention, Unplaced, find_places, locate
from .story import HELD, MEETING, Span, Story
from .subject import Subject
from .vocabulary import ABROAD, NICKNAMES, TRANSLITERATED

Where = Place | Unplaced

_VENUE = re.compile(
    r"(?:[馆场园院湖]|(?<!台)湾|(?<![香贵])港|中心|基地|球会|赛道|大学|学校|中学|景区|度假区|小镇|酒店|大厦|大跳台|水域|校区\)?)$"
)
_HELD_HERE = re.compile(rf"[^在]{{0,32}}?(?:{HELD})")
_AT = re.compile(r"(?:[在于]|坐镇)(?:位于)?[^在于\d]{0,14}$")
_ARRIVES = re.compile(
    r"(?:[齐相汇云会][聚集]|落户|落地|来到|登陆|走进|移师|转战|竞逐|逐鹿|角逐|东道主|举办地|抵达|"
    r"坐镇|赴|前往)$"
)
_ORGANISES = re.compile(
    r"[省市区县州]?(?:人民政府|政府|委|体育局|文体|文化|教育)[^,。]*[主承]办|[市]?(?:站|赛区)"
)
_ORIGIN_BEFORE = re.compile(
    r"(?:来自|出生于|生于|祖籍|籍贯|家乡|老家|代表|战胜|击败|不敌|对阵|迎战)[^在于]{0,4}$"
)
_ORIGIN_AFTER = re.compile(
    r"[省市]?(?:籍|人(?!民)|.?队|代表|[男女][足篮排子单双团乒]|.{0,2}(?:选手|名将|小将|老将|运动员|球员|组合|棋手|"
    r"车手|跑者|姑娘|小伙|教练|军团|健儿)|[日晚晨时]报|时间|媒体)"
)
_EARLIER = re.compile(r"曾|继(?!续)|上届|去年|此前")
_ROUND = re.compile(rf"(?:\d+|{NUMERAL})强赛")
_THIS_ONE = re.compile(r"[本此][次届站场]|该[项站]?[赛比]|比赛|赛事|决赛")
_THIS_EDITION = re.compile(r"[本此][次届站]")
_NICKNAME = re.compile(
    "|".join(
        rf"{name}(?={HELD})" if name[0] == "在" else f"{name}(?![晚日队区])" for name in NICKNAMES
    )
)
_FOREIGN_ZONE = re.compile("(?:[南北]美洲?|欧洲|非洲|大洋洲)赛?区")
_HOME = re.compile(r"(?:坐镇|回到|镇守|在)?主场(?!馆)")
_AT_HOME = re.compile(r"(?:主场作战|坐镇主场)的$")
_AWAY = re.compile(r"(?:客场|做客|作客)[^,。;的]{0,12}$")

# The least support with which a place counts as the host, and where hardly another is named.
_ENOUGH, _ENOUGH_ALONE = 2.0, 1.2


class Host(NamedTuple):
    province: str | None = None
    city: str | None = None
    venue: str | None = None


def find_host(story: Story, subject: Subject, others: list[Subject]) -> Host:
    others = [other for other in others if not _ROUND.fullmatch(other.name.spelled)]
    votes = [*_from_names(subject), *_from_places(story, subject, others), *_from_teams(story)]
    votes += _from_hints(story, subject)
    provinces: Counter[str] = Counter()
    for where, weight in votes:
        provinces[_province(where)] += weight  # type: ignore[assignment]
    # A dateline never makes a host, but it does back one that the text names.
    writer = _dateline_place(story)
    if provinces[_province(writer)] and _province(writer) != "北京":
        provinces[_province(writer)] += 1.5  # type: ignore[assignment]
    del provinces[""]
    (province, best), (_, second) = [*provinces.most_common(2), ("", 0), ("", 0)][:2]
    is_unrivalled = best >= _ENOUGH_ALONE and second <= best / 4
    if (best < _ENOUGH and not is_unrivalled) or best == second:
        return Host(venue=_venue(story, subject, others, None))
    cities: Counter[str] = Counter()
    for where, weight in votes:
        if isinstance(where, Place) and where.province == province and where.city:
            cities[where.city] += weight  # type: ignore[assignment]
    city = max(cities, key=cities.__getitem__, default=None)
    return Host(province, city, _venue(story, subject, others, province))


def _province(where: Where) -> str:
    if isinstance(where, Place):
        return where.province
    return "abroad" if where == Unplaced.ABROAD else ""


def _dateline_place(story: Story) -> Where:
    places = (
        find_places(story.dateline["where"]) if story.dateline and story.dateline["day"] else []
    )
    # The last, since an outlet's own name comes first: 浙江在线杭州.
    if places and story.dateline and places[-1].end == len(story.dateline["where"]):
        return locate(story.dateline["where"][places[-1].start :])
    return Unplaced.UNRESOLVED


def _from_names(subject: Subject) -> Iterator[tuple[Where, float]]:
    found: dict[Where, float] = {}
    for mention in subject.mentions:
        name = mention.name.spelled
        if {"预选", "资格", "选拔"} & mention.name.markers:
            continue  # 巴黎奥运会预选赛 is played anywhere but in 巴黎.
        places = find_places(name)
        stop = next(
            (p for p in places if re.match(r"[市区县]?(?:站|赛区|分站)", name[p.end :])), None
        )
        if stop:
            where, weight = locate(name[stop.start : stop.end]), 8.0
        elif name.endswith("站") and re.search(TRANSLITERATED, name[-5:]):
            where, weight = Unplaced.ABROAD, 3.0
        elif places:
            is_sure = any(_is_sure(name, place) for place in places)
            where, weight = locate(name), 10.0 if "马拉松" in name else 5.0 if is_sure else 2.0
        else:
            where, weight = Unplaced.ABROAD if re.search(ABROAD, name) else Unplaced.UNRESOLVED, 4.0
        found[where] = max(weight, found.get(where, 0))
    # Spellings of one name are one witness, however many there are.
    shares = Counter(map(_province, found))
    return ((where, weight / shares[_province(where)]) for where, weight in found.items())


def _is_sure(text: str, place: Mention) -> bool:
    is_a_word = text[place.start : place.end] in ORDINARY_WORDS
    return place.strength > Strength.BARE_DISTRICT and not is_a_word


def _place_spans(story: Story) -> list[Span]:
    """The tagger's places, and those after 在 that it missed. Adjacent ones are one address."""
    taken = [span for label in ("SCOM", "STeam", "SPER", "SM") for span in story.spans(label)]
    inside = {position for span in taken for position in range(*span)}
    spans = story.spans("SLOC") + [
        Span(place.start, place.end)
        for place in find_places(story.text)
        if place.start not in inside and _is_sure(story.text, place)
    ]
    joined: list[Span] = []
    for span in sorted(spans):
        if joined and span.start <= joined[-1].end:
            span = Span(joined[-1].start, max(joined.pop().end, span.end))
        joined.append(span)
    return joined


def _from_places(
    story: Story, subject: Subject, others: list[Subject]
) -> Iterator[tuple[Where, float]]:
    idle: Counter[str] = Counter()
    for span in _place_spans(story):
        before, after = story.before(span), story.after(span)
        if _ORIGIN_BEFORE.search(before) or _ORIGIN_AFTER.match(after):
            continue
        where, relevance = _locate(story, span), _relevance(story, span, subject, others)
        if _AT.search(before) and _HELD_HERE.match(after):
            yield where, 7 * relevance
        elif _VENUE.search(story.read(span)) or _ARRIVES.search(before) or _ORGANISES.match(after):
            yield where, 3 * relevance
        elif before.endswith("在"):
            yield where, 2 * relevance
        elif (idle.update([_province(where)]) or idle[_province(where)]) <= 5:
            yield where, relevance * (0.3 if where == Unplaced.ABROAD else 0.7)


def _locate(story: Story, span: Span) -> Where:
    text = story.read(span)
    where = locate(text)
    places = find_places(text)
    is_bare = places and not any(_is_sure(text, place) for place in places)
    # 东方体育中心 is not in the county 东方: a bare county counts alone, or with support.
    if is_bare and isinstance(where, Place) and (_VENUE.search(text) or places[0].start):
        stem = text[places[0].start : places[0].end]
        support = rf"{where.province}|(?!{stem}){where.city}|{stem}(?:[县市区]|\d|{HELD})"
        if not re.search(support, story.written.replace(text, "")):
            return Unplaced.UNRESOLVED
    if where == Unplaced.AMBIGUOUS and len(places) == 1:
        named = [p for p in places[0].meanings if p.city and p.city in story.written]
        return named[0] if len(named) == 1 else where
    return where


def _relevance(story: Story, span: Span, subject: Subject, others: list[Subject]) -> float:
    """How surely the sentence around `span` speaks of the main competition."""
    sentence = story.sentence(span.start)
    named = [
        (mention.span.start, one is subject)
        for one in (subject, *others)
        for mention in one.mentions
        if sentence.holds(mention.span.start)
    ]
    nearest = min(
        named, key=lambda m: abs(m[0] - span.start) + 15 * (m[0] > span.start), default=None
    )
    before = story.before(span)
    if re.search(MEETING, before + story.after(span)) or _EARLIER.search(before):
        return 0.25
    if nearest and not nearest[1]:
        return 0.5 if subject.is_in(sentence) or _THIS_EDITION.search(story.read(sentence)) else 0.1
    closeness = 1.0 if span.start < story.lead.end else 0.7
    if nearest:
        return closeness
    return closeness * (0.8 if _THIS_ONE.search(story.read(sentence)) else 0.6)


def _from_hints(story: Story, subject: Subject) -> Iterator[tuple[Where, float]]:
    if nickname := _NICKNAME.search(story.text, 0, story.lead.end):
        yield locate(NICKNAMES[nickname[0]]), 2.5
    if any(_FOREIGN_ZONE.match(story.after(mention.span)) for mention in subject.mentions):
        yield Unplaced.ABROAD, 4.0


def _from_teams(story: Story) -> Iterator[tuple[Where, float]]:
    """In a league, the home team's place."""
    for span in story.spans("STeam"):
        if span.start < story.lead.end + 100:
            is_away = bool(_AWAY.search(story.before(span)))
            is_home = _HOME.match(story.after(span)) or _AT_HOME.search(story.before(span))
            if is_away or is_home:
                yield locate(story.read(span)), 3.0
                return


def _venue(story: Story, subject: Subject, others: list[Subject], host: str | None) -> str | None:
    scores = {}
    for span in story.spans("SLOC"):
        text = story.read(span)
        if _VENUE.search(text) or text in landmarks():
            weight = 3 if _AT.search(story.before(span)) else 1
            if _province(_locate(story, span)) in ("", host):
                scores[span] = weight * _relevance(story, span, subject, others)
    best = max(scores, key=scores.__getitem__, default=None)
    return story.written[slice(*best)] if best and scores[best] > 0.5 else None
