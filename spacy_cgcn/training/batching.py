"""Training batches of similar length, in random order."""

import random
from collections.abc import Callable, Iterable, Iterator, Sized
from functools import partial
from typing import TypeVar

from spacy.util import minibatch, registry

from ..model.passages import Passages
from .soft_targets import Lessons

Item = TypeVar("Item", bound=Sized)

LESSON_CHARACTERS = 2800  # Of a step: twice the default batch of labelled text
_EXAMPLES_SORTED_AT_ONCE = 4096


@registry.batchers("spacy_cgcn.batch_by_length.v1")
def make_length_batcher(size: int = 1400) -> Callable[[Iterable[Item]], Iterator[list[Item]]]:
    """`size` counts tokens. spaCy's own sorting batcher always runs from short to long."""
    return partial(batch_by_length, size=size)


def batch_by_length(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    for pool in minibatch(items, _EXAMPLES_SORTED_AT_ONCE):
        batches: list[list[Item]] = [[]]
        tokens = 0
        for item in sorted(pool, key=len):
            if batches[-1] and tokens + len(item) > size:
                batches.append([])
                tokens = 0
            batches[-1].append(item)
            tokens += len(item)
        random.shuffle(batches)
        yield from batches


def lesson_batches(lessons: Lessons) -> Iterator[Passages]:
    """Epoch after epoch, without end."""
    sentences = lessons.sentences()
    while True:
        random.shuffle(sentences)
        yield from map(lessons.passages, batch_by_length(sentences, LESSON_CHARACTERS))
