"""The evidence for the day that an article reports on. 昨晚, 10日 and 本周六 count from the
day of writing."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, timedelta

from ...chinese.dates.mentions import looks_ahead
from ...chinese.dates.phrases import DAY_PHRASE, Viewpoint, read_phrase
from .ranking import Features, counted, neighbours, present
from .story import CLOSES, HELD, MEETING, Story, Stretch
from .subject import Subject

_TOLD = re.compile(
    rf"{MEETING}|获悉|了解到|表示|受访|采访|坦言|透露|宣布|公布|发布|(?<!影)报道(?!.*\d日)|消息|介绍|截[至止]|报名|飞[赴抵往]|抵达|出生"
)
_PLAYED = re.compile(rf"{HELD}|决赛|比赛|[夺获摘]得|夺冠|战胜|击败|不敌|负于|\d[:比]\d")
_RESULT = re.compile(
    r"[夺获摘]得|夺冠|[战险大]胜|击败|不敌|负于|晋级|[冠亚季]军|[金银铜]牌|\d[:比]\d"
)
_LATELY = re.compile("[近日][日前]")
_LATER_TODAY = re.compile("今[晚夜]|今[天日](?:晚|[上中下]午)")
_TO_COME = re.compile("将(?![士军])|迎战|对阵|\\d[时点:]")
_OPENS = re.compile("[开揭启]幕|开[赛跑打战]|拉开|打响|鸣枪")
_NOON = 12


def day_candidates(
    story: Story, subject: Subject, others: list[Subject]
) -> dict[date | None, Features]:
    """None stands for an article that does not show the day."""
    today = day_of_writing(story)
    cues: dict[date, list[str]] = defaultdict(list)
    for day, found in _named_days(story, today, subject, others):
        cues[day] += found
    opening = story.read(Stretch(0, story.lead.end))
    if today:
        cues[today] += _unnamed_cues(story, opening, has_others=bool(cues.keys() - {today}))
    tone = present(
        opens=_OPENS.search(opening),
        closes=re.search(CLOSES, opening),
        result=_RESULT.search(opening),
        told=_TOLD.search(opening),
    )
    named = [day for day, found in cues.items() if "named" in found]
    candidates: dict[date | None, Features] = {}
    for day, found in cues.items():
        age = _age(day, today)
        if today and day > today:  # A fixture is the day only while nothing is played.
            is_nearest = day == min(other for other in cues if other > today)
            found += [*present(nearest_ahead=is_nearest), *(f"ahead, {kind}" for kind in tone)]
        elif day in named:
            found += present(latest=day == max(d for d in named if d <= (today or d)))
        roles = {"start", "end", "end, over"}.intersection(found)
        found += [f"{role}, {kind}" for role in sorted(roles) for kind in tone]
        candidates[day] = counted([*found, age if day in named else "unnamed"])
    if any("stated" in features for features in candidates.values()):
        return candidates
    none = ["none", *present(lately=_LATELY.search(opening), headline_alone=story.is_headline)]
    return {None: counted([*none, *(f"none, {kind}" for kind in tone)]), **candidates}


def _named_days(
    story: Story, today: date | None, subject: Subject, others: list[Subject]
) -> Iterator[tuple[date, list[str]]]:
    """Each day that a phrase may mean, with the features of that mention."""
    is_in_body = False
    for found in DAY_PHRASE.finditer(story.text):
        span = Stretch(*found.span())
        view = Viewpoint(today, looks_ahead(story.before(span), story.after(span)), guess=True)
        ends = read_phrase(found[0], view)
        is_first = ends and not is_in_body and span.start >= story.body_start
        is_in_body = is_in_body or bool(is_first)
        is_over = today and ends and ends[-1].first <= today
        roles = ("day",) if not ends[1:] else ("start", "end, over" if is_over else "end")
        for end, role in zip(ends, roles, strict=False):
            cues = [*_cues(story, span, role, subject, others), *present(first=is_first), role]
            yield end.first - timedelta(_is_reprinted(story, span)), cues
        if today and ends[1:] and ends[0].first < today < ends[-1].first:
            yield today, ["within a range"]


def _is_reprinted(story: Story, span: Stretch) -> bool:
    """A morning paper's 今晚, where nothing looks ahead, was written the evening before."""
    if story.hour is None or story.hour >= _NOON or (story.dateline and story.dateline["day"]):
        return False
    is_later_today = _LATER_TODAY.match(story.text, span.start)
    return bool(is_later_today) and not _TO_COME.search(story.read(story.sentence(span.start)))


def _unnamed_cues(story: Story, opening: str, *, has_others: bool) -> list[str]:
    """A report of play that names no day is about the day of writing."""
    kind = "dateline" if story.dateline and story.dateline["day"] else "published"
    cues = present(
        played=_PLAYED.search(opening),
        result=_RESULT.search(opening),
        told=_TOLD.search(opening),
        lately=_LATELY.search(opening),
        alone=not has_others,
        headline=story.is_headline,
    )
    return [kind, *(f"{prefix} {cue}" for cue in cues for prefix in (kind, "today"))]


def _cues(
    story: Story, span: Stretch, role: str, subject: Subject, others: list[Subject]
) -> Iterator[str]:
    sentence, zone = story.sentence(span.start), story.zone(span.start)
    before, after = story.before(span), story.after(span)
    clause = before + after
    if len(clause.strip()) < 10:  # 12月10日上午, opens the clause that follows.
        clause += story.after(Stretch(span.start, span.end + len(after) + 1))
    is_main, is_told = subject.is_in(sentence), _TOLD.search(clause)
    cues = present(
        named=True,
        main=is_main,
        another=not is_main and any(other.is_in(sentence) for other in others),
        played=_PLAYED.search(story.read(sentence)),
        result=_RESULT.search(story.read(sentence)),
        told=is_told,
        ahead=looks_ahead(before, after),
        in_beijing=before.endswith("北京时间"),
        near=not re.search("[月周\\d]", story.read(span)),
        # The opening says outright when the competition takes place.
        stated=is_main and zone == "lead" and not is_told and re.search(HELD, clause),
    )
    if "ahead" in cues and not is_told and re.search(HELD, clause) and "another" not in cues:
        yield from ("fixture", f"fixture {role}", *present(main_fixture=is_main))
    if zone == "rest":  # Far down, a day is seldom the news, however often it is named.
        yield from ("named", *(f"{cue} rest" for cue in cues))
        return
    yield from (cue for name in cues for cue in (name, f"{name} {zone}"))
    if "stated" in cues:
        yield f"stated {role}"
    yield f"{role} {'closes' if re.search(CLOSES, after) else 'opens'}"
    yield from neighbours(before, after)


def _age(day: date, today: date | None) -> str:
    if today is None:
        return "age unknown"
    days = (today - day).days
    return "age " + next((str(most) for most in (-31, -1, 0, 1, 3, 7, 30) if days <= most), "old")


def day_of_writing(story: Story) -> date | None:
    """The dateline's day, since a dispatch is often posted after midnight, or reprinted."""
    line = story.dateline
    if not (line and line["day"]):
        return story.published
    phrase = f"{line['month']}月{line['day']}日" if line["month"] else f"{line['day']}日"
    ends = read_phrase(phrase, Viewpoint(story.published, guess=True))
    return ends[0].first if ends else story.published
