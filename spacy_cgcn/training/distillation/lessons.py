"""A student's batches of soft targets, epoch after epoch."""

import os
import random
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import torch
from torch.utils.data import DataLoader, Dataset

from ...errors import InputError
from ...model.features.inventory import Inventory
from ...model.passages import Passages
from ...model.predictor import Features
from ...model.shim import TaggerShim
from ..batching import batch_by_length
from .soft_targets import SoftTargets, passages_at

LESSON_BATCH = 2800  # Characters a step: twice the default batch of labelled text
_MOST_WORKERS = 4

Lesson = tuple[Passages, Features]


class Lessons:
    """The order depends on the seed alone, so it can be resumed."""

    def __init__(self, targets: SoftTargets, *, size: int = LESSON_BATCH, seed: int) -> None:
        if size < 1:
            raise InputError(f"lesson_batch is {size}; give a number of characters above 0")
        self.targets, self._size = targets, size
        self._sentences = targets.sentences()
        self.seek(seed, 0, 0)

    @property
    def corpus_weight(self) -> float:
        """Of the labelled batch beside one of these, which counts for more if it is larger."""
        return min(1.0, LESSON_BATCH / self._size)

    @property
    def place(self) -> tuple[int, int, int]:
        return self._seed, self._epoch, self._taken

    def seek(self, seed: int, epoch: int, taken: int) -> None:
        self._seed, self._epoch, self._taken = seed, epoch, taken
        shuffle = random.Random(f"{seed} {epoch}").shuffle
        sentences = self._sentences.copy()
        shuffle(sentences)
        self._batches = list(batch_by_length(sentences, self._size, shuffle))
        self._encoded: Iterator[Lesson] | None = None

    def next_for(self, student: TaggerShim) -> Lesson:
        if self._taken == len(self._batches):
            self.seek(self._seed, self._epoch + 1, 0)
        self._encoded = self._encoded or self._encode(self._batches[self._taken :], student)
        self._taken += 1
        return next(self._encoded)

    def _encode(self, batches: list[list[range]], student: TaggerShim) -> Iterator[Lesson]:
        """Finding a batch's words takes longer than a GPU's step, so other processes do it."""
        # The student has known every character of the lessons from the start, so growing later
        # changes none of their numbers.
        encoder = _Encoder(self.targets.text, student.inventory, student.network.reads)
        if student.device.type == "cpu":
            return map(encoder.__getitem__, batches)
        loader = DataLoader(
            encoder,
            sampler=batches,
            batch_size=None,
            collate_fn=tuple,
            num_workers=min(_MOST_WORKERS, (os.cpu_count() or 1) - 1),
            generator=torch.Generator(),  # Not the one that dropout draws from
        )
        return iter(loader)


@dataclass
class _Encoder(Dataset):
    text: str
    inventory: Inventory
    reads: Collection[str]

    def __getitem__(self, sentences: Sequence[range]) -> Lesson:
        passages = passages_at(self.text, sentences)
        return passages, self.inventory.encode(passages.text, self.reads)
