"""Text cut into words: what the second task learns from."""

import math
from collections.abc import Sequence

import numpy as np
import torch

from ..model.nn import tags
from ..model.passages import Passages


class SegmentedText:
    """Folded sentences, each given with a space between its words."""

    def __init__(self, sentences: Sequence[str]) -> None:
        self.texts = [sentence.replace(" ", "") for sentence in sentences]
        self._sentences = sentences
        lengths = np.array([len(text) for text in self.texts])
        self._by_length = np.argsort(lengths, kind="stable")
        self._lengths = lengths[self._by_length]

    def sample(self, like: Passages, ratio: float) -> Passages:
        """`ratio` random sentences for each of `like`, and about as long as those.

        Otherwise the discriminator could tell the tasks apart by length alone.
        """
        count = math.ceil(len(like.lengths) * ratio)
        lengths = like.lengths[torch.randint(len(like.lengths), (count,)).numpy()]
        first = self._lengths.searchsorted(0.9 * lengths)
        stop = self._lengths.searchsorted(1.1 * lengths, side="right")
        places = (first + torch.rand(count).numpy() * (stop - first)).astype(int)
        rows = self._by_length.take(places, mode="clip").tolist()
        return Passages.join([self.texts[row] for row in rows], [self._tags(row) for row in rows])

    def _tags(self, row: int) -> np.ndarray:
        words = self._sentences[row].split()
        return np.array([tag for word in words for tag in tags.entity_tags(0, len(word))])
