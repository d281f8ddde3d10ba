"""A tagger as bytes: one safetensors file, so loading never unpickles."""

import json

import numpy as np
import safetensors.torch
import torch
from torch import Tensor

from .features.inventory import Inventory

_DESCRIPTION = "inventory.json"
_BIGRAMS = "inventory.bigrams"


def pack(inventory: Inventory, state: dict[str, Tensor]) -> bytes:
    fields = ("labels", "characters", "words", "word_width", "n_edges")
    description = {field: getattr(inventory, field) for field in fields}
    if inventory.transformer:
        description["transformer"] = inventory.transformer
    encoded = json.dumps(description, ensure_ascii=False, separators=(",", ":")).encode()
    tensors = {name: _smallest_exact(tensor.cpu()) for name, tensor in state.items()}
    tensors[_DESCRIPTION] = torch.frombuffer(bytearray(encoded), dtype=torch.uint8)
    tensors[_BIGRAMS] = torch.from_numpy(inventory.bigrams.astype(np.int64))
    return safetensors.torch.save(tensors)


def unpack(data: bytes) -> tuple[Inventory, dict[str, Tensor]]:
    state = safetensors.torch.load(data)
    description = json.loads(state.pop(_DESCRIPTION).numpy().tobytes())
    inventory = Inventory(
        labels=tuple(description["labels"]),
        characters=description["characters"],
        bigrams=state.pop(_BIGRAMS).numpy(),
        words=tuple(description["words"]),
        word_width=description["word_width"],
        n_edges=description["n_edges"],
        transformer=description.get("transformer", ""),
    )
    return inventory, state


def _smallest_exact(tensor: Tensor) -> Tensor:
    """Half precision where that loses nothing: saving must not change an answer."""
    if tensor.is_floating_point() and torch.equal(tensor.half().float(), tensor):
        return tensor.half()
    return tensor.contiguous()
