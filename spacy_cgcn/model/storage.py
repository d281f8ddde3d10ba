"""A tagger as bytes: one safetensors file, so loading never unpickles."""

import numpy as np
import torch
from torch import Tensor

from . import tensor_files
from .blueprint import CHARACTER_TABLE, NEIGHBOURS, OFFSETS, WORD_TABLE
from .features.inventory import Inventory

_DESCRIPTION = "inventory.json"
_BIGRAMS = "inventory.bigrams"
# A CRF may be fixed at zero, and an untrained label's rows and a transformer's padding are zero.
_MAY_HOLD_ZEROS = ("crf.", "word_crf.", "output.", "transformer.")


def pack(inventory: Inventory, state: dict[str, Tensor]) -> bytes:
    fields = ("labels", "characters", "words", "word_width", "n_edges")
    description = {field: getattr(inventory, field) for field in fields}
    if inventory.transformer:
        description["transformer"] = inventory.transformer
    return tensor_files.dump(
        {
            **state,
            _DESCRIPTION: tensor_files.json_tensor(description),
            _BIGRAMS: torch.from_numpy(inventory.bigrams.astype(np.int64)),
        }
    )


def unpack(data: bytes) -> tuple[Inventory, dict[str, Tensor]]:
    """Damage raises `ValueError`, or `KeyError` or `TypeError` if a part is missing."""
    state = tensor_files.parse(data, is_dense=lambda name: not name.startswith(_MAY_HOLD_ZEROS))
    description = tensor_files.from_json_tensor(state.pop(_DESCRIPTION))
    inventory = Inventory(
        labels=tuple(description["labels"]),
        characters=description["characters"],
        bigrams=state.pop(_BIGRAMS).numpy(),
        words=tuple(description["words"]),
        word_width=description["word_width"],
        n_edges=description["n_edges"],
        transformer=description.get("transformer", ""),
    )
    _check_inventory(inventory, state)
    _check_graph(inventory, state[NEIGHBOURS].numpy(), state[OFFSETS].numpy())
    if not state["output.weight"].any():
        raise ValueError("output.weight has been overwritten with zeros")
    return inventory, state


def _check_inventory(inventory: Inventory, state: dict[str, Tensor]) -> None:
    labels, characters, bigrams = inventory.labels, inventory.characters, inventory.bigrams
    if not all(isinstance(label, str) and label for label in labels):
        raise ValueError("a label is not a name")
    if len(set(labels)) < len(labels):
        raise ValueError("a label is repeated")
    if not isinstance(characters, str) or len(characters) + 1 != len(state[CHARACTER_TABLE]):
        raise ValueError("the characters do not match their table")
    if bigrams.ndim != 1 or (np.diff(bigrams, prepend=-1) <= 0).any():
        raise ValueError("the bigrams are out of order")
    words_shape = (len(inventory.words) + 1, inventory.word_width)
    if WORD_TABLE in state and state[WORD_TABLE].shape != words_shape:
        raise ValueError("the words do not match their vectors")


def _check_graph(inventory: Inventory, neighbours: np.ndarray, offsets: np.ndarray) -> None:
    """Every node lists its neighbours, itself among them."""
    n_nodes = len(inventory.characters) + 1
    if (
        neighbours.shape != (inventory.n_edges,)
        or offsets.shape != (n_nodes + 1,)
        or (offsets[0], offsets[-1]) != (0, inventory.n_edges)
        or (degrees := np.diff(offsets).astype(np.int64)).min() < 1
        or not 0 <= neighbours.min() <= neighbours.max() < n_nodes
        or (neighbours == np.repeat(np.arange(n_nodes), degrees)).sum() != n_nodes
    ):
        raise ValueError("the character graph is out of range")
