"""Tensors as the bytes of a safetensors file, with a checksum. Damage raises `ValueError`."""

import json
import zlib
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import safetensors.torch
import torch
from safetensors import SafetensorError
from torch import Tensor

_CHECKSUM = "crc32"
_LARGEST_WEIGHT = 1e6
_PAGE_BYTES = 4096


def dump(tensors: Mapping[str, Tensor]) -> bytes:
    compact = {name: _smallest_exact(tensor.cpu()) for name, tensor in tensors.items()}
    return safetensors.torch.save(compact, metadata={_CHECKSUM: _checksum(compact)})


def parse(data: bytes, *, is_dense: Callable[[str], bool]) -> dict[str, Tensor]:
    """In an older file, which has no checksum, zeros in a dense tensor give damage away."""
    try:
        tensors = safetensors.torch.load(data)
    except SafetensorError as error:
        raise ValueError(f"the weights cannot be read: {error}") from error
    header = json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")])
    checksum = header.get("__metadata__", {}).get(_CHECKSUM)
    if checksum is not None and checksum != _checksum(tensors):
        raise ValueError("the weights do not match their checksum")
    for name, tensor in sorted(tensors.items()):
        if tensor.is_floating_point() and tensor.numel():
            lowest, highest = map(float, tensor.aminmax())
            if not -_LARGEST_WEIGHT < lowest <= highest < _LARGEST_WEIGHT:
                raise ValueError(f"{name} holds NaN or numbers out of range")
            if checksum is None and is_dense(name) and _is_zeroed(tensor):
                raise ValueError(f"{name} has been overwritten with zeros")
    return tensors


def json_tensor(value: Any) -> Tensor:
    encoded = json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()
    return torch.frombuffer(bytearray(encoded), dtype=torch.uint8)


def from_json_tensor(tensor: Tensor) -> Any:
    return json.loads(tensor.numpy().tobytes())


def _bytes_of(tensor: Tensor) -> np.ndarray:
    flat = tensor.flatten()
    return flat.view(torch.uint8).numpy() if len(flat) else np.zeros(0, np.uint8)


def _checksum(tensors: Mapping[str, Tensor]) -> str:
    value = 0
    for name, tensor in sorted(tensors.items()):
        value = zlib.crc32(f"{name} {tensor.dtype} {list(tensor.shape)}".encode(), value)
        value = zlib.crc32(_bytes_of(tensor).data, value)
    return f"{value:08x}"


def _is_zeroed(tensor: Tensor) -> bool:
    """Wholly, or for a page's length. Weights that have decayed to zero keep their signs."""
    if tensor.ndim < 2 or len(tensor) < 3:  # Biases, and tables of next to nothing
        return False
    data = _bytes_of(tensor)
    pages = data[: len(data) - len(data) % _PAGE_BYTES].reshape(-1, _PAGE_BYTES)
    return not data.any() or not pages.any(axis=1).all()


def _smallest_exact(tensor: Tensor) -> Tensor:
    """Half precision where that loses nothing: saving must not change an answer."""
    if tensor.is_floating_point() and torch.equal(tensor.half().float(), tensor):
        return tensor.half().contiguous()
    return tensor.contiguous()
