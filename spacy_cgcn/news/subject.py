"""Which competition an article is mainly about, if any."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from .names import SEASON, Name, parse_name
from .story import HELD, MEETING, Span, Story

_SEASON_BEFORE = re.compile(rf"(?<!\d){SEASON}$")
_OPEN_QUOTE = re.compile(r"(?:“[^“”]{1,16}”杯?|“)$")
_TAIL = re.compile(
    r"(?:[男女][足篮排])?(?:亚洲区)?预选赛|\([^()]{1,6}站\)|20\d\d(?![\d年赛\-—])|(?:[^\W\d]{2,6}站)"
)
_JOINT = re.compile(r"(?:\([A-Za-z]*\)?|\))?(?:总决赛)?暨“?")
_CALLED = re.compile(r"\((?:[以下面文]*[简统]?称为?:?)?“?")
_TITLE_HOLDER = re.compile(
    r"(?:[男女混][子单双团])?[^\W\d]{0,3}?([冠亚季]军|得主|冠王|金牌|纪录|元老|老将|名将|选手|周期|场馆|遗产|之后|以来|后)"
)
_ELSEWHEN = re.compile(
    r"曾|此前|之前|去年|上届|上赛季|早在|当年|明年|备战|刚刚?结束|不久前|继|自从?|\d{4}年\d"
)
_HAPPENS = re.compile(
    rf"{HELD}|决赛|[首次末\d一二三四五六七八九十]轮|比赛中|常规赛|小组赛|资格赛|比赛日"
)
_OTHER_TOPIC = re.compile(
    rf"{MEETING}|专访|访谈|大会|退役|下课|辞职|去世|逝世|上任|产业|文旅|经济|印发|活动"
)
_RESULT = re.compile(
    r"夺冠|[冠亚]军|[金银铜]牌|[夺摘][金银铜]|晋级|战胜|击败|不敌|[险大完]胜|\d[:比]\d|开赛|开跑|落幕|收官|开幕|闭幕"
)

# The least evidence with which an article counts as being about a competition.
_ENOUGH = 5.0


class Mention(NamedTuple):
    span: Span
    written: str
    name: Name


@dataclass
class Subject:
    """One competition, with every mention of it. The first has the fullest name."""

    mentions: list[Mention] = field(default_factory=list)

    @property
    def name(self) -> Name:
        return self.mentions[0].name

    def is_in(self, span: Span) -> bool:
        return any(span.holds(mention.span.start) for mention in self.mentions)


def find_subjects(story: Story) -> tuple[Subject | None, list[Subject]]:
    """The main competition, and the others that the article mentions."""
    subjects = _group(story, _mentions(story))
    scores = [_evidence(story, subject) for subject in subjects]
    if not subjects or max(scores) + _kind_of_story(story) < _ENOUGH:
        return None, subjects
    return subjects.pop(scores.index(max(scores))), subjects


def _mentions(story: Story) -> list[Mention]:
    spans: list[Span] = []
    for span in story.spans("SCOM"):
        if spans and _JOINT.fullmatch(story.text[spans[-1].end : span.start]):
            span = Span(spans.pop().start, span.end)
        if not (spans and span.start < spans[-1].end):
            spans.append(_whole_name(story, span))
    written = (story.written[slice(*span)] for span in spans)
    return [Mention(s, text, parse_name(text)) for s, text in zip(spans, written, strict=True)]


def _whole_name(story: Story, span: Span) -> Span:
    """With the season and the stop, which the tagger keeps apart, and with brackets closed."""
    start, end = span
    name, after = story.read(span), story.after(span)
    if name.count("(") > name.count(")") and after.startswith(")"):
        end += 1
    elif (tail := _TAIL.match(after)) and not re.search(
        r"[本该此一两三各的]站|[在于和与]", tail[0]
    ):
        end += tail.end()
    if name.count("”") > name.count("“") and "“" in story.before(span):
        start = story.text.rindex("“", 0, start)
    if season := _SEASON_BEFORE.search(story.before(Span(start, end))):
        start -= len(season[0])
    return Span(start, end)


def _group(story: Story, mentions: list[Mention]) -> list[Subject]:
    subjects: list[Subject] = []
    # Full names first, so that a short one finds its own, and the earliest of them wins a tie.
    for mention in sorted(
        mentions, key=lambda m: (-len(m.name.core) - 2 * len(m.name.places), m.span)
    ):
        fitting = [subject for subject in subjects if _belongs(story, mention, subject)]
        if fitting:
            min(fitting, key=lambda s: min(m.span.start for m in s.mentions)).mentions.append(
                mention
            )
        else:
            subjects.append(Subject([mention]))
    for subject in subjects:
        subject.mentions.sort(key=lambda m: (_introduces(story, m), len(m.written)), reverse=True)
    return sorted(subjects, key=lambda subject: min(m.span.start for m in subject.mentions))


def _introduces(story: Story, mention: Mention) -> bool:
    return mention.span.start < story.lead.end + 200


def _belongs(story: Story, mention: Mention, subject: Subject) -> bool:
    name, full = mention.name, subject.name
    for other in subject.mentions:
        if _CALLED.fullmatch(story.text[other.span.end : mention.span.start][:12]):
            return True
    if any(name.contradicts(other.name) for other in subject.mentions):
        return False
    if _is_past(story, name) != _is_past(story, full) and (name.years or name.core == full.core):
        return False
    essential = {"残", "冬", "预选"}
    if name.markers & essential != full.markers & essential:
        return False
    shared = len(set(name.core) & set(full.core))
    return (
        shared >= len(name.core) - (len(name.core) > 5 and not name.is_generic)
        or any(other.name.core == name.core for other in subject.mentions)
        or name.abbreviates(full)
        or full.abbreviates(name)
    )


def _is_past(story: Story, name: Name) -> bool:
    return bool(name.years and story.published and max(name.years) < story.published.year)


def _evidence(story: Story, subject: Subject) -> float:
    weights = {mention.span: _weight(story, mention) for mention in subject.mentions}
    title = [w for span, w in weights.items() if span.start < story.body_start]
    lead = [w for span, w in weights.items() if story.lead.holds(span.start)]
    body = [span for span in weights if span.start >= story.body_start]
    happens = max((weights[s] * _takes_place(story, s) for s in body), default=0)
    total = sum(weights.values())
    return 3 * max(title, default=0) + 2 * max(lead, default=0) + happens + min(total, 8) ** 0.6


def _weight(story: Story, mention: Mention) -> float:
    """Less for what is only background: 奥运冠军, 曾在全运会, 2018年世界杯."""
    if _TITLE_HOLDER.match(story.after(mention.span)) and mention.span.start >= story.body_start:
        return 0.3
    if _ELSEWHEN.search(story.before(mention.span)) or _is_past(story, mention.name):
        return 0.4
    return 1.0


def _takes_place(story: Story, span: Span) -> float:
    rest = story.text[span.end : story.sentence(span.start).end]
    if not _HAPPENS.search(rest[:60]):
        return 0
    return 3 if span.start < story.lead.end else 1.5 if span.start < story.lead.end + 250 else 0.5


def _kind_of_story(story: Story) -> float:
    """A report of play is about a competition, and an interview or a forum seldom is."""
    title = story.text[: story.body_start]
    return bool(_RESULT.search(title)) - 2.0 * bool(_OTHER_TOPIC.search(title))
