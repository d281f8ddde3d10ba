"""The steps of training, as `spacy train` takes them."""

import itertools
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from spacy.language import Language
from spacy.training import Example
from thinc.api import Adam, Model, Optimizer

from ..errors import InputError
from ..io.console import progress
from .batching import batch_by_length
from .schedule import warmup_decay

Batcher = Callable[[Iterable[Example]], Iterable[list[Example]]]


def epochs_of(
    read: Callable[[], Iterable[Example]], batcher: Batcher, max_epochs: int = 0
) -> Iterator[tuple[int, list[Example]]]:
    """Each batch with its epoch. As in spaCy, 0 means no end, and -1 streams without shuffling."""
    examples = list(read()) if max_epochs >= 0 else []
    for epoch in range(max_epochs) if max_epochs > 0 else itertools.count():
        random.shuffle(examples)
        batch = None
        for batch in batcher(examples if max_epochs >= 0 else read()):
            yield epoch, batch
        if batch is None:
            raise InputError("the training corpus gives no examples; check its path and contents")


def take_step(
    nlp: Language,
    batch: Sequence[Example],
    optimizer: Optimizer,
    *,
    dropout: float,
    losses: dict[str, float] | None = None,
    parts: int = 1,
    frozen: Sequence[str] = (),
    annotating: Sequence[str] = (),
) -> None:
    """Sum the gradient over `parts` of the batch, move the weights, and advance the schedules."""
    ordered = sorted(batch, key=len)
    bounds = [len(ordered) * part // parts for part in range(parts + 1)]
    for first, stop in itertools.pairwise(bounds):
        nlp.update(
            ordered[first:stop],
            drop=dropout,
            losses=losses,
            sgd=False,  # type: ignore[arg-type]
            exclude=frozen,
            annotates=annotating,
        )
    for name, pipe in nlp.pipeline:
        trainable = getattr(pipe, "is_trainable", False) and name not in frozen
        if trainable and isinstance(pipe.model, Model):  # type: ignore[attr-defined]
            pipe.finish_update(optimizer)  # type: ignore[attr-defined]
    optimizer.step_schedules()


def fit(
    nlp: Language,
    component: str,
    examples: Sequence[Example],
    *,
    steps: int,
    learn_rate: float,
    dropout: float,
    batch_size: int,
) -> None:
    """Train one component of a loaded pipeline in memory, with no evaluations or checkpoints."""
    rates: Any = warmup_decay(learn_rate, steps, warmup_steps=steps)  # Adam's type is too narrow.
    optimizer = Adam(rates, L2=0.0, grad_clip=5.0, use_averages=False)
    frozen = [name for name in nlp.pipe_names if name != component]
    batches = epochs_of(lambda: examples, partial(batch_by_length, size=batch_size))
    for _, batch in progress(
        itertools.islice(batches, steps), "Training", unit="steps", total=steps
    ):
        take_step(nlp, batch, optimizer, dropout=dropout, frozen=frozen)
