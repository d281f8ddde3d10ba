"""How long a run is, how often it is evaluated, and its learning rate along the way."""

import itertools
import math
from collections.abc import Iterable
from typing import NamedTuple

from thinc.api import Config, registry, warmup_linear

from .batching import SOFT_TARGET_CHARACTERS

_LARGEST_BATCH = 2 * SOFT_TARGET_CHARACTERS


class Budget(NamedTuple):
    """The length of a run for which no number of epochs is given."""

    epochs: int = 20
    fewest_steps: int = 100
    most_steps: int = 9000
    evaluations: int = 10


_TAGGER = Budget()


@registry.schedules("spacy_cgcn.warmup_decay.v1")
def warmup_decay(
    initial_rate: float, total_steps: int | str, warmup_steps: int = 50
) -> Iterable[float]:
    """Rise to `initial_rate`, within a tenth of the run at most, then fall to zero at its end.

    A run of unknown length gets a steady quarter of that rate. So does a loop in Python, for
    which spaCy makes the optimizer without filling in "${training.max_steps}".
    """
    if isinstance(total_steps, str) or total_steps < 1:
        return itertools.repeat(initial_rate / 4)
    return warmup_linear(initial_rate, min(warmup_steps, total_steps // 10), total_steps)


def size_run(
    config: Config, epoch_steps: int, *, epochs: int = 0, budget: Budget = _TAGGER
) -> None:
    """Set the steps and evaluations in `config`. A `max_steps` of 0 keeps its early stopping."""
    settings = config["training"]
    if not settings["max_steps"]:
        # spaCy counts patience in steps; such a config means evaluations, one an epoch.
        settings["patience"] = settings["patience"] // settings["eval_frequency"] * epoch_steps
        settings["eval_frequency"] = epoch_steps
        if epochs:
            settings["max_epochs"] = epochs
        return
    usual = min(max(budget.epochs * epoch_steps, budget.fewest_steps), budget.most_steps)
    settings["eval_frequency"] = math.ceil((epochs * epoch_steps or usual) / budget.evaluations)
    settings["max_steps"] = settings["eval_frequency"] * budget.evaluations


def size_epoch(config: Config, corpus_size: int, soft_target_characters: int = 0) -> int:
    """The steps of an epoch, for a corpus counted in the unit of the config's batch size.

    Beside soft targets, a large corpus gets larger batches, so that an epoch covers both.
    """
    batcher = config["training"]["batcher"]
    soft_steps = soft_target_characters / SOFT_TARGET_CHARACTERS
    if soft_steps:
        batcher["size"] = max(batcher["size"], min(round(corpus_size / soft_steps), _LARGEST_BATCH))
    return math.ceil(max(corpus_size / batcher["size"], soft_steps, 1))
