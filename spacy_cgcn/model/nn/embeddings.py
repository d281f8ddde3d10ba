"""Layers that give each character a vector, whatever its sentence."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

# Share of ids that training hides, so that the row for unknown ids is learned too.
HIDDEN_IDS = 0.05


class Embedder(nn.Module):
    """Maps features, each of shape (batch, time), to (batch, time, width)."""

    width: int
    reads: tuple[str, ...]
    hide = HIDDEN_IDS

    def tables(self) -> dict[str, Tensor]:
        """Per feature read, a table (ids, width). In prediction the output is their rows' sum."""
        raise NotImplementedError

    def penalty(self, features: Mapping[str, Tensor]) -> Tensor | float:
        return 0.0

    def hide_some(self, ids: Tensor) -> Tensor:
        if not self.training:
            return ids
        return ids * (torch.rand(ids.shape, device=ids.device) >= self.hide)


class Lookup(Embedder):
    """A learned vector for each id of one feature."""

    def __init__(
        self, feature: str, *, n_ids: int, width: int, scale: float, hide: float = HIDDEN_IDS
    ) -> None:
        super().__init__()
        self.width, self.reads, self.hide = width, (feature,), hide
        self.table = nn.Parameter(torch.randn(n_ids, width) * scale)

    def forward(self, features: Mapping[str, Tensor]) -> Tensor:
        return nn.functional.embedding(self.hide_some(features[self.reads[0]]), self.table)

    def tables(self) -> dict[str, Tensor]:
        return {self.reads[0]: self.table}


class WordVector(Embedder):
    """The paper's word feature: the fixed vector of the word that a character stands in."""

    vectors: Tensor

    def __init__(self, *, n_ids: int, vector_width: int) -> None:
        super().__init__()
        self.width, self.reads = vector_width, ("word",)
        self.register_buffer("vectors", torch.zeros(n_ids, vector_width))

    def forward(self, features: Mapping[str, Tensor]) -> Tensor:
        return nn.functional.embedding(self.hide_some(features["word"]), self.vectors)

    def tables(self) -> dict[str, Tensor]:
        return {"word": self.vectors}


class LexiconWords(Embedder):
    """Mixes three words: the one a character stands in, and the longest to start and end there.

    The last two come from the lexicon alone, so they survive the segmenter's mistakes. The words'
    vectors learn at `rate` times the other weights' rate, and at 0 are fixed.
    """

    vectors: Tensor
    lengths: Tensor

    def __init__(
        self,
        *,
        word_lengths: Tensor,
        vector_width: int,
        width: int,
        hide: float = HIDDEN_IDS,
        rate: float = 0.0,
    ) -> None:
        super().__init__()
        self.hide, self.rate = hide, rate
        self.width, self.reads = width, ("word", "word_starting", "word_ending")
        vectors = torch.zeros(len(word_lengths), vector_width)
        if rate:
            self.vectors = nn.Parameter(vectors)
        else:
            self.register_buffer("vectors", vectors)
        self.register_buffer("lengths", word_lengths.clamp(max=7), persistent=False)
        self.projections = nn.Parameter(torch.randn(3, vector_width, width) / vector_width**0.5 / 3)
        self.by_length = nn.Parameter(torch.randn(3, 8, width) * 0.1)

    def forward(self, features: Mapping[str, Tensor]) -> Tensor:
        ids = torch.stack([self.hide_some(features[name]) for name in self.reads])
        # One lookup for the three, since each would make a gradient the size of the table
        vectors = nn.functional.embedding(ids, self.vectors)  # (3, batch, time, vector width)
        first, second, third = map(self._project, range(3), vectors, self.lengths[ids])
        return first + second + third

    def tables(self) -> dict[str, Tensor]:
        roles = enumerate(self.reads)
        return {name: self._project(role, self.vectors, self.lengths) for role, name in roles}

    def _project(self, role: int, vectors: Tensor, lengths: Tensor) -> Tensor:
        by_length = nn.functional.embedding(lengths, self.by_length[role])
        return vectors @ self.projections[role] + by_length
