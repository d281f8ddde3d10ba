"""A worker's two shares: parsing and fingerprinting, then screening, tagging and extracting."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from ..extraction.batches import BATCH_CHARACTERS, BATCH_TEXTS
from ..extraction.tagging import Job
from ..io.texts import Text
from ..model.results.statement import Result
from ..pipeline.wrapping import unwrap
from ..workers import load_once
from .article import Article, Skipped
from .duplicates import Fingerprint, fingerprint
from .events.event import find_topic, record_of
from .events.ranking import built_in_weights
from .events.sports import find_sport
from .events.story import Story
from .reading.crawl import Piece, parse
from .reading.fields import Layout
from .results.context import Stated, in_context
from .screen import Screen

Item = TypeVar("Item")


def batches(items: Iterable[Item], size: Callable[[Item], int]) -> Iterator[list[Item]]:
    batch: list[Item] = []
    filled = 0
    for item in items:
        batch.append(item)
        filled += size(item)
        if filled >= 4 * BATCH_CHARACTERS or len(batch) == BATCH_TEXTS:
            yield batch
            batch, filled = [], 0
    if batch:
        yield batch


def read_batch(layout: Layout, pieces: list[Piece]) -> list[tuple[Article, Fingerprint] | Skipped]:
    found = (item for piece in pieces for item in parse(piece, layout))
    return [item if isinstance(item, Skipped) else _prepared(item) for item in found]


def _prepared(article: Article) -> tuple[Article, Fingerprint]:
    article = article._replace(body=unwrap(article.body).text)
    return article, fingerprint(article)


class Analysis(NamedTuple):
    score: float
    ents: list[dict[str, Any]] | None = None  # None, unless the article passed the screen
    event: dict[str, Any] | None = None
    sport: str | None = None
    results: Sequence[Stated] = ()


@dataclass(frozen=True)
class Analyser:
    model: str | None
    screen: str | None
    keep: tuple[str, ...]
    threshold: float
    gpu_id: int

    def __call__(self, articles: list[Article]) -> list[Analysis]:
        screen = load_once(_load_screen, self.screen, self.keep, self.gpu_id)
        scores = screen.scores(article.text for article in articles)
        kept = [a for a, score in zip(articles, scores, strict=True) if score >= self.threshold]
        job = Job(self.model, None, self.gpu_id)
        lines = job([Text(article.text, article.source) for article in kept])
        records = list(map(json.loads, lines.splitlines()))
        tagged = zip((record["ents"] for record in records), job.link(records), strict=True)
        return [
            _analysis(article, score, *next(tagged)) if score >= self.threshold else Analysis(score)
            for article, score in zip(articles, scores, strict=True)
        ]


def _analysis(
    article: Article, score: float, ents: list[dict[str, Any]], results: list[Result]
) -> Analysis:
    story, weights = Story(article.title, article.text, ents, article.published), built_in_weights()
    topic = find_topic(story, weights)
    event = record_of(story, topic, weights)
    stated = in_context(story, ents, topic, event, results)
    return Analysis(score, ents, event, find_sport(story, weights), stated)


def _load_screen(model: str | None, keep: tuple[str, ...], gpu_id: int) -> Screen:
    from ..pipeline.loading import use_gpu

    use_gpu(gpu_id)
    return Screen(model, keep)
