"""From a labelled, tagged article to what each scorer should have chosen."""

import zlib
from collections.abc import Collection, Iterator, Mapping
from datetime import date
from typing import Any, NamedTuple

from ...chinese.alphabet import fold
from ...news.competitions.matching import Competition, Report
from ...news.competitions.merging import Index, merging_order
from ...news.events.days import day_candidates
from ...news.events.hosts import host_evidence, province_candidates
from ...news.events.prominence import subject_candidates
from ...news.events.ranking import Features
from ...news.events.spellings import name_candidates
from ...news.events.sports import sport_candidates
from ...news.events.story import Story
from ...news.events.subject import Subject, find_subjects
from ...news.events.untagged import name_ends, span_candidates
from .fitting import Choice

_SLIPS = 6  # One in so many
_FULL = 0.5  # Of the longest name


class Labelled(NamedTuple):
    label: dict[str, Any]  # A line of assets/sportsner_articles.jsonl
    record: dict[str, Any]  # A line of articles.jsonl

    @property
    def group(self) -> str:
        return str(self.label["competition"] or self.label["doc"])

    @property
    def is_other_contest(self) -> bool:
        """Of cooks or start-ups, say. It gets no record, but is reported as a small meet is."""
        return bool(self.label["names"]) and not self.label["sport"]

    def story(self) -> Story:
        return Story(*(self.record[field] for field in ("title", "text", "ents", "published")))

    def headline(self) -> Story:
        """The title alone, as a file of headlines would give it."""
        title = self.record["title"] or ""
        ents = [ent for ent in self.record["ents"] if ent["end"] <= len(title)]
        return Story(title, title, ents, self.record["published"])


def choices(article: Labelled, untagged: Mapping[str, float]) -> Iterator[tuple[str, Choice]]:
    """Each scorer's name with an example for it."""
    label = article.label
    stories = [article.story(), *([article.headline()] if article.record["title"] else [])]
    for story in stories:
        subjects = find_subjects(story, untagged)
        right = _named(subjects, label["names"])
        topics = subject_candidates(story, subjects)
        if article.is_other_contest:  # It shows which of several is meant, and not whether any.
            del topics[None]
        else:
            yield "sport", _choice(sport_candidates(story), [label["sport"]], article)
        # An article whose competition the tagger missed is no example of one that has none.
        is_example = right or not label["names"] or story.is_headline
        if is_example and (label["sport"] or label["names"] or _slips_through(article)):
            yield "competition", _choice(topics, right, article)
        if right:
            subject, others = right[0], [other for other in subjects if other not in right]
            names = name_candidates(story, subject)
            yield "name", _choice(names, _fullest(names, label["names"]), article)
            provinces = province_candidates(story, host_evidence(story, subject, others))
            yield "host", _choice(provinces, [label["province"]], article)
            day = label["date"] and date.fromisoformat(label["date"])
            yield "day", _choice(day_candidates(story, subject, others), [day], article)


def untagged_choices(article: Labelled) -> Iterator[Choice]:
    """Only the main competition is labelled, but the tagger finds most of the others."""
    label, story = article.label, article.story()
    if not (label["sport"] or label["names"]):  # It may be on a contest whose name is unlabelled.
        return
    names = set(map(fold, label["names"]))
    for end in name_ends(story):
        candidates = span_candidates(story, end)
        right = [span for span in candidates if span and story.read(span) in names]
        yield _choice(candidates, right, article)


def _slips_through(article: Labelled) -> bool:
    """The screen lets a few articles pass that are not sport. All of them would teach that a
    contest that opens or closes is no competition."""
    return zlib.crc32(article.group.encode()) // 5 % _SLIPS == 0


def merging_choices(reports: list[Report], groups: list[str]) -> Iterator[Choice]:
    """Each report chooses among the competitions so far, as they would be after no mistake."""
    index = Index(reports)
    competitions: dict[str, Competition] = {}
    for number in merging_order(reports):
        group, candidates = groups[number], index.candidates(reports[number])
        own = competitions.get(group)
        if own in candidates:
            yield Choice(list(candidates.values()), [one is own for one in candidates], group)
        competitions[group] = index.add(number, own)


def _named(subjects: list[Subject], names: list[str]) -> list[Subject]:
    """Those whose fullest name is labelled; failing that, any of their names, or most of one."""
    labelled = list(map(fold, names))
    tests = (
        lambda written: written[0] in labelled,
        lambda written: any(name in labelled for name in written),
        lambda written: any(w in n and 2 * len(w) > len(n) for w in written for n in labelled),
        lambda written: any(w in n and len(w) > 5 for w in written for n in labelled),
    )
    spellings = {one: [fold(mention.written) for mention in one.mentions] for one in subjects}
    return next(filter(None, ([s for s in subjects if test(spellings[s])] for test in tests)), [])


def _fullest(candidates: Collection[str], names: list[str]) -> list[str]:
    """A short form is labelled too, but is not what a record should give."""
    found = [name for name in names if name in candidates]
    return [name for name in found if len(name) >= _FULL * max(map(len, found))]


def _choice(candidates: Mapping[Any, Features], right: Collection, article: Labelled) -> Choice:
    """Where the label is not among the candidates, it is right to choose none."""
    right = [option for option in right if option in candidates] or [None]
    if not any(option in right for option in candidates):
        return Choice([], [], article.group)
    return Choice(list(candidates.values()), [o in right for o in candidates], article.group)
