"""Fitting every scorer on labelled articles, and scoring the result."""

import math
import zlib
from collections import defaultdict
from collections.abc import Mapping, Sequence

from ...news.competitions.matching import Report
from ...news.competitions.merging import merge
from ...news.events.event import event_record
from ...news.events.ranking import Weights
from ...news.events.sports import find_sport
from ...news.screen import THRESHOLD
from .choices import Labelled, choices, merging_choices, untagged_choices
from .fitting import Choice, fit
from .measures import Record, b_cubed

# Both were chosen by cross-validation on the training split.
PENALTIES = {
    "untagged": 0.7,
    "competition": 1.5,
    "name": 0.7,
    "host": 2.0,
    "day": 2.0,
    "sport": 1.0,
    "merging": 1.0,
}
# Against choosing none. The training articles are chosen to be hard, and many are about none.
_RECALL_BIAS = {"competition": 1.7, "host": 0.5, "day": 0.7}
# A wrong name is only one more candidate, which the other scorers can pass over.
_UNTAGGED_BIAS = 2.5
# Most characters at a name's edge get a weight too small to matter.
_LEAST_UNTAGGED_WEIGHT = 0.03
_FOLDS = 5


def learn(articles: Sequence[Labelled]) -> Weights:
    untagged = _untagged_choices(articles)
    examples = _article_choices(articles, _held_out_finders(untagged))
    weights = {"untagged": _fit_untagged(untagged)} | _fit_articles(examples)
    records = [_record(article, weights) for article in articles]
    return weights | {"merging": fit(_merging_choices(articles, records), PENALTIES["merging"])}


def predict(articles: Sequence[Labelled], weights: Weights) -> list[Record]:
    """Each article's `event`, `sport` and `event_id`, and whether the screen `kept` it."""
    return _merged(articles, [_screened(article, weights) for article in articles], weights)


def cross_validate(articles: Sequence[Labelled]) -> list[Record]:
    """As `predict`, each article by weights that have seen nothing of its competition.

    Merging needs the whole set at once, so its few weights have seen every competition, and so
    has the screen. A contest that is not sport is taken to be an event.
    """
    finders = _held_out_finders(_untagged_choices(articles))
    examples, folds = _article_choices(articles, finders), []
    for fold, finder in enumerate(finders):
        kept = {k: [c for c in found if _fold(c.group) != fold] for k, found in examples.items()}
        folds.append({"untagged": finder} | _fit_articles(kept))
    records = [
        (_forced if article.is_other_contest else _screened)(article, folds[_fold(article.group)])
        for article in articles
    ]
    merging = fit(_merging_choices(articles, records), PENALTIES["merging"])
    return _merged(articles, records, {"merging": merging})


def merging_scores(labels: Sequence[Record], records: Sequence[Record]) -> tuple[float, float]:
    """B-cubed precision and recall, over the articles that have a competition and get an event."""
    pairs = (
        (r["event_id"], label["competition"]) for label, r in zip(labels, records, strict=True)
    )
    return b_cubed(pair for pair in pairs if all(pair))


def _fold(group: str) -> int:
    return zlib.crc32(group.encode()) % _FOLDS


def _untagged_choices(articles: Sequence[Labelled]) -> list[Choice]:
    return [choice for article in articles for choice in untagged_choices(article)]


def _fit_untagged(examples: Sequence[Choice]) -> dict[str, float]:
    fitted = fit(examples, PENALTIES["untagged"])
    weights = {cue: one for cue, one in fitted.items() if abs(one) >= _LEAST_UNTAGGED_WEIGHT}
    return weights | {"none": round(weights.get("none", 0) - _UNTAGGED_BIAS, 3)} if fitted else {}


def _held_out_finders(examples: Sequence[Choice]) -> list[dict[str, float]]:
    """One for each fold, so that the other scorers learn how far to trust it on a new name."""
    return [_fit_untagged([c for c in examples if _fold(c.group) != n]) for n in range(_FOLDS)]


def _article_choices(
    articles: Sequence[Labelled], finders: Sequence[Mapping[str, float]]
) -> dict[str, list[Choice]]:
    examples = defaultdict(list)
    for article in articles:
        for scorer, choice in choices(article, finders[_fold(article.group)]):
            examples[scorer].append(choice)
    return examples


def _fit_articles(examples: dict[str, list[Choice]]) -> dict[str, dict[str, float]]:
    weights = {scorer: fit(found, PENALTIES[scorer]) for scorer, found in sorted(examples.items())}
    for scorer, bias in _RECALL_BIAS.items():
        weights[scorer]["none"] = round(weights[scorer].get("none", 0) - bias, 3)
    # A headline that names a competition only in passing gets no such benefit of the doubt.
    competition, passing = weights["competition"], "only_background_alone"
    competition[passing] = round(competition.get(passing, 0) - _RECALL_BIAS["competition"], 3)
    return weights


def _record(article: Labelled, weights: Weights) -> Record:
    story = article.story()
    return {"event": event_record(story, weights), "sport": find_sport(story, weights)}


def _screened(article: Labelled, weights: Weights) -> Record:
    if article.record["sports"] < THRESHOLD:
        return {"kept": False, "event": None, "sport": None}
    return {"kept": True} | _record(article, weights)


def _forced(article: Labelled, weights: Weights) -> Record:
    competition = {**weights["competition"], "none": -math.inf}
    return {"kept": False} | _record(article, {**weights, "competition": competition})


def _report(article: Labelled, record: Record) -> Report:
    return Report(record["event"], article.record["published"], 0, record["sport"])


def _merging_choices(articles: Sequence[Labelled], records: list[Record]) -> list[Choice]:
    """From the records that name the labelled competition: the others would teach wrong joins.

    So would an undated article, which meets those of other years only because crawls are pooled.
    """
    named = [
        (article, record)
        for article, record in zip(articles, records, strict=True)
        if record["event"] and record["event"]["name"] in article.label["names"]
        if article.label["sport"] and article.record["published"]
    ]
    return list(merging_choices([_report(*pair) for pair in named], [a.group for a, _ in named]))


def _merged(articles: Sequence[Labelled], records: list[Record], weights: Weights) -> list[Record]:
    numbers = [
        number for number, record in enumerate(records) if record["kept"] and record["event"]
    ]
    groups = merge([_report(articles[n], records[n]) for n in numbers], weights)
    ids = {numbers[n]: event_id for event_id, group in enumerate(groups, 1) for n in group}
    return [record | {"event_id": ids.get(number)} for number, record in enumerate(records)]
