"""The text classifier of Zheng (2022): word vectors, convolution, ReLU, pooling, softmax."""

from typing import Literal

import torch
from torch import Tensor, nn
from torch.nn import functional

Pooling = Literal["max", "mean", "both"]

# The bag is a plain sum up to the length of a headline, and is damped beyond.
_HEADLINE_WORDS = 20
_ARTICLE_WORDS = 100
_OUTPUT_SCALE = 0.3


class TextCNN(nn.Module):
    """The paper's network, plus a linear bag of hashed words and characters.

    The word vectors are fixed. With a few thousand examples the bag is what learns single words,
    and the convolution how to weigh the evidence; `buckets=0` leaves the bag out.

    Past a headline's length, a word's weight in the bag and in the mean falls as its place to the
    power of -`fade`. `lean` is not trained: it is added to the logits, its first row for a
    headline, its second for an article, and a blend of the two for a text between them.
    """

    table: Tensor
    scales: Tensor
    lean: Tensor

    def __init__(
        self,
        vectors: Tensor,  # (words, width); row 0 is zero, for unknown words and for gaps
        *,
        n_classes: int,
        filters: int,
        window: int,
        pooling: Pooling,
        buckets: int,
        bag_scale: float = 2.0,
        fade: float = 0.0,
    ) -> None:
        super().__init__()
        # A byte for each number keeps a vocabulary of 60,000 words small enough to ship.
        scales = vectors.abs().amax(dim=0).clamp(min=1e-6) / 127
        self.register_buffer("table", (vectors / scales).round().to(torch.int8))
        self.register_buffer("scales", scales)
        self.register_buffer("lean", torch.zeros(2, n_classes))
        self.window, self.pooling, self.bag_scale, self.fade = window, pooling, bag_scale, fade
        width = vectors.shape[1]
        self.convolution = nn.Linear(window * width, filters)
        self.output = nn.Linear(filters * (2 if pooling == "both" else 1), n_classes)
        self.shortcut = nn.Linear(width, n_classes, bias=False)
        self.bag = nn.Parameter(torch.zeros(buckets + 1, n_classes))

    def forward(self, rows: Tensor, keys: Tensor, lengths: Tensor, dropout: float = 0.0) -> Tensor:
        """Logits (texts, classes) for texts laid end to end, so that nothing is padded.

        `rows` (words,) index the vectors, `keys` (words, keys) the bag, with 0 for none, and
        `lengths` (texts,) count each text's words.
        """
        owners = torch.repeat_interleave(lengths)  # (words,)
        present = functional.dropout(self.scales.new_ones(len(rows), 1), dropout)
        vectors = self.table.index_select(0, rows) * self.scales * present  # (words, width)
        maps = self.convolution(self._windows(vectors, owners)).relu()  # (words, filters)
        weights = self._weights(owners, lengths)  # (words, 1)
        totals = weights.new_zeros(len(lengths), 1).index_add(0, owners, weights)  # (texts, 1)
        pooled = functional.dropout(self._pool(maps, owners, weights, totals), dropout)
        # The constant factors set how fast each part learns beside the others.
        logits = _OUTPUT_SCALE * self.output(pooled) + self._lean(lengths)
        if len(self.bag) == 1:
            return logits
        votes = functional.embedding_bag(keys, self.bag, mode="sum", padding_idx=0)
        votes = self.bag_scale * votes * present + 0.3 * self.shortcut(vectors)  # (words, classes)
        damping = (totals / _HEADLINE_WORDS).clamp(min=1) ** 0.75
        return logits + torch.zeros_like(logits).index_add(0, owners, votes * weights) / damping

    def _weights(self, owners: Tensor, lengths: Tensor) -> Tensor:
        starts = lengths.cumsum(0) - lengths
        places = torch.arange(len(owners), device=owners.device) - starts[owners]
        return (places[:, None] / _HEADLINE_WORDS).clamp(min=1) ** -self.fade

    def _lean(self, lengths: Tensor) -> Tensor:
        """(texts, classes)"""
        article = (lengths[:, None] - _HEADLINE_WORDS) / (_ARTICLE_WORDS - _HEADLINE_WORDS)
        return torch.lerp(self.lean[0], self.lean[1], article.clamp(0, 1))

    def _windows(self, vectors: Tensor, owners: Tensor) -> Tensor:
        """Each word beside its neighbours in the same text: (words, window * width)."""
        gap = self.window - 1
        places = torch.arange(len(owners), device=owners.device) + gap * owners + gap // 2
        size = int(places[-1]) + self.window if len(places) else self.window
        spaced = vectors.new_zeros(size, vectors.shape[1]).index_copy(0, places, vectors)
        near = places[:, None] + torch.arange(self.window, device=owners.device) - gap // 2
        return spaced.index_select(0, near.flatten()).view(-1, self.window * vectors.shape[1])

    def _pool(self, maps: Tensor, owners: Tensor, weights: Tensor, totals: Tensor) -> Tensor:
        zeros, pooled = maps.new_zeros(len(totals), maps.shape[1]), []
        if self.pooling != "mean":
            pooled.append(zeros.scatter_reduce(0, owners[:, None].expand_as(maps), maps, "amax"))
        if self.pooling != "max":
            pooled.append(3 * zeros.index_add(0, owners, maps * weights) / totals.clamp(min=1))
        return torch.cat(pooled, dim=1)
