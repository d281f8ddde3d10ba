"""Training batches of similar length, in random order."""

import random
from collections.abc import Callable, Iterable, Iterator, Sized
from functools import partial
from typing import TypeVar

from spacy.util import minibatch, registry

from ..model.passages import Passages
from .distillation.soft_targets import SoftTargets

Item = TypeVar("Item", bound=Sized)

SOFT_TARGET_CHARACTERS = 2800  # Of a step: twice the default batch of labelled text
_EXAMPLES_SORTED_AT_ONCE = 4096


@registry.batchers("spacy_cgcn.batch_by_length.v1")
def make_length_batcher(size: int = 1400) -> Callable[[Iterable[Item]], Iterator[list[Item]]]:
    """`size` counts tokens. spaCy's own sorting batcher always runs from short to long."""
    return partial(batch_by_length, size=size)


def batch_by_length(
    items: Iterable[Item], size: int, shuffle: Callable[[list], None] = random.shuffle
) -> Iterator[list[Item]]:
    for pool in minibatch(items, _EXAMPLES_SORTED_AT_ONCE):
        batches: list[list[Item]] = [[]]
        tokens = 0
        for item in sorted(pool, key=len):
            if batches[-1] and tokens + len(item) > size:
                batches.append([])
                tokens = 0
            batches[-1].append(item)
            tokens += len(item)
        shuffle(batches)
        yield from batches


class SoftTargetBatches:
    """Epoch after epoch, without end. The order depends on the seed alone, so it can be resumed."""

    def __init__(self, targets: SoftTargets, *, seed: int) -> None:
        self.targets = targets
        self.seek(seed, 0, 0)

    @property
    def place(self) -> tuple[int, int, int]:
        return self._seed, self._epoch, self._taken

    def seek(self, seed: int, epoch: int, taken: int) -> None:
        self._seed, self._epoch, self._taken = seed, epoch, taken
        shuffle = random.Random(f"{seed} {epoch}").shuffle
        sentences = self.targets.sentences()
        shuffle(sentences)
        self._batches = list(batch_by_length(sentences, SOFT_TARGET_CHARACTERS, shuffle))

    def __next__(self) -> Passages:
        if self._taken == len(self._batches):
            self.seek(self._seed, self._epoch + 1, 0)
        self._taken += 1
        return self.targets.passages(self._batches[self._taken - 1])
