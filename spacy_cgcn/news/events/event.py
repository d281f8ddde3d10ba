"""One article's event record."""

from collections.abc import Iterable, Mapping
from typing import Any

from .days import day_candidates
from .hosts import find_host
from .prominence import subject_candidates
from .ranking import Weights, best, built_in_weights
from .spellings import name_candidates
from .story import Story
from .subject import Subject, Topic, find_subjects

_LISTS = {"teams": "STeam", "people": "SPER", "results": "SN", "media": "SM"}


def find_event(
    text: str,
    ents: Iterable[Mapping[str, Any]],
    *,
    title: str | None = None,
    published: str | None = None,
) -> dict[str, Any] | None:
    """The competition that a tagged article is mainly about, or None.

    The arguments are the fields of a line of articles.jsonl: `text` starts with `title`.
    """
    return event_record(Story(title, text, ents, published), built_in_weights())


def event_record(story: Story, weights: Weights) -> dict[str, Any] | None:
    return record_of(story, find_topic(story, weights), weights)


def find_topic(story: Story, weights: Weights) -> Topic:
    subjects = find_subjects(story, weights["untagged"])
    return Topic(subjects, best(subject_candidates(story, subjects), weights["competition"]))


def record_of(story: Story, topic: Topic, weights: Weights) -> dict[str, Any] | None:
    if (subject := topic.main) is None:
        return None
    others = [other for other in topic.subjects if other is not subject]
    host = find_host(story, subject, others, weights["host"])
    day = best(day_candidates(story, subject, others), weights["day"])
    name = best(name_candidates(story, subject), weights["name"])
    other_names = [other for other in _spellings(story, subject) if other != name]
    return {
        "name": name,
        "other_names": other_names,
        "province": host.province,
        "city": host.city,
        "date": day and day.isoformat(),
        "venue": host.venue,
        "stage": _stage(story, subject, others),
    } | {field: story.distinct(label) for field, label in _LISTS.items()}


def _spellings(story: Story, subject: Subject) -> list[str]:
    """The fullest first. A headline's is left out if it has words that the body's names lack."""
    first, *rest = subject.mentions
    known = {
        c for m in subject.mentions if m.span.start >= story.body_start for c in m.name.spelled
    }
    sound = [m for m in rest if len(set(m.name.core) - known - set("".join(m.name.sports))) < 2]
    return list(dict.fromkeys(mention.written for mention in (first, *sound)))


def _stage(story: Story, subject: Subject, others: list[Subject]) -> str | None:
    """The body's first stage that is not another competition's. A headline's may be the next."""
    spans = story.spans("SLevel")
    for span in sorted(spans, key=lambda span: span.start < story.body_start):
        sentence = story.sentence(span.start)
        if subject.is_in(sentence) or not any(other.is_in(sentence) for other in others):
            end = span.end
            for following in spans:  # 小组赛 and 第二轮 are two entities and one stage.
                end = following.end if following.start == end else end
            return story.written[span.start : end]
    return None
