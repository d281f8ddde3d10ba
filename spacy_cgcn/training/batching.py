"""Training batches of similar length, in random order."""

import random
from collections.abc import Callable, Iterable, Iterator, Sized
from functools import partial
from typing import TypeVar

from spacy.util import minibatch, registry

Item = TypeVar("Item", bound=Sized)

_EXAMPLES_SORTED_AT_ONCE = 4096


@registry.batchers("spacy_cgcn.batch_by_length.v1")
def make_length_batcher(size: int = 1400) -> Callable[[Iterable[Item]], Iterator[list[Item]]]:
    """`size` counts tokens. spaCy's own sorting batcher always runs from short to long."""
    return partial(batch_by_length, size=size)


def batch_by_length(
    items: Iterable[Item], size: int, shuffle: Callable[[list], None] = random.shuffle
) -> Iterator[list[Item]]:
    for pool in minibatch(items, max(_EXAMPLES_SORTED_AT_ONCE, size // 2)):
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
