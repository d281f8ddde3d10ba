"""SOAP (Vyas et al. 2024): Adam in the eigenbasis of each weight matrix's gradients."""

from collections.abc import Mapping
from typing import Any

import torch
from thinc.api import Optimizer, registry
from thinc.optimizers import FloatOrSeq
from torch import Tensor, nn

from ..model.growing import enlarged

_STEPS_PER_BASIS = 20
# A basis for a longer side would cost more than the step that it improves.
_LONGEST_SIDE = 1024
_MOMENTS = ("exp_avg", "exp_avg_sq")


class SoapSettings(Optimizer):
    """To any other component, and to a tagger's tables and biases, this is Adam."""

    table_rate: float
    table_L2: float


@registry.optimizers("spacy_cgcn.SOAP.v1")
def make_soap(
    learn_rate: FloatOrSeq = 0.005,
    *,
    L2: float = 0.1,
    grad_clip: float = 5.0,
    use_averages: bool = True,
    table_rate: float = 2.5,
    table_L2: float = 0.025,
) -> Optimizer:
    """A tagger's tables learn `table_rate` times as fast, since a step reaches few of the rows."""
    settings = SoapSettings(learn_rate, L2=L2, grad_clip=grad_clip, use_averages=use_averages)
    settings.table_rate, settings.table_L2 = table_rate, table_L2
    return settings


def tables_of(network: nn.Module) -> set[Tensor]:
    return {weight for name, weight in network.named_parameters() if name.endswith(".table")}


def matrices_of(network: nn.Module) -> set[Tensor]:
    layers = (layer for layer in network.modules() if isinstance(layer, nn.Linear | nn.LSTM))
    weights = (weight for layer in layers for weight in layer.parameters() if weight.ndim == 2)
    return {weight for weight in weights if max(weight.shape) <= _LONGEST_SIDE}


class Soap:
    """pytorch-optimizer's, with its state as plain tensors, which save without a pickle."""

    def __init__(self, matrices: Mapping[str, nn.Parameter], settings: SoapSettings) -> None:
        from pytorch_optimizer import SOAP  # Takes seconds, and only training needs it.

        self._matrices, self._settings = matrices, settings
        self._soap = SOAP(list(matrices.values()), precondition_frequency=_STEPS_PER_BASIS)
        self._group: dict[str, Any] = self._soap.param_groups[0]

    def step(self) -> None:
        self._group["lr"] = self._settings.learn_rate
        self._group["weight_decay"] = self._settings.L2
        self._soap.step()
        self._soap.zero_grad()
        # Laid out as when read from a checkpoint, so that a resumed run rounds alike
        for own in self._soap.state.values():
            own["Q"] = [basis.contiguous() for basis in own["Q"]]

    def state(self) -> dict[str, Tensor]:
        state = {"soap_steps": torch.tensor(self._group.get("step", 0))}
        for name, matrix in self._matrices.items():
            if own := self._soap.state.get(matrix):
                state |= {f"{name}/{key}": own[key] for key in _MOMENTS}
                for key in ("GG", "Q"):
                    state |= {f"{name}/{key}{side}": own[key][side] for side in (0, 1)}
        return {key: tensor.contiguous() for key, tensor in state.items()}

    def restore(self, state: Mapping[str, Tensor]) -> None:
        """Where a matrix has grown, each new row is a direction of its own in the eigenbasis."""
        self._group["step"] = int(state["soap_steps"])
        for name, matrix in self._matrices.items():
            if f"{name}/GG0" not in state:  # It has had no gradient yet.
                continue
            own = self._soap.state[matrix]
            self._soap.init_pre_conditioner(matrix, own, _STEPS_PER_BASIS)
            for key in _MOMENTS:
                own[key] = enlarged(state[f"{name}/{key}"], torch.zeros_like(matrix))
            eyes = [torch.eye(size).to(matrix) for size in matrix.shape]
            own["GG"] = [enlarged(state[f"{name}/GG{side}"], 0 * eyes[side]) for side in (0, 1)]
            own["Q"] = [enlarged(state[f"{name}/Q{side}"], eyes[side]) for side in (0, 1)]
