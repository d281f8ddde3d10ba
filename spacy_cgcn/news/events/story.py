"""An article with its title, lead, sentences and entities found."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any, NamedTuple

from ...chinese.alphabet import fold
from .credits import DATELINE, DATELINE_REACH

# News says what, where and when at the start.
_READ_CHARACTERS = 4000
_SENTENCE = re.compile(r"[^。!?\n]+[。!?]*”?")
_HEADLINE = re.compile(r"[^。\n]{1,80}")
_CLAUSE_END = re.compile(r"[,;。!?\n]")
_DIGITS = str.maketrans("123456789", "0" * 9)

# Verbs with which a report says that a competition takes place.
OPENS = (
    "举行|举办|进行|开赛|开幕|揭幕|开跑|起跑|鸣枪|开打|打响|开战|开杆|开锣|开拍|开球|开枰|起航|启航|扬帆|"
    "发车|启幕|启动|上演|展开|开启|拉开|燃起|点燃|开桨|开滑|开骑|打球|开始|继续|进入|迎来|鏖战|激战|角逐"
)
CLOSES = "落幕|闭幕|收官|结束|落下|收杆|收枰|收拍|收帆|收兵|完赛|决出|战罢|鸣金|产生|诞生"
HELD = f"{OPENS}|{CLOSES}"
# What happens beside a competition, often at another time and place.
MEETING = (
    "发布会|座谈会|研讨会|推介会|动员会|通气会|交流会|分享会|表彰|论坛|峰会|会议|培训|庆典|典礼|沙龙|"
    "晚宴|签约|抽签|出征|倒计时|发布仪式|启动仪式|执委会|理事会|"
    "集训|训练(?![基中馆场])"
)


class Stretch(NamedTuple):
    """Offsets into a story's text."""

    start: int
    end: int

    def holds(self, position: int) -> bool:
        return self.start <= position < self.end

    def overlaps(self, other: "Stretch") -> bool:
        return self.start < other.end and other.start < self.end


class Story:
    """`text` is folded (half-width, simplified) and has the offsets of `written`."""

    def __init__(
        self, title: str | None, text: str, ents: Iterable[Mapping[str, Any]], published: str | None
    ) -> None:
        self.written = text
        self.text = fold(text[:_READ_CHARACTERS])
        self.body_start = len(title) + 1 if title and len(title) < len(text) else 0
        self.is_headline = not self.body_start and _HEADLINE.fullmatch(self.text) is not None
        self.published = date.fromisoformat(published[:10]) if published else None
        self.hour = int(published[11:13]) if published and published[11:13] else None
        reach = self.body_start + DATELINE_REACH
        self.dateline = DATELINE.search(self.text, self.body_start, reach)
        if self.dateline:  # Blanked, so that no rule takes the writer's place for the host.
            start, end = self.dateline.span()
            self.text = self.text[:start] + " " * (end - start) + self.text[end:]
        self._ents: dict[str, list[Stretch]] = defaultdict(list)
        self._confidences: dict[Stretch, float] = {}
        for ent in ents:
            self._ents[ent["label"]].append(span := Stretch(ent["start"], ent["end"]))
            if ent["label"] == "SCOM":
                self._confidences[span] = ent.get("confidence") or 1.0
        self._spans = {
            label: [span for span in spans if self.read(span).strip()]
            for label, spans in self._ents.items()
        }
        self.sentences = [Stretch(*found.span()) for found in _SENTENCE.finditer(self.text)]
        self._starts = [sentence.start for sentence in self.sentences]
        self.lead = self._find_lead()

    def _find_lead(self) -> Stretch:
        """The body's first two full sentences, with the subtitles and quotations among them."""
        body = [s for s in self.sentences if s.start >= self.body_start]
        full = [s for s in body if self.text[s.end - 1] in "。!?”" and s.end - s.start > 12]
        told = [s for s in full[:4] if not self.is_quoted(s.end - 2)] or full
        return Stretch(self.body_start, told[:2][-1].end if told else len(self.text))

    @property
    def title(self) -> str:
        return self.text if self.is_headline else self.text[: self.body_start]

    def zone(self, position: int) -> str:
        """The part of the article that a position is in."""
        if self.is_headline or position < self.body_start:
            return "alone" if self.is_headline else "title"
        if position < self.lead.end:
            return "lead"
        return "next" if position < self.lead.end + 250 else "rest"

    def is_quoted(self, position: int) -> bool:
        return self.text.rfind("“", 0, position) > self.text.rfind("”", 0, position)

    def spans(self, label: str) -> list[Stretch]:
        """The entities of one type in the part that is read, outside the dateline."""
        return self._spans.get(label, [])

    def doubt(self, span: Stretch) -> float:
        """The tagger's, from 0 to 1, about the competition that `span` overlaps."""
        found = (c for s, c in self._confidences.items() if s.overlaps(span))
        return 1 - min(found, default=1.0)

    def distinct(self, label: str) -> list[str]:
        """Each entity of one type in the whole article, once, in the order of appearance."""
        found = (self.written[slice(*span)] for span in self._ents.get(label, ()))
        return list(dict.fromkeys(found))

    def read(self, span: Stretch) -> str:
        return self.text[span.start : span.end]

    def sentence(self, position: int) -> Stretch:
        return self.sentences[max(bisect_right(self._starts, position) - 1, 0)]

    def opening_edge(self, start: int) -> list[str]:
        """The characters on both sides of a name's start, as features. All digits are alike."""
        before = self.text[max(start - 2, 0) : start].translate(_DIGITS)
        first = self.text[start : start + 2].translate(_DIGITS)
        return [f"<{before[-1:]}", f"<{before}", f"first {first[:1]}", f"first {first}"]

    def closing_edge(self, end: int) -> list[str]:
        last = self.text[max(end - 3, 0) : end].translate(_DIGITS)
        after = self.text[end : end + 2].translate(_DIGITS)
        return [*(f"last {last[-n:]}" for n in (1, 2, 3)), f">{after[:1]}", f">{after}"]

    def before(self, span: Stretch) -> str:
        """The text from the start of the clause."""
        return _CLAUSE_END.split(self.text[max(span.start - 80, 0) : span.start])[-1]

    def after(self, span: Stretch) -> str:
        """The text to the end of the clause."""
        return _CLAUSE_END.split(self.text[span.end : span.end + 80], maxsplit=1)[0]
