"""The steps that build the weights of `cgcn_results`, from the labelled results."""

import argparse
import json
from pathlib import Path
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
from ..datasets.documents import read_documents
from ..datasets.fetch import fetch
from ..datasets.sources import DOWNLOADS
from ..datasets.sportsner import LABELS
from ..datasets.standoff import place_labels, require, sentences_of
from .docbins import HARD_RESULTS, RESULTS, labelled_docs, may_state_result, read_docs, read_labels
from .training import EPOCHS, score, train


def _prepare(args: argparse.Namespace) -> None:
    require(LABELS, RESULTS, HARD_RESULTS)
    fetch("sports", args.downloads)
    labels = read_labels(RESULTS) | read_labels(HARD_RESULTS)
    documents = read_documents(args.downloads)
    splits = sentences_of(place_labels(LABELS, documents))
    splits["train"] += sentences_of(place_labels(HARD_RESULTS, documents))["train"]
    splits["train"] = list(filter(may_state_result, splits["train"]))
    with staged_together([args.corpus / f"{split}.spacy" for split in splits]) as drafts:
        for sentences, draft in zip(splits.values(), drafts, strict=True):
            labelled_docs(sentences, labels).to_disk(draft)


def _train(args: argparse.Namespace) -> None:
    nlp = load_pipeline(SPORTS)
    linker = cast(ResultLinker, nlp.add_pipe("cgcn_results"))
    docs, dev = (read_docs(args.corpus / f"{split}.spacy", nlp) for split in ("train", "dev"))
    with staged_pipeline(args.model, [args.corpus]) as draft:
        fix_random_seed(args.seed)
        train(linker, docs, args.epochs or EPOCHS)
        nlp.to_disk(draft)
    _show("dev", score(nlp, dev, tagged=True))


def _evaluate(args: argparse.Namespace) -> None:
    nlp, scores = _load(args.model), {}
    for split in ("dev", "test"):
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
