"""Which of its competitions an article is mainly about, if any."""

import re

from .story import HELD, MEETING, Span, Story
from .subject import Mention, Subject, is_past

_TITLE_HOLDER = re.compile(
    r"(?:[男女混][子单双团])?[^\W\d]{0,3}?"
    r"(?:[冠亚季]军|得主|冠王|金牌|纪录|元老|老将|名将|选手|周期|场馆|遗产|之后|以来|后)"
)
_ELSEWHEN = re.compile(
    r"曾|此前|之前|去年|上届|上赛季|早在|当年|明年|备战|刚刚?结束|不久前|继(?!续)|(?<![来各])自(?![行由己])|"
    r"\d{4}年\d|后$|(?<![第\d十])[两二三四五六\d]届$"
)
_HAPPENS = re.compile(
    rf"{HELD}|决赛|[首次末\d一二三四五六七八九十]轮|(?:比赛|较量|争夺|对决)中|常规赛|小组赛|资格赛|比赛日"
)
_OTHER_TOPIC = re.compile(rf"{MEETING}|专访|访谈|大会|去世|逝世|产业|文旅|经济|印发|活动")
_CAREER = re.compile("退役|下课|辞职|上任")
_RESULT = re.compile(
    r"夺冠|卫冕|折桂|封[王后]|(?<![运奥界])[冠亚]军|[金银铜]牌|[夺摘首\d][金银铜]|晋级|[八四\d]强|击败|不敌|"
    r"[战险大完连首]胜|逆转|\d[:比]\d|开赛|开跑|开战|落幕|收官|[开闭揭]幕|开启"
)
_CONTEST = re.compile(r"[赛战胜负败冠跑]|角逐|竞[技逐速]|比拼|对决")
_UNDER_WAY = re.compile(
    "(?:正在(?:参加|进行|举[行办])|(?:[今昨当][天日晚]|[上下]午|\\d日晚?)(?:进行|举行|结束))的?$|开启$"
)
_LIST_JOINT = re.compile(r"[、和及与]|以及")

# The least evidence with which an article counts as being about a competition.
_ENOUGH = 5.0


def main_subject(story: Story, subjects: list[Subject]) -> Subject | None:
    spans = sorted(mention.span for subject in subjects for mention in subject.mentions)
    scores = [_evidence(story, subject, spans) for subject in subjects]
    if not subjects or max(scores) + _kind_of_story(story, spans) < _ENOUGH:
        return None
    return subjects[scores.index(max(scores))]


def _evidence(story: Story, subject: Subject, names: list[Span]) -> float:
    weights = {mention.span: _weight(story, mention, names) for mention in subject.mentions}
    title = [w for span, w in weights.items() if span.start < story.body_start]
    lead = [w for span, w in weights.items() if story.lead.holds(span.start)]
    body = [span for span in weights if span.start >= story.body_start]
    happens = max((weights[span] * _takes_place(story, span, names) for span in body), default=0)
    total = min(sum(weights.values()), 8)
    evidence = 3 * max(title, default=0) + 2 * max(lead, default=0) + happens + total**0.6
    return evidence * (0.7 if _is_next_years(story, subject) and not happens else 1)


def _is_next_years(story: Story, subject: Subject) -> bool:
    years = [year for mention in subject.mentions for year in mention.name.years]
    return bool(years and story.published and min(years) > story.published.year)


def _weight(story: Story, mention: Mention, names: list[Span]) -> float:
    """Less for what is only background: 奥运冠军, 曾在全运会, 2018年世界杯, one of a list."""
    span = mention.span
    # In a headline, 某某公开赛冠军 is the news, but 奥运冠军 is still a person.
    is_games = mention.written.endswith(("运", "奥", "运会", "奥会"))
    if _TITLE_HOLDER.match(story.after(span)) and (span.start >= story.body_start or is_games):
        return 0.3
    is_elsewhen = _ELSEWHEN.search(story.before(span)) or is_past(story, mention.name)
    return 0.4 if is_elsewhen or _is_listed(story, span, names) else 1.0


def _is_listed(story: Story, span: Span, names: list[Span]) -> bool:
    gaps = (Span(min(span.end, other.end), max(span.start, other.start)) for other in names)
    return any(_LIST_JOINT.fullmatch(story.read(gap)) for gap in gaps if gap.end - gap.start < 3)


def _takes_place(story: Story, span: Span, names: list[Span]) -> float:
    end = min(story.sentence(span.start).end, span.end + 60)
    # The 决赛 inside another competition's name says nothing about this one.
    verbs = (found.start() for found in _HAPPENS.finditer(story.text, span.end, end))
    is_told = any(not any(name.holds(verb) for name in names) for verb in verbs)
    if not (is_told or _UNDER_WAY.search(story.before(span))):
        return 0
    return 3 if span.start < story.lead.end else 1.5 if span.start < story.lead.end + 250 else 0.5


def _kind_of_story(story: Story, names: list[Span]) -> float:
    """A report of play is about a competition. An interview, a comment or a forum seldom is."""
    title = story.text[: story.body_start]
    speaks = any(
        story.text[s.end : s.end + 1] == ":" for s in story.spans("SPER") if s.end < len(title)
    )
    is_aloof = title and not (names[0].start < len(title) or _CONTEST.search(title))
    if _RESULT.search(title):
        return 1 - 2.0 * bool(_OTHER_TOPIC.search(title))
    return (
        -2.0
        if _OTHER_TOPIC.search(title)
        else -1.0 * speaks - bool(is_aloof or _CAREER.search(title))
    )
