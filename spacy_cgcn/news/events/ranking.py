"""Choosing among candidates with a linear model. `workflow/events/` learns the weights."""

import json
import math
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import TypeVar

BUILT_IN = Path(__file__).parents[2] / "pretrained" / "events.json"

Option = TypeVar("Option", bound=Hashable)
Features = dict[str, float]
# For each scorer (untagged, competition, name, host, day, sport, merging), each feature's weight.
Weights = Mapping[str, Mapping[str, float]]


@cache
def built_in_weights() -> Weights:
    weights: Weights = json.loads(BUILT_IN.read_bytes())
    return weights


def best(candidates: Mapping[Option, Features], weights: Mapping[str, float]) -> Option:
    """The first of those with the highest score."""
    return max(candidates, key=lambda option: score(candidates[option], weights))


def score(features: Features, weights: Mapping[str, float]) -> float:
    return sum(weights[name] * value for name, value in features.items() if name in weights)


def counted(cues: Iterable[str]) -> Features:
    """Damped counts, with a cue that occurs once at 1."""
    return {cue: 1 + math.log(count) / 2 for cue, count in Counter(cues).items()}


def present(**cues: object) -> list[str]:
    return [name for name, is_present in cues.items() if is_present]


def neighbours(before: str, after: str) -> Iterator[str]:
    """The characters next to a candidate, as features."""
    for length in (1, 2):
        yield f"<{before[-length:]}"
        yield f">{after[:length]}"


def bigrams(source: str, text: str) -> Features:
    """Each counts for less than a cue, since there are many and most mean nothing."""
    return {f"{source}: {a}{b}": 0.5 for a, b in pairwise(text) if (a + b).isalpha()}
