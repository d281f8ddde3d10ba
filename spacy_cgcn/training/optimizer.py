"""What moves a tagger's weights: fused Adam, SOAP where asked for, and moving averages."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import torch
from thinc.api import Optimizer
from torch import Tensor, nn

from ..model.adam import FusedAdam
from ..model.growing import enlarged
from ..model.nn.tagger import Tagger
from ..model.results.network import Ensemble
from .soap import Soap, SoapSettings, matrices_of, tables_of

_AVERAGE_DECAY = 0.998
_MOMENTS = ("exp_avg", "exp_avg_sq")


class TaggerOptimizer:
    """With `SoapSettings`, SOAP moves the layers' matrices that have no rate of their own."""

    def __init__(self, network: Tagger | Ensemble, settings: Optimizer) -> None:
        self.network, self.settings = network, settings
        self.device = next(network.parameters()).device
        names = {weight: name for name, weight in network.named_parameters()}
        groups: list[dict[str, Any]] = [
            {"params": weights, "rate": rate} | ({} if decays else {"L2": 0.0})
            for weights, rate, decays in network.weight_groups()
        ]
        self._weights = {names[weight]: weight for group in groups for weight in group["params"]}
        self._soap = None
        if isinstance(settings, SoapSettings):
            matrices = _take(groups, matrices_of(network))
            self._soap = Soap({names[matrix]: matrix for matrix in matrices}, settings)
            tables = _take(groups, tables_of(network))
            groups.append({"params": tables, "rate": settings.table_rate, "L2": settings.table_L2})
        self._adam = FusedAdam(groups, settings)
        self._steps = 0
        self._averages: dict[str, Tensor] = {}
        if settings.averages is not None:
            self._averages = {name: w.detach().clone() for name, w in self._weights.items()}

    @torch.no_grad()
    def step(self) -> None:
        self._adam.step(list(self._weights.values()))
        if self._soap:
            self._soap.step()
        self._steps += 1
        decay = min(_AVERAGE_DECAY, self._steps / (self._steps + 10))
        for name, average in self._averages.items():
            average.lerp_(self._weights[name], 1 - decay)

    def state(self) -> dict[str, Tensor]:
        """Moments, averages and step counts, keyed as "<weight's name>/<what>"."""
        state = {"steps": torch.tensor(self._steps)}
        for name, weight in self._weights.items():
            moments = self._adam.torch.state.get(weight, {})
            state |= {f"{name}/{key}": tensor for key, tensor in moments.items()}
        state |= {f"{name}/average": average for name, average in self._averages.items()}
        return state | (self._soap.state() if self._soap else {})

    def restore(self, state: Mapping[str, Tensor]) -> None:
        """The state may be from before the network grew: new rows start with no momentum."""
        self._steps = int(state["steps"])
        for name, weight in self._weights.items():
            if name in self._averages:
                self._averages[name] = enlarged(state[f"{name}/average"], weight)
            if f"{name}/step" in state:  # Otherwise it is SOAP's, or has had no gradient yet.
                zeros = torch.zeros_like(weight)
                self._adam.torch.state[weight] = {
                    "step": state[f"{name}/step"].to(self.device, copy=True),
                    **{key: enlarged(state[f"{name}/{key}"], zeros) for key in _MOMENTS},
                }
        if self._soap:
            self._soap.restore(state)

    @contextmanager
    def averaged(self) -> Iterator[None]:
        """Put the weights' moving averages in their place for a while."""
        self._swap()
        try:
            yield
        finally:
            self._swap()

    def _swap(self) -> None:
        for name, average in self._averages.items():
            weight = self._weights[name]
            average.data, weight.data = weight.data, average.data


def _take(groups: list[dict[str, Any]], wanted: set[Tensor]) -> list[nn.Parameter]:
    """Remove `wanted` from the groups that have no rate of their own, and return those found."""
    taken = []
    for group in groups:
        if group["rate"] == 1:
            taken += [weight for weight in group["params"] if weight in wanted]
            group["params"] = [weight for weight in group["params"] if weight not in wanted]
    return taken
