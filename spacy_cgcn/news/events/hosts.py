"""The evidence for where a competition is held: how the article speaks of each place."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain
from typing import NamedTuple

from ...chinese.places import foreign
from ...chinese.places.gazetteer import Place
from ...chinese.places.landmarks import landmarks
from ...chinese.places.resolver import Unplaced, find_places, locate
from .locations import VENUE, Where, dateline_place, is_sure, place_at, place_spans
from .ranking import Features, best, counted, present
from .story import HELD, MEETING, Story, Stretch
from .subject import Subject
from .vocabulary import ABROAD, NICKNAMES, TRANSLITERATED

_HELD_HERE = re.compile(rf"[^在]{{0,32}}?(?:{HELD})")
_AT = re.compile(r"(?:[在于]|坐镇)(?:位于)?[^在于\d]{0,14}$")
_ARRIVES = re.compile(
    r"(?:[齐相汇云会][聚集]|落户|落地|来到|登陆|走进|移师|转战|竞逐|逐鹿|角逐|东道主|举办地|抵达|"
    r"坐镇|赴|前往)$"
)
_ORIGIN_BEFORE = re.compile(
    r"(?:来自|出生于|生于|祖籍|籍贯|家乡|老家|代表|战胜|击败|不敌|对阵|迎战)[^在于]{0,4}$"
)
_ORIGIN_AFTER = re.compile(
    r"[省市]?(?:籍|人(?!民)|.?队|代表|[男女][足篮排子单双团乒]|.{0,2}(?:选手|名将|小将|老将|运动员|球员|组合|棋手|"
    r"车手|跑者|姑娘|小伙|教练|军团|健儿)|[日晚晨时]报|时间|媒体)"
)
_STOP = re.compile(r"[市区县]?(?:站|赛区|分站)")
_EARLIER = re.compile(r"曾|继(?!续)|上届|去年|此前")
_THIS_ONE = re.compile(r"[本此][次届站场]|该[项站]?[赛比]|比赛|赛事|决赛")
_THIS_EDITION = re.compile(r"[本此][次届站]")
_NICKNAME = re.compile(
    "|".join(
        rf"{name}(?={HELD})" if name[0] == "在" else f"(?<![南北]){name}(?![晚日队区市])"
        for name in NICKNAMES
    )
)
_FOREIGN_ZONE = re.compile("(?:[南北]美洲?|欧洲|非洲|大洋洲)赛?区")
_HOME = re.compile(r"(?:坐镇|回到|镇守|在)?主场(?!馆)")
_GROUND = re.compile("[主客]场(?!馆)")
_AT_HOME = re.compile(r"(?:主场作战|坐镇主场)的$")
_VISITOR = re.compile(r"(?:客场作战|[做作]客.{0,3})的$")
_VISITS = re.compile(r"将?在?(?:客场|[做作]客|客战)")
_TIME_ZONE = re.compile("北京时间|当地时间")
_AWAY = re.compile(r"(?:客场|做客|作客)[^,。;的]{0,12}$")


class Host(NamedTuple):
    province: str | None = None
    city: str | None = None
    venue: str | None = None


# A place, and the features of one mention of it.
Evidence = list[tuple[Where, list[str]]]


def find_host(
    story: Story, subject: Subject, others: list[Subject], weights: Mapping[str, float]
) -> Host:
    evidence = host_evidence(story, subject, others)
    province = best(province_candidates(story, evidence), weights)
    cues: dict[str, list[str]] = defaultdict(list)
    for where, found in evidence:
        if isinstance(where, Place) and where.province == province and where.city:
            cues[where.city] += found
    city = best({city: counted(found) for city, found in cues.items()}, weights) if cues else None
    return Host(province, city, _venue(story, subject, others, province))


def host_evidence(story: Story, subject: Subject, others: list[Subject]) -> Evidence:
    evidence = [*_from_names(subject), *_from_places(story, subject, others)]
    evidence += [(where, [cue]) for where, cue in _from_hints(story)]
    if not any(mention.name.is_domestic for mention in subject.mentions):
        evidence += [(Unplaced.ABROAD, [cue]) for cue in _signs_of_abroad(story)]
    elif any(where == Unplaced.ABROAD for where, _ in evidence):
        evidence.append((Unplaced.ABROAD, ["domestic name"]))
    writer = dateline_place(story)
    # Agencies file from 北京 about everywhere.
    if _province(writer) != "北京":
        is_foreign = writer == Unplaced.ABROAD
        return [*evidence, (writer, ["dateline", *present(dateline_abroad=is_foreign)])]
    if any(where == Unplaced.UNRESOLVED and "held" in cues for where, cues in evidence):
        return [*evidence, (writer, ["dateline 北京, unplaced venue"])]
    is_named = any(_province(where) == "北京" for where, _ in evidence)
    return [*evidence, (writer, ["dateline 北京"])] if is_named else evidence


def province_candidates(story: Story, evidence: Evidence) -> dict[str | None, Features]:
    """None stands for an article that does not show the host."""
    cues: dict[str | None, list[str]] = defaultdict(list)
    cues[None] = present(none=True, headline_alone=story.is_headline)
    sure = {_province(where) for where, found in evidence if "bare" not in found}
    for where, found in evidence:
        if province := _province(where):
            # 天元 and 大东 are districts, but seldom mean them unless the province is named.
            cues[province] += found if province in sure else [f"bare {cue}" for cue in found]
    # Many foreign places are pooled as one candidate, so their counts weigh differently.
    if "abroad" in cues:
        cues["abroad"] += [f"abroad {cue}" for cue in cues["abroad"] if cue.isalpha()]
    return {province: counted(found) for province, found in cues.items()}


def _province(where: Where) -> str:
    if isinstance(where, Place):
        return where.province
    return "abroad" if where == Unplaced.ABROAD else ""


def _from_names(subject: Subject) -> Iterator[tuple[Where, list[str]]]:
    for name in dict.fromkeys(mention.name for mention in subject.mentions):
        text, places = name.spelled, find_places(name.spelled)
        stop = next((p for p in places if _STOP.match(text, p.end)), None)
        if {"预选", "资格", "选拔"} & name.markers and not stop:
            if _FOREIGN_ZONE.search(text):  # 巴黎奥运会预选赛 is played anywhere but in 巴黎.
                yield Unplaced.ABROAD, ["name", "name zone"]
        elif stop:
            yield locate(text[stop.start : stop.end]), ["name", "name sure", "name stop"]
        elif places and text[places[0].start : places[0].end] in foreign.chinese_names():
            # Also 平昌冬奥会, though 四川 has a county of that name.
            yield Unplaced.ABROAD, ["name", "name sure"]
        elif places:
            cues = present(sure=_is_known(text), race="马拉松" in text)
            yield locate(text), ["name", *(f"name {cue}" for cue in cues), *present(bare=not cues)]
        elif re.search(ABROAD, text) or (
            text[-1:] == "站" and re.search(TRANSLITERATED, text[-5:])
        ):
            yield Unplaced.ABROAD, ["name", "name foreign"]


def _from_places(
    story: Story, subject: Subject, others: list[Subject]
) -> Iterator[tuple[Where, list[str]]]:
    for span in place_spans(story):
        before, after = story.before(span), story.after(span)
        if _ORIGIN_BEFORE.search(before) or _ORIGIN_AFTER.match(after):
            continue
        roles = present(
            held=_AT.search(before) and _HELD_HERE.match(after),
            venue=VENUE.search(story.read(span)),
            arrives=_ARRIVES.search(before),
            at=before.endswith("在"),
        )
        topic, zone = _topic(story, span, subject, others), story.zone(span.start)
        where, text = place_at(story, span), story.read(span)
        if where == Unplaced.UNRESOLVED and len(re.findall(TRANSLITERATED, text)) > 1:
            where = Unplaced.ABROAD
        bare = present(bare=where != Unplaced.ABROAD and not _is_known(text))
        if topic in ("meeting", "earlier", "another"):
            yield where, [topic, *(f"{role} elsewhere" for role in roles), *bare]
        elif zone == "rest":
            yield where, [*(f"{role} rest" for role in roles or ["named"]), *bare]
        else:
            cues = [c for r in roles or ["named"] for c in (r, f"{r} {topic}", f"{r} {zone}")]
            stated = "held" in roles and topic == "main" and zone == "lead"
            yield where, [*cues, *present(stated=stated), *bare]


def _is_known(text: str) -> bool:
    return any(is_sure(text, place) for place in find_places(text))


def _topic(story: Story, span: Stretch, subject: Subject, others: list[Subject]) -> str:
    """What the words around `span` are about: the main competition, or something else."""
    sentence, before = story.sentence(span.start), story.before(span)
    if re.search(MEETING, before + story.after(span)):
        return "meeting"
    if _EARLIER.search(before):
        return "earlier"
    # A name that comes first governs more than one that follows.
    distances = [
        (abs(start - span.start) + 15 * (start > span.start), one is not subject)
        for one in (subject, *others)
        for mention in one.mentions
        if sentence.holds(start := mention.span.start)
    ]
    if not distances:
        return "this" if _THIS_ONE.search(story.read(sentence)) else "unstated"
    if not min(distances)[1]:
        return "main"
    is_shared = subject.is_in(sentence) or _THIS_EDITION.search(story.read(sentence))
    return "shared" if is_shared else "another"


def _from_hints(story: Story) -> Iterator[tuple[Where, str]]:
    if nickname := _NICKNAME.search(story.text, 0, story.lead.end):
        where = locate(NICKNAMES[nickname[0]])
        yield from ((where, cue) for cue in ("nickname", "at", "held"))
    teams = [span for span in story.spans("STeam") if story.zone(span.start) != "rest"]
    if home := next((span for span in teams if _is_at_home(story, span)), None):
        # In a league, its place is the host.
        yield _team_place(story, home), "home team"
    elif away := next((span for span in teams if _is_away(story, span)), None):
        rivals = (_team_place(story, span) for span in teams if span.start > away.start)
        own = _team_place(story, away)
        yield next((w for w in rivals if w != own), Unplaced.UNRESOLVED), "host team"


def _signs_of_abroad(story: Story) -> Iterator[str]:
    if zone := _TIME_ZONE.search(story.text, 0, story.lead.end + 250):
        yield f"time {zone[0]}"
    people = [story.read(span) for span in story.spans("SPER")[:12]]
    if sum(map(_sounds_foreign, people)) > 0.7 * len(people) > 1:
        yield "foreign people"


def _sounds_foreign(name: str) -> bool:
    return len(name) > 3 or re.search(TRANSLITERATED, name) is not None


def _team_place(story: Story, team: Stretch) -> Where:
    name = story.read(team)
    where = locate(name)
    return Unplaced.ABROAD if not _province(where) and re.search(TRANSLITERATED, name) else where


def _is_away(story: Story, team: Stretch) -> bool:
    return bool(_VISITOR.search(story.before(team)) or _VISITS.match(story.after(team)))


def _is_at_home(story: Story, team: Stretch) -> bool:
    before, sentence = story.before(team), story.sentence(team.start)
    if _AWAY.search(before) or _AT_HOME.search(before) or _HOME.match(story.after(team)):
        return True
    # As the sentence's subject: 某队凭借两粒进球,主场获胜.
    ground = _GROUND.search(story.text, sentence.start, sentence.end)
    between = Stretch(sentence.start, ground.start() if ground else 0)
    only = [span for span in story.spans("STeam") if between.holds(span.start)] == [team]
    return bool(ground and ground[0] == "主场" and only)


def _venue(story: Story, subject: Subject, others: list[Subject], host: str | None) -> str | None:
    """The first in the host's province, but rather one that follows 在."""
    venues = [
        span
        for span in story.spans("SLOC")
        if VENUE.search(story.read(span)) or story.read(span) in landmarks()
    ]
    at = (span for span in venues if _AT.search(story.before(span)))
    early = (span for span in venues if story.zone(span.start) != "rest")
    for span in chain(at, early):
        is_here = _topic(story, span, subject, others) not in ("meeting", "earlier", "another")
        if is_here and _province(place_at(story, span)) in ("", host):
            return story.written[slice(*span)]
    return None
