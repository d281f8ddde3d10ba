"""Thinc's Adam settings, carried out by torch's fused Adam, which is several times faster."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from thinc.api import Optimizer
from torch import Tensor, nn

from ..model.nn.tagger import Tagger
from ..model.nn.text_cnn import TextCNN
from .soap import Soap, SoapSettings, matrices_of, tables_of

_AVERAGE_DECAY = 0.998
_SOAP = "soap."


def is_adam(settings: Optimizer) -> bool:
    return not settings.use_radam and settings.b1 > 0 and settings.b2 > 0


class FusedAdam:
    """Follows the schedules of `settings`. Unlike thinc, it clips the gradient as a whole.

    With `SoapSettings`, SOAP moves the layers' matrices, unless they have a rate of their own.
    """

    def __init__(self, network: Tagger | TextCNN, settings: Optimizer) -> None:
        self.settings = settings
        groups = network.weight_groups()
        self._weights = [weight for group in groups for weight in group.weights]
        adam_groups: list[dict[str, Any]] = [
            {"params": weights, "rate": rate} for weights, rate in groups
        ]
        self._soap = None
        if isinstance(settings, SoapSettings):
            self._soap = Soap(_take(adam_groups, matrices_of(network)), settings)
            tables = _take(adam_groups, tables_of(network))
            own = {"rate": settings.table_rate, "L2": settings.table_L2}
            adam_groups.append({"params": tables, **own})
        adam = torch.optim.AdamW if settings.L2_is_weight_decay else torch.optim.Adam
        self._adam = adam(adam_groups, fused=True)
        self._steps = 0
        self._averages = None
        if settings.averages is not None:
            self._averages = [weight.detach().clone() for weight in self._weights]

    @torch.no_grad()
    def step(self) -> None:
        settings = self.settings
        for group in self._adam.param_groups:
            group.update(
                lr=settings.learn_rate * group["rate"],
                betas=(settings.b1, settings.b2),
                eps=settings.eps,
                weight_decay=group.get("L2", settings.L2),
            )
        if settings.grad_clip:
            nn.utils.clip_grad_norm_(self._weights, settings.grad_clip)
        self._adam.step()
        self._adam.zero_grad()
        if self._soap:
            self._soap.step()
        self._steps += 1
        if self._averages is not None:
            decay = min(_AVERAGE_DECAY, self._steps / (self._steps + 10))
            for average, weight in zip(self._averages, self._weights, strict=True):
                average.lerp_(weight, 1 - decay)

    def state(self) -> dict[str, Tensor]:
        """Moments, averages and step counts, keyed as "<weight's number>.<name>"."""
        state = {"0.steps_averaged": torch.tensor(self._steps)}
        for number, moments in self._adam.state_dict()["state"].items():
            state |= {f"{number}.{name}": tensor for name, tensor in moments.items()}
        if self._soap:
            state |= {_SOAP + key: tensor for key, tensor in self._soap.state().items()}
        return state | {f"{number}.average": row for number, row in enumerate(self._averages or [])}

    def restore(self, state: dict[str, Tensor]) -> None:
        moments: dict[int, dict[str, Tensor]] = {}
        soap_state = {}
        for key, tensor in state.items():
            number, name = key.split(".", 1)
            if key.startswith(_SOAP):
                soap_state[name] = tensor
            elif name == "steps_averaged":
                self._steps = int(tensor)
            elif name != "average":
                moments.setdefault(int(number), {})[name] = tensor
            elif self._averages is not None:
                self._averages[int(number)].copy_(tensor)
        self._adam.load_state_dict(self._adam.state_dict() | {"state": moments})
        if self._soap:
            self._soap.restore(soap_state)

    @contextmanager
    def averaged(self) -> Iterator[None]:
        """Put the weights' moving averages in their place for a while."""
        self._swap()
        try:
            yield
        finally:
            self._swap()

    def _swap(self) -> None:
        for average, weight in zip(self._averages or [], self._weights, strict=False):
            average.data, weight.data = weight.data, average.data


def _take(groups: list[dict[str, Any]], wanted: set[Tensor]) -> list[nn.Parameter]:
    """Remove `wanted` from the groups that have no rate of their own, and return those found."""
    taken = []
    for group in groups:
        if group["rate"] == 1:
            taken += [weight for weight in group["params"] if weight in wanted]
            group["params"] = [weight for weight in group["params"] if weight not in wanted]
    return taken
