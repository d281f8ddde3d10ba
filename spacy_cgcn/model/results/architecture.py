"""`spacy_cgcn.ResultLinker.v1`: the border between thinc and the torch network."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from spacy.util import registry
from thinc.api import Model, get_torch_default_device

from .. import tensor_files
from ..features.vectors import Vectors
from ..lazy_shim import LazyShim
from .encoding import Alphabet, by_size
from .loss import Loss
from .network import Ensemble
from .reading import Reading
from .statement import Result

_CHARACTERS = "characters.json"


class LinkerShim(LazyShim):
    """Owns the network and its alphabet, which exist only once started or loaded."""

    def __init__(self, sizes: dict[str, int]) -> None:
        super().__init__(sizes)
        self.sizes = sizes

    @property
    def network(self) -> Ensemble:
        if not self.is_ready:
            raise ValueError("cgcn_results has no weights yet: call nlp.initialize() or load it")
        return self._model

    def start(self, vectors: Vectors) -> None:
        """The characters' vectors, the commonest first."""
        self.alphabet = Alphabet("".join(vectors.keys))
        network = Ensemble(torch.as_tensor(vectors.table), **self.sizes)
        self._model = network.to(get_torch_default_device())

    @torch.no_grad()
    def logits(self, readings: Sequence[Reading]) -> list[np.ndarray]:
        """The members' mean for each reading: (links, nodes, nodes)."""
        found, network = {}, self.network
        for numbers in by_size(readings):
            batch = self.alphabet.batch([readings[n] for n in numbers], network.table.device)
            mean = torch.stack([torch.stack(links, 1) for links in network(batch)]).mean(0)
            for number, logits in zip(numbers, mean.cpu().numpy(), strict=True):
                size = len(readings[number].nodes)
                found[number] = logits[:, :size, :size]
        return [found[number] for number in range(len(readings))]

    def backpropagate(
        self, readings: Sequence[Reading], results: Sequence[Sequence[Result]], dropout: float
    ) -> float:
        """Add the gradient of each member's mean loss, and return their mean summed loss."""
        total, network = 0.0, self.network
        for numbers in by_size(readings):
            own = [readings[number] for number in numbers]
            batch = self.alphabet.batch(own, network.table.device)
            get_loss = Loss(batch, own, [results[number] for number in numbers])
            losses = torch.stack(list(map(get_loss, network(batch, dropout))))
            (losses.sum() / len(readings)).backward()
            total += losses.mean().item()
        return total

    def round_to_half(self) -> None:
        """Drop precision that makes no difference, so that the weights save in half the space."""
        self.network.half().float()

    def to_bytes(self) -> bytes:
        if not self.is_ready:
            return b""
        characters = tensor_files.json_tensor(self.alphabet.characters)
        return tensor_files.dump({**self.network.state_dict(), _CHARACTERS: characters})

    def from_bytes(self, data: bytes) -> "LinkerShim":
        """Damage raises `ValueError` or `KeyError`, and weights of other sizes `RuntimeError`."""
        if data:
            state = tensor_files.parse(data, is_dense=lambda name: name.endswith(".weight"))
            characters = tensor_files.from_json_tensor(state.pop(_CHARACTERS))
            shape = len(characters), state["table"].shape[1]
            with torch.random.fork_rng(devices=[]):  # Loading must not move the user's seed.
                network = Ensemble(torch.zeros(shape), **self.sizes)
            network.load_state_dict(state)
            self.alphabet, self._model = (
                Alphabet(characters),
                network.to(get_torch_default_device()),
            )
        return self


@registry.architectures("spacy_cgcn.ResultLinker.v1")
def build_result_linker(
    *, members: int = 2, width: int = 64, hidden_width: int = 64, depth: int = 2
) -> Model[Sequence[Reading], list[np.ndarray]]:
    """The mean of `members` networks, each a BiLSTM of `depth` layers under a scorer of pairs."""
    sizes = {"members": members, "width": width, "hidden_width": hidden_width, "depth": depth}
    for name, size in sizes.items():
        if size < 1:
            raise ValueError(f"{name} is {size}; it must be at least 1")
    return Model("result_linker", _forward, shims=[LinkerShim(sizes)])


def linker_shim(model: Model) -> LinkerShim:
    shim = next(iter(model.shims), None)
    if not isinstance(shim, LinkerShim):
        problem = f"cgcn_results cannot use the model {model.name!r}"
        raise ValueError(f"{problem}; give it spacy_cgcn.ResultLinker.v1")
    return shim


def _forward(model: Model, readings: Sequence[Reading], is_train: bool) -> tuple[Any, Callable]:
    """The loss belongs to the network, so training goes through `backpropagate` instead."""
    return linker_shim(model).logits(readings), lambda gradient: []
