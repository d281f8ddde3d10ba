"""The border between thinc and the torch network."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import torch
from spacy.tokens import Doc
from thinc.api import Model, Optimizer, get_torch_default_device
from torch import Tensor

from ..chinese.alphabet import fold
from . import storage
from .blueprint import Blueprint
from .features.inventory import Inventory
from .lazy_shim import LazyShim
from .nn.tagger import Tagger
from .nn.tags import UNRESTRICTED
from .passages import Entities, Passages
from .predictor import Predictor, padded

# From a batch's features, mask and annotations, and the dropout rate, to its summed loss
Loss = Callable[[dict[str, Tensor], Tensor, Tensor, float], Tensor]


class TaggerShim(LazyShim):
    """Owns the network, which exists only once it has been started or loaded."""

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint)
        self.blueprint = blueprint
        self.inventory: Inventory
        self._predictor: Predictor | None = None

    @property
    def network(self) -> Tagger:
        if not self.is_ready:
            raise ValueError(
                "cgcn_ner has no weights yet: call nlp.initialize() or load a pipeline"
            )
        return self._model

    def install(self, inventory: Inventory, network: Tagger) -> None:
        device = self.device if self.is_ready else get_torch_default_device()
        self.inventory, self._model = inventory, network.to(device)
        self.weights_changed()

    def weights_changed(self) -> None:
        """Prediction keeps tables derived from the weights; whoever changes those calls this."""
        self._predictor = None

    def round_to_half(self) -> None:
        """Drop precision that makes no difference, so that the weights save in half the space."""
        self.network.half().float()
        self.weights_changed()

    def find_entities(self, passages: Passages) -> Entities:
        predictor = self._predictor = self._predictor or Predictor(self.network)
        return predictor.find_entities(self.inventory, passages)

    def batches(
        self, passages: Passages
    ) -> Iterator[tuple[np.ndarray, dict[str, Tensor], Tensor, Tensor]]:
        """Positions in the text, then tensors of features, mask and annotations: (batch, time)."""
        features = self.inventory.encode(passages.text, self.network.reads)
        return padded(features, passages, self.network)

    def backpropagate(self, get_loss: Loss, passages: Passages, dropout: float) -> float:
        """Add the gradient of the mean loss per passage, and return the summed loss."""
        self.network.train()
        total = 0.0
        for _, features, mask, annotations in self.batches(passages):
            loss = get_loss(features, mask, annotations, dropout)
            (loss / len(passages.starts)).backward()
            total += loss.item()
        self.weights_changed()  # The predictor must put the network back into evaluation mode.
        return total

    def to_device(self, device_type: str, device_id: int) -> None:
        super().to_device(device_type, device_id)
        self.weights_changed()

    def finish_update(self, optimizer: Optimizer) -> None:
        super().finish_update(optimizer)
        self.weights_changed()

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


def wrap(name: str, blueprint: Blueprint) -> Model:
    return Model(name, _forward, shims=[TaggerShim(blueprint)], attrs={"dropout_rate": 0.0})


def tagger_shim(model: Model) -> TaggerShim:
    shim = next(iter(model.shims), None)
    if not isinstance(shim, TaggerShim):
        raise ValueError(
            f"cgcn_ner cannot use the model {model.name!r}; give it spacy_cgcn.CGCNSAN.v1 or "
            "spacy_cgcn.Adversarial.v1"
        )
    return shim


def _forward(
    model: Model, inputs: Passages | Sequence[Doc], is_train: bool
) -> tuple[Any, Callable]:
    """Prediction gives `Entities`. Training gives the loss, whose gradient is then in place.

    The CRF's loss belongs to the network, so there is nothing left for the callback to do.
    """
    shim = tagger_shim(model)
    if isinstance(inputs, Passages):
        if is_train:
            loss = shim.backpropagate(shim.network.loss, inputs, model.attrs["dropout_rate"])
            return loss, _no_backprop
        return shim.find_entities(inputs), _no_backprop
    # `spacy debug model` hands the bare model documents.
    lines = [line for doc in inputs for line in fold(doc.text).split("\n") if line]
    if not lines:
        return Entities.none(), _no_backprop
    return shim.find_entities(Passages.filled(lines, UNRESTRICTED)), _no_backprop


def _no_backprop(gradient: Any) -> None:
    pass
