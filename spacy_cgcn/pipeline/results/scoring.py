"""Precision, recall and F1 of results. Names are compared as text, whichever mention is given."""

from collections.abc import Hashable, Iterable, Iterator
from itertools import product
from typing import Any

from spacy.scorer import PRFScore
from spacy.training import Example

from .records import Record, get_results, has_results, sides_of

_PODIUM = 3


def score_results(examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
    """`results_f` counts the winner-loser pairs, and the holders of the first three places.

    The type `whole` counts every result, right only if its score and competition are too.
    """
    total, types = PRFScore(), {name: PRFScore() for name in ("pairs", "places", "whole")}
    for example in filter(lambda example: has_results(example.reference), examples):
        found, gold = (
            {fact for record in get_results(doc) for fact in _facts(record)}
            for doc in (example.predicted, example.reference)
        )
        for name, score in types.items():
            own = [{fact for fact in facts if fact[0] == name} for facts in (found, gold)]
            score.score_set(*own)
            if name != "whole":
                total.score_set(*own)
    scores = {f"results_{name}": value for name, value in total.to_dict().items()}
    return scores | {"results_per_type": {name: one.to_dict() for name, one in types.items()}}


def _facts(record: Record) -> Iterator[tuple[Hashable, ...]]:
    sides = [frozenset(span.text for span in side) for side in sides_of(record)]
    if record["kind"] == "win":
        yield from (("pairs", *pair) for pair in product(*sides))
    elif record["kind"] == "placing" and record["place"] <= _PODIUM:
        yield from (("places", name, record["place"]) for name in sides[0])
    details = (record.get(name) for name in ("score", "competition"))
    both = frozenset(sides) if record["kind"] == "draw" else tuple(sides)
    yield "whole", both, record.get("place"), *(span and span.text for span in details)
