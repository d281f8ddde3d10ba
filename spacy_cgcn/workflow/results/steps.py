"""The steps that build the weights of `cgcn_results`, from the labelled results."""

import argparse
import json
from pathlib import Path
from random import Random
from typing import cast

from spacy.language import Language
from spacy.util import fix_random_seed

from ...errors import InputError
from ...io.console import say
from ...io.output import staged, staged_pipeline, staged_together
from ...pipeline.loading import load_pipeline
from ...pipeline.results.component import ResultLinker
from ...pretrained import RESULTS as BUILT_IN
from ...pretrained import SPORTS
from ..datasets.documents import SPORTS_NEWS, read_documents
from ..datasets.fetch import fetch
from ..datasets.sources import DOWNLOADS
from ..datasets.sportsner import LABELS
from ..datasets.standoff import place_labels, require, sentences_of
from .docbins import (
    HARD_RESULTS,
    HELD_OUT_RESULTS,
    RESULTS,
    Labelled,
    labelled_docs,
    may_state_result,
    read_docs,
    read_labels,
    with_results,
)
from .patterns import PATTERNS, drawn_sentences
from .training import EPOCHS, score, train


def _prepare(args: argparse.Namespace) -> None:
    require(LABELS, RESULTS, HARD_RESULTS, HELD_OUT_RESULTS, PATTERNS)
    for name in ("sports", "crud"):
        fetch(name, args.downloads)
    documents = read_documents(args.downloads, (*SPORTS_NEWS, "crud"))

    def labelled(spans: Path, results: Path) -> dict[str, list[Labelled]]:
        splits, labels = sentences_of(place_labels(spans, documents)), read_labels(results)
        return {split: with_results(sentences, labels) for split, sentences in splits.items()}

    splits = labelled(LABELS, RESULTS)
    splits["held_out"] = labelled(HELD_OUT_RESULTS, HELD_OUT_RESULTS)["dev"]
    splits["train"] += labelled(HARD_RESULTS, HARD_RESULTS)["train"]
    splits["train"] += drawn_sentences(PATTERNS, Random(args.seed))
    splits["train"] = [one for one in splits["train"] if may_state_result(one[0])]
    with staged_together([args.corpus / f"{split}.spacy" for split in splits]) as drafts:
        for sentences, draft in zip(splits.values(), drafts, strict=True):
            labelled_docs(sentences).to_disk(draft)


def _train(args: argparse.Namespace) -> None:
    nlp = load_pipeline(SPORTS)
    linker = cast(ResultLinker, nlp.add_pipe("cgcn_results"))
    docs, dev = (read_docs(args.corpus / f"{split}.spacy", nlp) for split in ("train", "dev"))
    with staged_pipeline(args.model, [args.corpus]) as draft:
        fix_random_seed(args.seed)
        train(nlp, linker, docs, args.epochs or EPOCHS)
        nlp.to_disk(draft)
    _show("dev", score(nlp, dev, tagged=True))


def _evaluate(args: argparse.Namespace) -> None:
    nlp, scores = _load(args.model), {}
    for split in ("dev", "held_out", "test"):
        docs = read_docs(args.corpus / f"{split}.spacy", nlp)
        scores[split] = score(nlp, docs, tagged=True)
        scores[f"{split}, labelled entities"] = score(nlp, docs, tagged=False)
    with staged(args.metrics) as draft:
        draft.write_text(json.dumps(scores, indent=1) + "\n", encoding="utf-8")
    for name, figures in scores.items():
        _show(name, figures)


def _bundle(args: argparse.Namespace) -> None:
    weights = cast(ResultLinker, _load(args.model).get_pipe("cgcn_results")).to_bytes()
    with staged(BUILT_IN) as draft:
        draft.write_bytes(weights)


def _load(model: Path) -> Language:
    """The sports pipeline stands for itself with the built-in `cgcn_results`."""
    nlp = load_pipeline(model)
    if str(model) == "sports":
        nlp.add_pipe("cgcn_results")
    if "cgcn_results" not in nlp.pipe_names:
        raise InputError("has no cgcn_results; run the step results-train", model)
    return nlp


def _show(name: str, figures: dict[str, float]) -> None:
    say("  ".join([f"{name}:", *(f"{key} {value}" for key, value in figures.items())]))


STEPS = {
    "results-prepare": _prepare,
    "results-train": _train,
    "results-evaluate": _evaluate,
    "results-bundle": _bundle,
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--downloads", type=Path, default=DOWNLOADS, metavar="DIR")
    add("--corpus", type=Path, default=Path("corpus/results"), metavar="DIR")
    add("--model", type=Path, default=Path("training/results"), metavar="DIR")
    add("--metrics", type=Path, default=Path("metrics/results.json"), metavar="FILE")
    add("--epochs", type=int, default=0, help=f"0 means {EPOCHS}")
    add("--seed", type=int, default=0)
