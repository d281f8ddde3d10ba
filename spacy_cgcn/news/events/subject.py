"""The competitions that an article mentions, each with all its spellings."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ...chinese.numerals import NUMERAL
from ...chinese.places.resolver import find_places
from .names import SEASON, Name, parse_name
from .story import Story, Stretch
from .untagged import untagged_names
from .vocabulary import TRANSLITERATED

_EDITION_BEFORE = re.compile(rf"(?:(?<!\d){SEASON})?(?:第(?:\d+|{NUMERAL})届|首届)?$")
_TAIL = re.compile(
    r"(?:[男女][足篮排](?:项目)?)?(?:(?:.{1,3}区)?(?:预选|选拔|(?:联合)?外围)赛|.{1,3}区预赛)"
    r"(?:[亚欧非南北中美大洋洲]{2,4}区)?|"
    r"(?<=[选预]赛)[亚欧非南北中美大洋洲]{2,4}区|(?<=奥运)资格赛|"
    r"20\d\d(?![\d年赛\-—])"
)
# A series' finals are a meet of their own, where a league's are a stage.
_SERIES = re.compile(r"(?:世界杯|巡回赛|系列赛|公开赛|大奖赛)$")
_STOP = re.compile(r"\(([^()]{2,6})站\)|([^\W\d在于和与的本该]{2,6})站")
# A headline has no punctuation to tell the tagger where the name ends.
_OVERRUN = re.compile(r"(?<=[赛杯会松])[^赛杯]{0,6}(?:(?<!公)开赛|开幕|开跑|落幕|收官|举行)$")
_REST = re.compile(r"[^\W在的于]{0,12}?(?<![决开参])赛")
_NO_CONTEST = re.compile(r"(?:联合国|代表|全体|气候|发展|表彰|动员)大会$|会议$|论坛$|峰会$|博览会$")
_JOINT = re.compile(r"(?:\([A-Za-z]*\)?|\))?(?:总决赛)?暨“?")
_CALLED = re.compile(r"\((?:[以下面文]*[简统]?称为?:?)?“?")


class Mention(NamedTuple):
    span: Stretch
    written: str
    name: Name
    is_guessed: bool = False  # The tagger missed it.
    wider: Stretch | None = None  # The name that it may be only a part of


@dataclass(eq=False)
class Subject:
    """One competition, with every mention of it. The first has the fullest name."""

    mentions: list[Mention] = field(default_factory=list)

    @property
    def name(self) -> Name:
        return self.mentions[0].name

    def is_in(self, span: Stretch) -> bool:
        return any(span.holds(mention.span.start) for mention in self.mentions)


class Topic(NamedTuple):
    subjects: list[Subject]
    main: Subject | None  # The one that the article is about


def find_subjects(story: Story, weights: Mapping[str, float]) -> list[Subject]:
    """The competitions that the article mentions, in the order of their first mention."""
    return _group(story, _mentions(story, untagged_names(story, weights)))


def _mentions(story: Story, untagged: list[Stretch]) -> list[Mention]:
    spans: list[Stretch] = []
    for span in story.spans("SCOM"):
        if spans and _JOINT.fullmatch(story.text[spans[-1].end : span.start]):
            span = Stretch(spans.pop().start, span.end)
        if not (spans and span.start < spans[-1].end or _NO_CONTEST.search(story.read(span))):
            spans.append(_whole_name(story, span))
    guessed = [one for one in untagged if not any(map(one.overlaps, spans))]
    mentions = []
    for span in sorted(spans + guessed):
        text = story.written[slice(*span)]
        wider = next((one for one in untagged if one != span and one.overlaps(span)), None)
        mentions.append(Mention(span, text, parse_name(text), span in guessed, wider))
    return mentions


def _whole_name(story: Story, span: Stretch) -> Stretch:
    """With the edition and the stop, which the tagger keeps apart, and with brackets closed."""
    start, end = span
    name, after = story.read(span), story.after(span)
    if name.count("(") > name.count(")") and after.startswith(")"):
        end += 1
    elif name.count("“") > name.count("”") and after.startswith("”"):
        rest = _REST.match(after, 1) if name.endswith("杯") else None
        end += rest.end() if rest else 1
    elif overrun := _OVERRUN.search(name):
        end -= len(overrun[0])
    elif after.startswith("总决赛") and _SERIES.search(name):
        end += len("总决赛")
    elif tail := _TAIL.match(after) or _stop(after):
        end += tail.end()
    if name.count("”") > name.count("“") and "“" in story.before(span):
        start = story.text.rindex("“", 0, start)
    if name.count(")") > name.count("(") and "(" in story.before(span):
        start = story.text.rindex("(", 0, start)
    if name.startswith("“") and "”" not in story.text[start:end]:
        start += 1
    if "】" in name[:-2]:  # A column's label, before the headline.
        start = span.start + name.index("】") + 1
    if edition := _EDITION_BEFORE.search(story.before(Stretch(start, end))):
        start -= len(edition[0])
    return Stretch(start, end)


def _stop(after: str) -> re.Match[str] | None:
    found = _STOP.match(after)
    town = found[1] or found[2] if found else ""
    return found if find_places(town) or re.search(TRANSLITERATED, town) else None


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
        subject.mentions.sort(key=lambda mention: _fullness(story, mention), reverse=True)
    return sorted(subjects, key=lambda subject: min(m.span.start for m in subject.mentions))


def _fullness(story: Story, mention: Mention) -> tuple[bool, bool, int]:
    """The opening gives the proper name. A headline's is clipped, or runs into other words."""
    is_headline = mention.span.start < story.body_start
    is_whole = bool(mention.name.core and re.search("[赛杯会松战]|^[A-Z]+$", mention.name.spelled))
    is_early = mention.span.start < story.lead.end + 200
    return is_whole, is_early, len(mention.written) - 4 * is_headline


def _belongs(story: Story, mention: Mention, subject: Subject) -> bool:
    name, full = mention.name, subject.name
    for other in subject.mentions:
        if _CALLED.fullmatch(story.text[other.span.end : mention.span.start][:12]):
            return True
    if any(name.contradicts(other.name) for other in subject.mentions):
        return False
    if is_past(story, name) != is_past(story, full) and (name.years or name.core == full.core):
        return False
    # 沙特联赛 is no short form of 亚冠联赛, though all its other letters are there.
    if name.is_generic and name.places and not (full.places or "站" in mention.written):
        return False
    if (name.markers ^ full.markers) & {"冬", "预选"}:
        return False
    shared = len(set(name.core) & set(full.core))
    return (
        shared >= len(name.core) - (len(name.core) > 5 and not name.is_generic)
        or any(other.name.core == name.core for other in subject.mentions)
        or name.abbreviates(full)
        or full.abbreviates(name)
    )


def is_past(story: Story, name: Name) -> bool:
    return bool(name.years and story.published and max(name.years) < story.published.year)
