"""Labelled sentences as runs of characters, and the swapping of names between them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import torch

from ..model.nn import tags
from ..model.passages import Passages


class Run(NamedTuple):
    """Folded text that is one entity, or outside any, or not annotated."""

    text: str
    label: str | None = None
    known: bool = True


Sentence = list[Run]


def to_passages(batch: Sequence[Sentence], labels: Sequence[str]) -> Passages:
    numbers = {label: number for number, label in enumerate(labels)}
    return Passages.join(
        ["".join(run.text for run in sentence) for sentence in batch],
        [np.array([tag for run in sentence for tag in _tags(run, numbers)]) for sentence in batch],
    )


def _tags(run: Run, numbers: dict[str, int]) -> list[int]:
    size = len(run.text)
    if run.label is None:
        return [tags.OUTSIDE if run.known else tags.UNKNOWN] * size
    return tags.entity_tags(numbers[run.label], size)


class NameSwapper:
    """Replaces entities by others of their type, so that the model learns from context too."""

    def __init__(self, names: Iterable[Run] = ()) -> None:
        self.names: dict[Run, None] = {}  # In the order in which they were met
        self._by_label: dict[str | None, list[Run]] = defaultdict(list)
        self._remember(names)

    def __call__(self, batch: Sequence[Sentence], rate: float) -> list[Sentence]:
        entities = [run for sentence in batch for run in sentence if run.label]
        self._remember(entities)
        # torch's generator, since a checkpoint holds its state and `random` orders the batches.
        draws = iter(torch.rand(len(entities), 2).tolist())

        def swapped(run: Run) -> Run:
            (chance, place), names = next(draws), self._by_label[run.label]
            return names[int(place * len(names))] if chance < rate else run

        return [[swapped(run) if run.label else run for run in sentence] for sentence in batch]

    def _remember(self, names: Iterable[Run]) -> None:
        for name in names:
            if name not in self.names:
                self.names[name] = None
                self._by_label[name.label].append(name)
