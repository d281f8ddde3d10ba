"""The border between thinc and the torch network."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from thinc.api import Optimizer, PyTorchShim, get_torch_default_device
from torch import Tensor

from ..features.inventory import Inventory
from ..nn.tagger import Tagger
from . import storage
from .blueprint import Blueprint
from .optimizer import FusedAdam, is_adam
from .passages import Entities, Passages

_BATCH_CELLS = 4096
_IMPORTING_PROCESS = os.getpid()


class TaggerShim(PyTorchShim):
    """Owns the network, which exists only once it has been started or loaded."""

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(None)
        self.blueprint = blueprint
        self.inventory: Inventory
        self._adam: FusedAdam | None = None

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
        self.weights_changed()

    def weights_changed(self) -> None:
        pass

    def grow(self, *, labels: Sequence[str] = (), characters: str = "") -> None:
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
        self.weights_changed()

    def find_entities(self, passages: Passages) -> Entities:
        if os.getpid() != _IMPORTING_PROCESS:
            torch.set_num_threads(1)  # A forked child hangs on its parent's thread pool.
        network, found = self.network.eval(), []
        with torch.no_grad():
            for positions, features, mask, permissions in self._batches(passages):
                decoded = network.entities(features, mask, permissions)
                rows, *fields = (field.cpu().numpy() for field in decoded)
                found.append(Entities(*fields).shifted(positions[rows, 0]))
        return Entities.concatenate(found).in_order()

    def accumulate_gradient(self, passages: Passages, dropout: float) -> float:
        """Backpropagate the mean loss per passage, and return the summed loss."""
        network, total = self.network.train(), 0.0
        for _, features, mask, gold in self._batches(passages):
            loss = network.loss(features, mask, gold, dropout)
            (loss / len(passages.starts)).backward()
            total += loss.item()
        return total

    def _batches(
        self, passages: Passages
    ) -> Iterator[tuple[np.ndarray, dict[str, Tensor], Tensor, Tensor]]:
        wanted, device = self.network.reads, self.device
        features = self.inventory.encode(passages.text, wanted)
        for positions, mask in passages.padded_batches(_BATCH_CELLS):
            padded = {
                name: torch.as_tensor(ids[positions], dtype=torch.int64, device=device)
                for name, ids in {**features, "marks": passages.marks}.items()
            }
            marks = padded.pop("marks")
            yield positions, padded, torch.as_tensor(mask, device=device), marks

    def finish_update(self, optimizer: Optimizer) -> None:
        self.weights_changed()
        if not is_adam(optimizer):
            super().finish_update(optimizer)
            return
        if self._adam is None or self._adam.settings is not optimizer:
            self._adam = FusedAdam(self.network, optimizer)
        self._adam.step()
        if optimizer.averages is not None:
            # spaCy asks for averaged weights only if the optimizer seems to hold some.
            optimizer.averages[self.id, "averaged"] = np.zeros(0, np.float32)  # type: ignore[assignment]

    @contextmanager
    def use_params(self, params: dict) -> Iterator[None]:
        if self._adam is None or (self.id, "averaged") not in params:
            yield
            return
        self.weights_changed()
        try:
            with self._adam.averaged():
                yield
        finally:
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

    def __getstate__(self) -> dict[str, Any]:
        # As bytes, since multiprocessing would hand over every tensor as an open file.
        return {"blueprint": self.blueprint, "weights": self.to_bytes()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        TaggerShim.__init__(self, state["blueprint"])
        self.from_bytes(state["weights"])
