"""Which competition, and which day, a result in an article belongs to."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from datetime import date
from typing import Any, NamedTuple

from ...chinese.alphabet import fold
from ...chinese.dates.phrases import DAY_PHRASE, Viewpoint, read_phrase
from ...model.results.statement import Result, sentence_spans
from ..events.days import day_of_writing
from ..events.story import Story, Stretch
from ..events.subject import Subject, Topic

_EARLIER_EDITION = re.compile(
    r"去年|前年|上一?届|上个?赛季|年前|当年|那一?[年届天]|早在|历史上|[多两三]届"
)
_EARLIER = re.compile(r"曾|此前|之前|先前|不久前|过去|当时|年初|今年\d|上个?[月周]|生涯|\d月(?!\d)")
_EARLIER_ROUND = re.compile(
    r"[上前]一?[轮场役天]|首回合|[之此]前的?[^,]{0,6}(?:轮|比赛|决赛|小组赛)"
)
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?=年|赛季)")


class Stated(NamedTuple):
    result: Result
    sentence: Stretch
    competition: str | None  # The article's fullest name for it
    is_of_event: bool  # That competition is the one that the article is about.
    is_news: bool  # Nothing shows it to be from an earlier day.
    day: str | None
    names_day: bool  # The sentence does. Otherwise the day is only the article's.


def in_context(
    story: Story,
    ents: Sequence[Any],
    topic: Topic,
    event: dict[str, Any] | None,
    results: Sequence[Result],
) -> list[Stated]:
    if not results:
        return []
    text = story.text + fold(story.written[len(story.text) :])
    sentences = [Stretch(*span) for span in sentence_spans(fold(story.written))]
    context, stated = _Context(story, text, topic, event), []
    for result in results:
        ends = [ents[number]["end"] for number in result.entities]
        sentence = sentences[bisect_right(sentences, (min(ends), 0)) - 1]
        named = None if result.competition is None else ents[result.competition]
        stated.append(context.place(result, sentence, max(ends), named))
    return stated


class _Context:
    def __init__(self, story: Story, text: str, topic: Topic, event: dict[str, Any] | None) -> None:
        self._text, self._event, self._today = text, event or {}, day_of_writing(story)
        self._subjects, self._main = topic

    def place(self, result: Result, sentence: Stretch, end: int, named: Any) -> Stated:
        """A result belongs to the article's event, unless its sentence points elsewhere."""
        # Up to the end of the clause: what follows is often the next match.
        words = (
            self._text[sentence.start : end] + re.split("[,;]", self._text[end : sentence.end])[0]
        )
        is_old = bool(_EARLIER_EDITION.search(words)) or self._names_an_earlier_year(words)
        is_earlier_round = bool(_EARLIER_ROUND.search(words))
        is_earlier = is_old or (bool(_EARLIER.search(words)) and not is_earlier_round)
        if named:
            subject = self._subject_of(named)
            is_of_event = bool(subject) and subject is self._main and not is_old
            name = subject.mentions[0].written if subject and not is_old else named["text"]
        else:
            present = [s for s in self._subjects if s.is_in(Stretch(sentence.start, end))]
            is_elsewhere = bool(present) and self._main not in present
            is_of_event = bool(self._main) and not (is_earlier or is_elsewhere)
            name = self._event["name"] if is_of_event else None
        is_news = not (is_earlier or is_earlier_round) and (is_of_event or not self._main)
        own_day = None if is_old else self._day_in(words)
        day = own_day or (self._event["date"] if is_of_event and is_news else None)
        return Stated(result, sentence, name, is_of_event, is_news, day, bool(own_day))

    def _subject_of(self, entity: Any) -> Subject | None:
        """By its place or, past the part that events are read from, by its spelling."""
        mentions = [(mention, one) for one in self._subjects for mention in one.mentions]
        here = [one for mention, one in mentions if mention.span.holds(entity["start"])]
        alike = (one for mention, one in mentions if mention.written == entity["text"])
        return here[0] if here else next(alike, None)

    def _names_an_earlier_year(self, words: str) -> bool:
        """Than that of writing, and than any in the event's own name."""
        own = self._main.name.years if self._main else frozenset()
        years = set(map(int, _YEAR.findall(words))) - own
        return bool(self._today and years and max(years) < self._today.year)

    def _day_in(self, words: str) -> str | None:
        """The last single day that is named, if it has passed."""
        view = Viewpoint(self._today, guess=True)
        phrases = (read_phrase(found[0], view) for found in DAY_PHRASE.finditer(words))
        days = [ends[0].first for ends in phrases if len(ends) == 1]
        past = [day for day in days if day <= (self._today or date.max)]
        return past[-1].isoformat() if past else None
