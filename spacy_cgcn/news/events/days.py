"""The day that an article reports on. 昨晚, 10日 and 本周六 count from the day of writing."""

import re
from datetime import date

from ...chinese.dates.mentions import looks_ahead
from ...chinese.dates.phrases import DAY_PHRASE, Viewpoint, read_phrase
from .story import CLOSES, HELD, MEETING, Span, Story
from .subject import Subject

_TOLD = re.compile(
    rf"{MEETING}|获悉|了解到|表示|受访|采访|坦言|透露|宣布|公布|发布|报道|消息|介绍|截[至止]|报名|飞[赴抵往]|抵达|出生"
)
_PLAYED = re.compile(rf"{HELD}|决赛|比赛|[夺获摘]得|夺冠|战胜|击败|不敌|负于|\d[:比]\d")


def find_day(story: Story, subject: Subject, others: list[Subject]) -> date | None:
    today = _day_of_writing(story)
    scored = [
        (_score(story, Span(*found.span()), subject, others) - 3 * _is_old(day, today), day)
        for found in DAY_PHRASE.finditer(story.text)
        if (day := _resolve(story, Span(*found.span()), today))
    ]
    score, day = max(scored, key=lambda pair: pair[0], default=(0, None))
    if score > 0:
        return day
    # 当日, in a dispatch, is the day of its dateline.
    is_dated = story.dateline and story.dateline["day"]
    return today if is_dated and re.search("当[日天晚]", story.read(story.lead)) else None


def _is_old(day: date, today: date | None) -> bool:
    return today is not None and (today - day).days > 30


def _day_of_writing(story: Story) -> date | None:
    """The dateline's day, since a dispatch is often posted after midnight, or reprinted."""
    line = story.dateline
    if not (line and line["day"]):
        return story.published
    phrase = f"{line['month']}月{line['day']}日" if line["month"] else f"{line['day']}日"
    ends = read_phrase(phrase, Viewpoint(story.published, guess=True))
    return ends[0].first if ends else story.published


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


def _resolve(story: Story, span: Span, today: date | None) -> date | None:
    """Of 8日至10日, the first day, unless the sentence is about the close."""
    after = story.after(span)
    view = Viewpoint(today, looks_ahead(story.before(span), after), guess=True)
    ends = read_phrase(story.read(span), view)
    closes = not view.ahead and re.search(CLOSES, after)
    return ends[-1 if closes else 0].first if ends else None
