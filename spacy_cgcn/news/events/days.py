"""The evidence for the day that an article reports on. 昨晚, 10日 and 本周六 count from the
day of writing."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date

from ...chinese.dates.mentions import looks_ahead
from ...chinese.dates.phrases import DAY_PHRASE, Viewpoint, read_phrase
from .ranking import Features, counted, neighbours, present
from .story import CLOSES, HELD, MEETING, Story, Stretch
from .subject import Subject

_TOLD = re.compile(
    rf"{MEETING}|获悉|了解到|表示|受访|采访|坦言|透露|宣布|公布|发布|报道|消息|介绍|截[至止]|报名|飞[赴抵往]|抵达|出生"
)
_SALE = re.compile("[开发]售|开票|报名|领取|火炬")
_PLAYED = re.compile(rf"{HELD}|决赛|比赛|[夺获摘]得|夺冠|战胜|击败|不敌|负于|\d[:比]\d")


def day_candidates(
    story: Story, subject: Subject, others: list[Subject]
) -> dict[date | None, Features]:
    """None stands for an article that does not show the day."""
    today = day_of_writing(story)
    cues: dict[date | None, list[str]] = defaultdict(list)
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
            cues[end.first] += [
                *_cues(story, span, role, subject, others),
                *present(first=is_first),
            ]
    if today and story.dateline and story.dateline["day"]:
        # 当日, in a dispatch, is the day of its dateline.
        is_meant = re.search("当[日天晚]", story.read(story.lead))
        is_played = _PLAYED.search(story.read(Stretch(0, story.lead.end)))
        cues[today] += present(dateline=True, dateline_meant=is_meant, dateline_played=is_played)
    candidates: dict[date | None, Features] = {
        day: counted([*found, _age(day, today)]) for day, found in cues.items() if day
    }
    for day, features in candidates.items():
        if day and today and day > today:  # A fixture is the day only while nothing is played.
            features["nearest ahead"] = float(day == min(d for d in cues if d and d > today))
        elif day:
            features["latest"] = float(day == max(d for d in cues if d and d <= (today or d)))
    if any("stated" in features for features in candidates.values()):
        return candidates
    return {None: {"none": 1.0}, **candidates}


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
        told=is_told,
        quoted=story.is_quoted(span.start),
        ahead=looks_ahead(before, after),
        in_beijing=before.endswith("北京时间"),
        local=before.endswith("当地时间"),
        sale=_SALE.search(clause),
        near=not re.search("[月周\\d]", story.read(span)),
        # The opening says outright when the competition takes place.
        stated=is_main and zone == "lead" and not is_told and re.search(HELD, clause),
    )
    yield from (cue for name in cues for cue in (name, f"{name} {zone}"))
    if "stated" in cues:
        yield f"stated {role}"
    yield f"{role} {'closes' if re.search(CLOSES, after) else 'opens'}"
    if zone != "rest":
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
