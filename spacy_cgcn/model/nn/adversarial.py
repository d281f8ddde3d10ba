"""The tagger of Zheng (2022), which learns word segmentation beside entities."""

from collections.abc import Callable, Mapping

import torch
from torch import Tensor, nn

from .crf import EntityCRF
from .embeddings import Embedder
from .encoders import Convolution, Encoder
from .tagger import Tagger, WeightGroup, drop
from .transformer import Transformer

ENTITIES, WORDS = range(2)

Build = Callable[[int], Encoder]


def reverse_gradient(inputs: Tensor) -> Tensor:
    """The same values, through which the gradient flows back with its sign turned."""
    return 2 * inputs.detach() - inputs


class Discriminator(nn.Module):
    """Guesses a sentence's task: convolution, max pooling and a dense layer."""

    def __init__(self, input_width: int, *, width: int, window: int, weight: float) -> None:
        super().__init__()
        self.loss_weight = weight
        self.convolution = Convolution(input_width, width=width, window=window)
        self.output = nn.Linear(width, 2)

    def forward(self, shared: Tensor, mask: Tensor) -> Tensor:
        """A score for each task: (batch, 2)."""
        return self.output((self.convolution(shared, mask) * mask[..., None]).amax(1))

    def loss(self, shared: Tensor, mask: Tensor, task: int) -> Tensor:
        """Descending it teaches this layer to tell the task, and the layers below to hide it."""
        scores = self(reverse_gradient(shared), mask)
        return -self.loss_weight * scores.log_softmax(1)[:, task].sum()


class SharedAndPrivate(Encoder):
    """One encoder for both tasks beside one for each; a task reads the shared and its own."""

    def __init__(self, input_width: int, *, shared: Build, private: Build, n_tasks: int) -> None:
        super().__init__()
        self.shared = shared(input_width)
        encoders = [private(input_width) for _ in range(n_tasks)]
        self.private = nn.ModuleList(encoders)
        self.width = self.shared.width + encoders[0].width

    def forward(self, inputs: Tensor, mask: Tensor, task: int = ENTITIES) -> Tensor:
        return torch.cat([self.shared(inputs, mask), self.private[task](inputs, mask)], dim=2)


class AdversarialTagger(Tagger):
    """Characters, a transformer, a CNN, shared and private encoders, and a CRF for each task.

    Words are tagged as entities of one label. Prediction never runs the layers that only they use.
    """

    def __init__(
        self,
        *,
        characters: Embedder,
        transformer: Transformer | None,
        transformer_rate: float,
        cnn: Build | None,
        shared: Build,
        private: Build,
        crf: EntityCRF,
        word_crf: EntityCRF | None,
        adversary: Callable[[int], Discriminator] | None,
    ) -> None:
        def both(width: int) -> Encoder:
            n_tasks = 2 if word_crf else 1
            return SharedAndPrivate(width, shared=shared, private=private, n_tasks=n_tasks)

        super().__init__(
            embedders={"characters": characters},
            encoders=[cnn, both] if cnn else [both],
            crf=crf,
            input_width=transformer.width if transformer else None,
        )
        self.transformer, self._transformer_rate = transformer, transformer_rate
        top = self.encoders[-1]
        assert isinstance(top, SharedAndPrivate)
        self._shared_width = top.shared.width
        self.word_crf = word_crf
        self.word_output = nn.Linear(top.width, word_crf.num_tags) if word_crf else None
        self.discriminator = adversary(self._shared_width) if adversary else None

    def train(self, mode: bool = True) -> "AdversarialTagger":
        super().train(mode)
        if self.transformer and self.transformer.frozen:
            self.embedders.eval()  # Hiding characters at random would make every sentence new.
        return self

    def score(self, embedded: list[Tensor], mask: Tensor, dropout: float = 0.0) -> Tensor:
        return self.output(drop(self._encode(embedded[0], mask, dropout, ENTITIES), dropout))

    def task_loss(
        self, features: Mapping[str, Tensor], mask: Tensor, gold: Tensor, dropout: float, task: int
    ) -> Tensor:
        """One task's part of a step on both, the adversary's term included.

        `loss` has no such term: a discriminator that meets one task only would do harm.
        """
        (characters,) = self.embedder_list()
        output, crf = (
            (self.word_output, self.word_crf) if task == WORDS else (self.output, self.crf)
        )
        assert output is not None and crf is not None
        hidden = self._encode(characters(features), mask, dropout, task)
        loss = crf.loss(output(drop(hidden, dropout)), gold, mask)
        if self.discriminator:
            loss = loss + self.discriminator.loss(hidden[..., : self._shared_width], mask, task)
        return loss + characters.penalty(features) * len(mask)

    def weight_groups(self) -> list[WeightGroup]:
        if self.transformer is None or self.transformer.frozen:
            return super().weight_groups()
        pretrained = [*self.embedders.parameters(), *self.transformer.parameters()]
        taken = set(pretrained)
        (everything,) = super().weight_groups()
        fresh = [weight for weight in everything.weights if weight not in taken]
        return [WeightGroup(fresh, 1.0), WeightGroup(pretrained, self._transformer_rate)]

    def _encode(self, vectors: Tensor, mask: Tensor, dropout: float, task: int) -> Tensor:
        hidden = drop(self.transformer(vectors, mask) if self.transformer else vectors, dropout)
        *common, top = self.encoders
        for encoder in common:
            hidden = encoder(hidden, mask)
        return top(hidden, mask, task)
