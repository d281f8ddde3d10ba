"""What goes into a tagger and what comes out, as flat arrays over many short texts."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np


class Passages(NamedTuple):
    """Folded, non-empty texts, each followed by a line break."""

    text: str
    starts: np.ndarray  # (passages,)
    lengths: np.ndarray  # (passages,)
    annotations: np.ndarray  # (characters,): gold tags in training, the MAY_ bits in prediction

    @classmethod
    def join(cls, texts: Sequence[str], annotations: Sequence[np.ndarray]) -> "Passages":
        lengths = np.fromiter(map(len, texts), np.int32, len(texts))
        gap = np.zeros(1, annotations[0].dtype)
        return cls(
            "\n".join(texts) + "\n",
            np.cumsum(lengths + 1, dtype=np.int32) - lengths - 1,
            lengths,
            np.concatenate([piece for row in annotations for piece in (row, gap)]),
        )

    @classmethod
    def filled(cls, texts: Sequence[str], annotation: int) -> "Passages":
        return cls.join(texts, [np.full(len(text), annotation, np.uint8) for text in texts])

    def padded_batches(self, budget: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Positions in `text` and a mask, both (batch, time), of at most `budget` cells."""
        order = np.argsort(-self.lengths, kind="stable")
        while len(order):
            longest = int(self.lengths[order[0]])
            rows, order = np.split(order, [max(1, budget // longest)])
            steps = np.arange(longest)
            # Padding points at the line break after the passage.
            positions = self.starts[rows, None] + np.minimum(steps, self.lengths[rows, None])
            yield positions, steps < self.lengths[rows, None]


class Entities(NamedTuple):
    """Spans of one text; every field has shape (entities,)."""

    starts: np.ndarray
    ends: np.ndarray
    labels: np.ndarray
    confidences: np.ndarray

    @classmethod
    def none(cls) -> "Entities":
        nothing = np.zeros(0, np.int64)
        return cls(nothing, nothing, nothing, np.zeros(0))

    @classmethod
    def concatenate(cls, groups: Sequence["Entities"]) -> "Entities":
        return (
            groups[0] if len(groups) == 1 else cls(*map(np.concatenate, zip(*groups, strict=True)))
        )

    def in_order(self) -> "Entities":
        return self.select(np.argsort(self.starts, kind="stable"))

    def select(self, which: np.ndarray | slice) -> "Entities":
        return Entities(*(field[which] for field in self))

    def shifted(self, offset: np.ndarray | int) -> "Entities":
        return Entities(self.starts + offset, self.ends + offset, self.labels, self.confidences)
