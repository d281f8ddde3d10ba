"""Linear layers with 8-bit products, for a frozen transformer on a CPU."""

import copy
import platform

import torch
from torch import Tensor, nn

_INPUT_LEVELS = 255
# One bit short of int8, or AVX2's sums of two products would saturate.
_WEIGHT_LEVELS = 63


def has_int8(device: torch.device) -> bool:
    x86 = platform.machine().lower() in ("x86_64", "amd64")
    return device.type == "cpu" and x86 and torch.backends.mkldnn.is_available()


class Int8Linear(nn.Module):
    """Each input vector gets its own scale: a few have outliers that would flatten the others."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        weight = layer.weight.detach()  # (outputs, inputs)
        self._steps = weight.abs().amax(1) / _WEIGHT_LEVELS + 1e-12
        levels = (weight / self._steps[:, None]).round()
        self._packed = torch.ops.onednn.qlinear_prepack(levels.to(torch.int8), None)
        self._zeros = torch.zeros(len(weight), dtype=torch.int64)
        self._sums = levels.sum(1) * self._steps
        self._bias = 0.0 if layer.bias is None else layer.bias.detach()

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.flatten(0, -2)  # (vectors, inputs)
        low = rows.amin(1, keepdim=True)
        step = (rows.amax(1, keepdim=True) - low) / _INPUT_LEVELS + 1e-12
        levels = torch.addcmul(0.5 - low / step, rows, 1 / step).to(torch.uint8)
        weights = (self._packed, self._steps, self._zeros, None)
        products = torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, 0, *weights, 1.0, 0, torch.float32, "none", [], ""
        )
        outputs = products.mul_(step).add_(self._bias).addcmul_(low, self._sums)
        return outputs.unflatten(0, inputs.shape[:-1])


def with_int8(network: nn.Module) -> nn.Module:
    """A copy whose linear layers are `Int8Linear`. The original keeps the weights to be saved."""
    layers = (layer for layer in network.modules() if isinstance(layer, nn.Linear))
    return copy.deepcopy(network, {id(layer): Int8Linear(layer) for layer in layers})
