"""The border between thinc and the torch network."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np
import torch
from thinc.api import Model, Optimizer, PyTorchShim, get_torch_default_device

from ..errors import InputError
from ..training.optimizer import FusedAdam, is_adam
from ..training.segmented import SegmentedText
from ..training.soft_targets import Lessons
from . import storage
from .blueprint import Blueprint
from .features.inventory import Inventory
from .nn.adversarial import ENTITIES, WORDS, AdversarialTagger
from .nn.tagger import Tagger
from .passages import Entities, Passages
from .predictor import Predictor, padded


class TaggerShim(PyTorchShim):
    """Owns the network, which exists only once it has been started or loaded."""

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(None)
        self.blueprint = blueprint
        self.inventory: Inventory
        # Training text, so never saved
        self.segmented: SegmentedText | None = None
        self.taught: tuple[Lessons, Iterator[Passages]] | None = None
        self._adam: FusedAdam | None = None
        self._predictor: Predictor | None = None  # Dropped whenever the weights change

    @property
    def is_ready(self) -> bool:
        return self._model is not None

    @property
    def network(self) -> Tagger:
        if not self.is_ready:
            raise ValueError(
                "cgcn_ner has no weights yet: call nlp.initialize() or load a pipeline"
            )
        return self._model

    def install(self, inventory: Inventory, network: Tagger) -> None:
        device = self.device if self.is_ready else get_torch_default_device()
        self.inventory, self._model, self._adam = inventory, network.to(device), None
        self._predictor = None

    def grow(self, *, labels: Sequence[str] = (), characters: str = "") -> None:
        if labels and self.taught:
            raise InputError(f"the lessons lack the label {labels[0]}; train their teachers on it")
        if labels or characters:
            grown = self.blueprint.grow(
                self.inventory, self.network, labels=labels, characters=characters
            )
            self.install(*grown)

    def learn_characters(self, folded: str) -> None:
        if self.is_ready:
            self.grow(characters=self.inventory.new_characters(folded))

    def round_to_half(self) -> None:
        """Drop precision that makes no difference, so that the weights save in half the space."""
        self.network.half().float()
        self._predictor = None

    def find_entities(self, passages: Passages) -> Entities:
        predictor = self._predictor = self._predictor or Predictor(self.network)
        return predictor(self.inventory.encode(passages.text, self.network.reads), passages)

    def score_tags(self, passages: Passages) -> np.ndarray:
        """What the CRF is given: (characters, tags), with zeros at the line breaks."""
        scores = np.zeros((len(passages.text), self.network.crf.num_tags), np.float32)
        for positions, emissions, mask in self._emissions(passages):
            scores[positions[mask.cpu().numpy()]] = emissions[mask].cpu().numpy()
        return scores

    @torch.no_grad()
    def doubt(self, passages: Passages) -> np.ndarray:
        """The negative log-probability of each passage's best path: (passages,)."""
        doubts = np.zeros(len(passages.starts))
        for positions, emissions, mask in self._emissions(passages):
            rows = passages.starts.searchsorted(positions[:, 0])
            doubts[rows] = self.network.crf.uncertainty(emissions, mask).cpu().numpy()
        return doubts

    @torch.no_grad()
    def _emissions(
        self, passages: Passages
    ) -> Iterator[tuple[np.ndarray, torch.Tensor, torch.Tensor]]:
        """Batches of positions (batch, time), scores (batch, time, tags) and mask (batch, time)."""
        network = self.network.eval()
        features = self.inventory.encode(passages.text, network.reads)
        for positions, ids, mask, _ in padded(features, passages, network):
            yield positions, network(ids, mask), mask

    def accumulate_gradient(self, passages: Passages, dropout: float) -> float:
        """Backpropagate the mean loss per passage, and return the summed loss."""
        network = self.network.train()
        if self.taught:
            lessons, batches = self.taught
            self._backpropagate(partial(self._lesson_loss, lessons), next(batches), dropout)
        if self.segmented is None:
            return self._backpropagate(network.loss, passages, dropout)
        assert isinstance(network, AdversarialTagger)
        words = self.segmented.sample(passages, self.blueprint.segmentation_ratio)
        self._backpropagate(partial(network.task_loss, task=WORDS), words, dropout)
        return self._backpropagate(partial(network.task_loss, task=ENTITIES), passages, dropout)

    def _lesson_loss(
        self,
        lessons: Lessons,
        features: dict[str, torch.Tensor],
        mask: torch.Tensor,
        rows: torch.Tensor,
        dropout: float,
    ) -> torch.Tensor:
        emissions = self.network(features, mask, dropout)
        scores = lessons.scores[rows.cpu()].to(emissions)
        return self.network.crf.divergence(emissions, mask, lessons.crf.to(mask.device), scores)

    def _backpropagate(
        self, get_loss: Callable[..., torch.Tensor], passages: Passages, dropout: float
    ) -> float:
        features, total = self.inventory.encode(passages.text, self.network.reads), 0.0
        for _, ids, mask, gold in padded(features, passages, self.network):
            loss = get_loss(ids, mask, gold, dropout)
            (loss / len(passages.starts)).backward()
            total += loss.item()
        return total

    def to_device(self, device_type: str, device_id: int) -> None:
        if self.is_ready:
            super().to_device(device_type, device_id)
            self._adam = self._predictor = None

    def finish_update(self, optimizer: Optimizer) -> None:
        self._predictor = None
        if not is_adam(optimizer):
            if any(group.rate != 1 for group in self.network.weight_groups()):
                raise InputError("only Adam.v1 gives a transformer its own learning rate; use it")
            super().finish_update(optimizer)
            return
        self.adam_for(optimizer).step()

    def adam_for(self, optimizer: Optimizer) -> FusedAdam:
        if self._adam is None or self._adam.settings is not optimizer:
            self._adam = FusedAdam(self.network, optimizer)
        if optimizer.averages is not None:
            # spaCy asks for averaged weights only if the optimizer seems to hold some.
            optimizer.averages[self.id, "averaged"] = np.zeros(0, np.float32)  # type: ignore[assignment]
        return self._adam

    @contextmanager
    def use_params(self, params: dict) -> Iterator[None]:
        if self._adam is None or (self.id, "averaged") not in params:
            yield
            return
        self._predictor = None
        try:
            with self._adam.averaged():
                yield
        finally:
            self._predictor = None

    def to_bytes(self) -> bytes:
        return storage.pack(self.inventory, self.network.state_dict()) if self.is_ready else b""

    def from_bytes(self, data: bytes) -> "TaggerShim":
        if data:
            inventory, state = storage.unpack(data)
            with torch.random.fork_rng(devices=[]):  # Loading must not move the user's seed.
                network = self.blueprint.build(inventory)
            network.load_state_dict(state)
            self.install(inventory, network)
        return self

    def __getstate__(self) -> dict[str, Any]:
        # As bytes, since multiprocessing would hand over every tensor as an open file.
        return {"blueprint": self.blueprint, "weights": self.to_bytes()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        TaggerShim.__init__(self, state["blueprint"])
        self.from_bytes(state["weights"])


def wrap(name: str, blueprint: Blueprint) -> Model:
    return Model(name, _forward, shims=[TaggerShim(blueprint)], attrs={"dropout_rate": 0.0})


def _forward(model: Model, passages: Passages, is_train: bool) -> tuple[Any, Callable]:
    """Prediction gives `Entities`. Training gives the loss, whose gradient is then in place.

    The CRF's loss belongs to the network, so there is nothing left for the callback to do.
    """
    shim = model.shims[0]
    assert isinstance(shim, TaggerShim)
    if is_train:
        return shim.accumulate_gradient(passages, model.attrs["dropout_rate"]), _no_backprop
    return shim.find_entities(passages), _no_backprop


def _no_backprop(gradient: Any) -> None:
    pass
