"""The day that an article reports on. 昨晚, 10日 and 本周六 count from the day of writing."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta

from ...chinese.numerals import NUMERAL, number
from .story import CLOSES, HELD, MEETING, Span, Story
from .subject import Subject

_N = rf"(?:\d\d?|{NUMERAL})"
_DATE = re.compile(
    rf"(?<![\d第.:])(?:(?:(?P<year>\d{{4}}|[〇○零一二三四五六七八九]{{4}}|[今去明前])年)?(?P<month>{_N}|[本上下]个?)月"
    rf"(?P<day>{_N})(?:[日号]|(?=[-—~至到]\d))|(?P<bare>\d\d?)(?:日(?![元本均游])|(?=[-—~至到]\d\d?日)))"
    rf"(?:[-—~至到、和](?:(?:\d{{4}}年)?(?P<last_month>{_N})月)?(?P<last_day>{_N})[日号])?"
    r"|(?P<iso>20\d\d[-/.]\d\d?[-/.]\d\d?)(?!\d)"
    r"|(?<![如至当迄])(?P<near>[今昨明][天日晚晨早夜]|(?<![之此目赛提日年])前[天晚日]|(?<![最之此赛])后天|昨(?=[^天日晚]))"
    r"|(?P<week>[本这上下]个?)?(?<![每一两\d])(?:周|星期|礼拜)(?P<weekday>[一二三四五六日天])(?![度次])"
)
_DAYS_AWAY = {"前": -2, "昨": -1, "今": 0, "明": 1, "后": 2}
_STEPS = {"前": -2, "去": -1, "上": -1, "今": 0, "本": 0, "这": 0, "明": 1, "下": 1}
_AHEAD = re.compile(r"将|定于|拟于|计划|预计|即将")
_TOLD = re.compile(
    rf"{MEETING}|获悉|了解到|表示|受访|采访|坦言|透露|宣布|公布|发布|报道|消息|介绍|截[至止]|报名|飞[赴抵往]|抵达|出生"
)
_PLAYED = re.compile(rf"{HELD}|决赛|比赛|[夺获摘]得|夺冠|战胜|击败|不敌|负于|\d[:比]\d")


def find_day(story: Story, subject: Subject, others: list[Subject]) -> date | None:
    today = _day_of_writing(story, subject)
    scored = [
        (_score(story, Span(*found.span()), subject, others) - 3 * _is_old(day, today), day)
        for found in _DATE.finditer(story.text)
        if (day := _resolve(story, found, today, subject))
    ]
    score, day = max(scored, key=lambda pair: pair[0], default=(0, None))
    if score > 0:
        return day
    # 当日, in a dispatch, is the day of its dateline.
    is_dated = story.dateline and story.dateline["day"]
    return today if is_dated and re.search("当[日天晚]", story.read(story.lead)) else None


def _is_old(day: date, today: date | None) -> bool:
    return today is not None and (today - day).days > 30


def _day_of_writing(story: Story, subject: Subject) -> date | None:
    """The dateline's day, since a dispatch is often posted after midnight, or reprinted."""
    line, years = story.dateline, subject.name.years
    if not (line and line["day"]):
        return story.published
    month, day = _month(line["month"]), int(line["day"])
    if story.published:
        return _nearest(story.published, month, day, ahead=False) or story.published
    return _date(min(years), month, day) if month and len(years) == 1 else None


def _score(story: Story, span: Span, subject: Subject, others: list[Subject]) -> float:
    sentence = story.sentence(span.start)
    clause = story.before(span) + story.after(span)
    if len(clause.strip()) < 10:  # 12月10日上午, opens the clause that follows.
        clause += story.after(Span(span.start, span.end + len(story.after(span)) + 1))
    score = 3.0 if span.start < story.lead.end else 1.5
    score += 1.5 * subject.is_in(sentence) + bool(_PLAYED.search(story.read(sentence)))
    score -= 2 * (not subject.is_in(sentence) and any(o.is_in(sentence) for o in others))
    score -= 5 * bool(_TOLD.search(clause))
    # A headline's 今晚 is right less often than the body's date.
    score -= 2 * (span.start < story.body_start)
    # A quoted 今天 is the speaker's.
    return score - 2.5 * story.is_quoted(span.start) - span.start / 1000


def _resolve(
    story: Story, found: re.Match[str], today: date | None, subject: Subject
) -> date | None:
    span = Span(*found.span())
    ahead = bool(_AHEAD.search(story.before(span)[-8:] + story.after(span)[:6]))
    if found["iso"]:
        return _date(*map(int, re.split(r"\D", found["iso"])))
    if found["near"]:
        return today and _shifted(today, _DAYS_AWAY[found["near"][0]])
    if found["weekday"]:
        return today and _weekday(today, found["week"], found["weekday"], ahead=ahead)
    first = _calendar_day(found, today, subject, ahead=ahead)
    if first and found["last_day"] and not ahead and re.search(CLOSES, story.after(span)):
        month = _month(found["last_month"])
        return _nearest(first, month, number(found["last_day"]), ahead=True)
    return first


def _calendar_day(
    found: re.Match[str], today: date | None, subject: Subject, *, ahead: bool
) -> date | None:
    year, written, day = found["year"], found["month"], number(found["day"] or found["bare"])
    if written and written[0] in _STEPS:
        months = today and today.year * 12 + today.month - 1 + _STEPS[written[0]]
        return _date(months // 12, months % 12 + 1, day) if months else None
    month = _month(written)
    if year and year not in _STEPS:
        return _date(number(year), month, day)
    if today is None:
        years = subject.name.years
        return _date(min(years), month, day) if month and len(years) == 1 and not year else None
    if year:
        return _date(today.year + _STEPS[year], month, day)
    return _nearest(today, month, day, ahead=ahead)


def _month(written: str | None) -> int | None:
    return number(written) if written else None


def _nearest(today: date, month: int | None, day: int, *, ahead: bool) -> date | None:
    """The closest such day. Unless the text looks ahead, news is rather about the past."""

    def distance(candidate: date) -> float:
        days = (candidate - today).days
        return abs(days) * (1 if (days >= 0) == ahead else 12 if ahead else 1.5)

    return min(_candidates(today, month, day), key=distance, default=None)


def _candidates(today: date, month: int | None, day: int) -> Iterator[date]:
    for step in (-1, 0, 1):
        months = today.year * 12 + today.month - 1 + step
        parts = (today.year + step, month) if month else (months // 12, months % 12 + 1)
        if candidate := _date(*parts, day):
            yield candidate


def _weekday(today: date, week: str | None, name: str, *, ahead: bool) -> date | None:
    days = "一二三四五六日".index(name.replace("天", "日")) - today.weekday()
    if week:
        return _shifted(today, days + 7 * _STEPS[week[0]])
    return _shifted(today, days % 7 if ahead else -(-days % 7))


def _shifted(day: date, days: int) -> date | None:
    with suppress(OverflowError):
        return day + timedelta(days)
    return None


def _date(year: int, month: int | None, day: int) -> date | None:
    with suppress(ValueError, OverflowError):
        return date(year, month, day) if month else None
    return None
