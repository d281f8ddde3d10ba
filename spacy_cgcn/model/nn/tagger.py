"""The tagging network: embeddings, encoders, a score per tag, and a CRF."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, cast

import torch
from torch import Tensor, nn

from .crf import EntityCRF
from .embeddings import Embedder, LexiconWords
from .encoders import Encoder


class WeightGroup(NamedTuple):
    weights: list[nn.Parameter]
    rate: float  # as a multiple of the optimizer's learning rate
    decays: bool = True


class Tagger(nn.Module):
    """Each feature, `mask` and `gold` have shape (batch, time)."""

    def __init__(
        self,
        *,
        embedders: Mapping[str, Embedder],
        encoders: Sequence[Callable[[int], Encoder]],
        crf: EntityCRF,
        input_width: int | None = None,  # Of the first encoder, if not the embedders' sum
        character_encoder: Callable[[int], Encoder] | None = None,  # Of the first embedder alone
    ) -> None:
        super().__init__()
        self.embedders = nn.ModuleDict(embedders)
        self.reads = {name for embedder in embedders.values() for name in embedder.reads}
        self.encoders = nn.ModuleList()
        first, *others = (embedder.width for embedder in embedders.values())
        self.character_encoder = character_encoder(first) if character_encoder else None
        first = self.character_encoder.width if self.character_encoder else first
        width = input_width or first + sum(others)
        for build in encoders:
            encoder = build(width)
            self.encoders.append(encoder)
            width = encoder.width
        self.output = nn.Linear(width, crf.num_tags)
        self.crf = crf

    def forward(self, features: Mapping[str, Tensor], mask: Tensor, dropout: float = 0.0) -> Tensor:
        """A score for each tag: (batch, time, tags)."""
        return self.score([embed(features) for embed in self.embedders.values()], mask, dropout)

    def score(self, embedded: list[Tensor], mask: Tensor, dropout: float = 0.0) -> Tensor:
        if self.character_encoder:
            embedded = [self.character_encoder(embedded[0], mask), *embedded[1:]]
        hidden = drop(torch.cat(embedded, dim=2), dropout)
        for encoder in self.encoders:
            hidden = encoder(hidden, mask)
        return self.output(drop(hidden, dropout))

    def loss(
        self, features: Mapping[str, Tensor], mask: Tensor, gold: Tensor, dropout: float
    ) -> Tensor:
        """Negative log-likelihood and the Laplacian term, summed over the sentences."""
        penalty = sum(embedder.penalty(features) for embedder in self.embedder_list())
        return self.crf.loss(self(features, mask, dropout), gold, mask) + penalty * len(mask)

    def weight_groups(self) -> list[WeightGroup]:
        """What training may change."""
        # Decay would erase the pretrained vectors of the words that training seldom meets.
        words = [
            WeightGroup([cast(nn.Parameter, embedder.vectors)], embedder.rate, decays=False)
            for embedder in self.embedder_list()
            if isinstance(embedder, LexiconWords) and embedder.rate
        ]
        own = {weight for group in words for weight in group.weights}
        others = [w for w in self.parameters() if w.requires_grad and w not in own]
        return [WeightGroup(others, 1.0), *words]

    def embedder_list(self) -> list[Embedder]:
        return [module for module in self.embedders.values() if isinstance(module, Embedder)]


def drop(inputs: Tensor, rate: float) -> Tensor:
    """Dropout from random bytes. torch's own draws a float each, a tenth of a step on a CPU."""
    cut = min(round(rate * 256), 255)
    if not cut:
        return inputs
    words = torch.empty(inputs.numel() // 8 + 1, dtype=torch.int64, device=inputs.device)
    draws = words.random_(-(2**63), None).view(torch.uint8)[: inputs.numel()].view(inputs.shape)
    return inputs * (draws >= cut).to(inputs.dtype).mul_(256 / (256 - cut))
