"""Train `cgcn_results` on labelled entities, and score it after the tagger."""

import random
from collections.abc import Iterator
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
from ...training.soap import make_soap
from .docbins import untagged

# All were chosen on dev and a fifth of the training sentences.
EPOCHS = 18
_LEARN_RATE, _DROPOUT, _BATCH = 0.006, 0.3, 32
# Of the sentences that state no result, this share is drawn for each epoch.
_EMPTY_SHARE = 0.5


def train(linker: ResultLinker, docs: list[Doc], epochs: int) -> None:
    """The learning rate ends at zero, so the last weights are the settled ones."""
    examples = [Example(doc, doc) for doc in docs]
    linker.initialize(lambda: examples)
    sized = [(_size(one.reference), bool(get_results(one.reference)), one) for one in examples]
    torch.set_flush_denormal(True)  # Improbable links would slow every product that they are in.
    batches = [batch for _ in range(epochs) for batch in _epoch(sized)]
    optimizer = make_soap(_LEARN_RATE, grad_clip=4.0, use_averages=False, table_rate=1.0)
    for step, batch in enumerate(progress(batches, "Training", unit="steps")):
        done = step / len(batches)
        optimizer.learn_rate = _LEARN_RATE * min(0.05 + 25 * done, 1, 1.3 * (1 - done))
        linker.update(batch, drop=_DROPOUT, sgd=optimizer)
    linker.shim.round_to_half()


def _size(doc: Doc) -> int:
    reading = read(*statement_of(doc)[:2])
    return len(reading.symbols) + 3 * len(reading.nodes)


def _epoch(sized: list[tuple[int, bool, Example]]) -> Iterator[list[Example]]:
    """Batches of about one size, in random order."""
    drawn = [item for item in sized if item[1] or random.random() < _EMPTY_SHARE]
    drawn.sort(key=lambda item: item[0] * random.uniform(0.85, 1.15))
    batches = list(minibatch((example for *_, example in drawn), _BATCH))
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
