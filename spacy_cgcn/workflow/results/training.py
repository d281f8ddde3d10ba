"""Train `cgcn_results` on labelled entities, and score it after the tagger."""

import random
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

import torch
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import minibatch

from ...io.console import progress
from ...model.results.reading import read
from ...pipeline.results.component import ResultLinker
from ...pipeline.results.records import get_results, statement_of
from ...training.loop import epochs_of, take_step
from ...training.schedule import warmup_decay
from ...training.soap import make_soap
from .docbins import untagged

# All were chosen on held-out sentences.
EPOCHS = 18
_LEARN_RATE, _DROPOUT, _BATCH = 0.006, 0.3, 32
_WARM_UP_SHARE = 0.04
# Of the sentences that state no result, this share is drawn for each epoch.
_EMPTY_SHARE = 0.5


def train(nlp: Language, linker: ResultLinker, docs: list[Doc], epochs: int) -> None:
    """The learning rate ends at zero, so the last weights are the settled ones."""
    examples = [Example(doc, doc) for doc in docs]
    linker.initialize(lambda: examples)
    batcher = partial(_batches, sizes={doc: _size(doc) for doc in docs})
    batches = [batch for _, batch in epochs_of(lambda: examples, batcher, epochs)]
    rates: Any = warmup_decay(_LEARN_RATE, len(batches), round(_WARM_UP_SHARE * len(batches)))
    optimizer = make_soap(rates, grad_clip=4.0, use_averages=False)
    frozen = [name for name in nlp.pipe_names if name != linker.name]
    torch.set_flush_denormal(True)  # Improbable links would slow every product that they are in.
    for batch in progress(batches, "Training", unit="steps"):
        take_step(nlp, batch, optimizer, dropout=_DROPOUT, frozen=frozen)
    linker.shim.round_to_half()


def _size(doc: Doc) -> int:
    reading = read(*statement_of(doc)[:2])
    return len(reading.symbols) + 3 * len(reading.nodes)


def _batches(examples: Iterable[Example], sizes: dict[Doc, int]) -> Iterator[list[Example]]:
    """Each of about one size, in random order."""
    drawn = [e for e in examples if get_results(e.reference) or random.random() < _EMPTY_SHARE]
    drawn.sort(key=lambda example: sizes[example.reference] * random.uniform(0.85, 1.15))
    batches = list(minibatch(drawn, _BATCH))
    yield from random.sample(batches, len(batches))


def score(nlp: Language, docs: list[Doc], *, tagged: bool) -> dict[str, Any]:
    """End to end if `tagged`, and otherwise from the labelled entities."""
    examples, linker = untagged(docs, nlp), nlp.get_pipe("cgcn_results")
    predicted = [example.predicted for example in examples]
    if not tagged:
        for doc, gold in zip(predicted, docs, strict=True):
            doc.set_ents([Span(doc, e.start, e.end, e.label_) for e in gold.ents])
    list(nlp.pipe(predicted, disable=[] if tagged else ["cgcn_ner"]))
    scores = linker.score(examples)  # type: ignore[attr-defined]
    shares = {name: scores[f"results_{name}"] for name in "prf"}
    shares |= {f"{name}_f": own["f"] for name, own in scores["results_per_type"].items()}
    return {name: round(100 * share, 1) for name, share in shares.items()}
