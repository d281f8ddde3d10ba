"""The text classifier of Zheng (2022): word vectors, convolution, ReLU, pooling, softmax."""

from typing import Literal

import torch
from torch import Tensor, nn
from torch.nn import functional

Pooling = Literal["max", "mean", "both"]

# The bag is a plain sum up to the length of a headline, and is damped beyond.
_HEADLINE_WORDS = 20

OUTPUT_SCALE = 0.3


class TextCNN(nn.Module):
    """The paper's network, plus a linear bag of hashed words and characters.

    The word vectors are fixed. With a few thousand examples the bag is what learns single words,
    and the convolution how to weigh the evidence; `buckets=0` leaves the bag out.
    """

    table: Tensor
    scales: Tensor

    def __init__(
        self,
        vectors: Tensor,  # (words, width); row 0 is zero, for unknown words and for gaps
        *,
        n_classes: int,
        filters: int,
        window: int,
        pooling: Pooling,
        buckets: int,
    ) -> None:
        super().__init__()
        # A byte for each number keeps a vocabulary of 60,000 words small enough to ship.
        scales = vectors.abs().amax(dim=0).clamp(min=1e-6) / 127
        self.register_buffer("table", (vectors / scales).round().to(torch.int8))
        self.register_buffer("scales", scales)
        self.window, self.pooling = window, pooling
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
        vectors = self.table[rows] * self.scales * present  # (words, width)
        maps = self.convolution(self._windows(vectors, owners)).relu()  # (words, filters)
        pooled = functional.dropout(self._pool(maps, owners, lengths), dropout)
        # The constant factors set how fast each part learns beside the others.
        logits = OUTPUT_SCALE * self.output(pooled)
        if len(self.bag) == 1:
            return logits
        votes = functional.embedding_bag(keys, self.bag, mode="sum", padding_idx=0)
        votes = 2 * votes * present + 0.3 * self.shortcut(vectors)  # (words, classes)
        damping = (lengths / _HEADLINE_WORDS).clamp(min=1)[:, None] ** 0.75
        return logits + torch.zeros_like(logits).index_add(0, owners, votes) / damping

    def _windows(self, vectors: Tensor, owners: Tensor) -> Tensor:
        """Each word beside its neighbours in the same text: (words, window * width)."""
        gap = self.window - 1
        places = torch.arange(len(owners), device=owners.device) + gap * owners + gap // 2
        size = int(places[-1]) + self.window if len(places) else self.window
        spaced = vectors.new_zeros(size, vectors.shape[1]).index_copy(0, places, vectors)
        return torch.cat([spaced[places + shift - gap // 2] for shift in range(self.window)], 1)

    def _pool(self, maps: Tensor, owners: Tensor, lengths: Tensor) -> Tensor:
        zeros, pooled = maps.new_zeros(len(lengths), maps.shape[1]), []
        if self.pooling != "mean":
            pooled.append(zeros.scatter_reduce(0, owners[:, None].expand_as(maps), maps, "amax"))
        if self.pooling != "max":
            pooled.append(3 * zeros.index_add(0, owners, maps) / lengths.clamp(min=1)[:, None])
        return torch.cat(pooled, dim=1)
