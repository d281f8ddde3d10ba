"""Thinc's Adam settings, carried out by torch's fused Adam, which is several times faster."""

from collections.abc import Sequence
from typing import Any

import torch
from thinc.api import Optimizer
from torch import Tensor, nn


def is_adam(settings: Optimizer) -> bool:
    return not settings.use_radam and settings.b1 > 0 and settings.b2 > 0


class FusedAdam:
    """Follows the schedules of `settings`. Unlike thinc, it clips the gradient as a whole.

    A group has `params`, a `rate` that multiplies the learning rate, and optionally its own `L2`.
    """

    def __init__(self, groups: list[dict[str, Any]], settings: Optimizer) -> None:
        self.settings = settings
        adam = torch.optim.AdamW if settings.L2_is_weight_decay else torch.optim.Adam
        self.torch = adam(groups, fused=True)

    def step(self, clipped: Sequence[Tensor]) -> None:
        """`clipped` are all the network's weights, even those that another optimizer moves."""
        settings = self.settings
        for group in self.torch.param_groups:
            group.update(
                lr=settings.learn_rate * group["rate"],
                betas=(settings.b1, settings.b2),
                eps=settings.eps,
                weight_decay=group.get("L2", settings.L2),
            )
        if settings.grad_clip:
            nn.utils.clip_grad_norm_(clipped, settings.grad_clip)
        self.torch.step()
        self.torch.zero_grad()
