"""Train a screen, and score it as `cgcn news` uses it."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import DocBin

from ...errors import InputError
from ...io.console import say
from ...io.output import staged_pipeline
from ...model.text_cnn import text_shim
from ...news.screen import Screen
from ...pipeline.custom.packaging import SPACY_VERSIONS
from ...training.driver import read_config, train_resumably
from ...training.run import LAST, LOG
from ...training.schedule import Budget, size_epoch, size_run
from .docbins import fold_files
from .examples import Item
from .lean import Fold, Lean, Scored, cross_validate, set_lean, shares

_BUDGET = Budget(epochs=4, fewest_steps=200, most_steps=20_000, evaluations=3)
_PUBLIC_TEXT = (
    "A sports screen, trained on news in simplified Chinese: THUCNews headlines (Tsinghua "
    "University), Tencent (2015), NetEase headlines (2022) and China News Service (2017, 2023), "
    "labelled by their publishers' sections, and model-labelled texts from these and from "
    "CRUD-RAG's news (2023). The text belongs to its publishers and has no open licence. Only the "
    "class `sports` is meant for use."
)


def train(config: Path, corpus: Path, output: Path, *, seed: int = 0) -> None:
    for path in (config, corpus / "train.spacy", corpus / "dev.spacy", corpus / "vectors.bin"):
        if not path.is_file():
            raise InputError("no such file; check the path, or run the step prepare", path)
    with staged_pipeline(output, [config, corpus]) as draft:
        lean = _choose_lean(config, corpus, seed)
        running = _run(config, corpus, corpus / "train.spacy", output, seed)
        # The learning rate ends at zero, so the last weights are the settled ones.
        nlp = _load_small(running / LAST)
        if lean:
            set_lean(nlp, lean)
        nlp.to_disk(draft)
        if (running / LOG).is_file():
            shutil.copy(running / LOG, draft)
    shutil.rmtree(running)


def _run(config: Path, corpus: Path, examples: Path, output: Path, seed: int) -> Path:
    """Train, and return the run's folder."""
    overrides = {
        "paths.train": examples.as_posix(),
        "paths.dev": (corpus / "dev.spacy").as_posix(),
        "paths.word_vectors": (corpus / "vectors.bin").as_posix(),
        "system.seed": seed,
    }
    settings = read_config(config, overrides)
    size_run(settings, size_epoch(settings, len(DocBin().from_disk(examples))), budget=_BUDGET)
    return train_resumably(settings, output).folder


def _choose_lean(config: Path, corpus: Path, seed: int) -> Lean | None:
    """By training a screen for each of the corpus's folds, if it has any."""
    files, folds = fold_files(corpus), []
    if not all(path.is_file() for fold in files for path in fold):
        return None
    for examples, headlines, articles in files:
        with TemporaryDirectory() as scratch:
            running = _run(config, corpus, examples, Path(scratch, "screen"), seed)
            folds.append(Fold(_load_small(running / LAST), headlines, articles))
    lean, figures = cross_validate(folds)
    say(f"lean towards sport: {lean.headline} for a headline, {lean.article} for an article")
    for kind, found in figures.items():
        say("  ".join([f"held-out {kind}", *(f"{key} {value}" for key, value in found.items())]))
    return lean


def _load_small(trained: Path, description: str = "") -> Language:
    """Without the training text's strings or its paths, and with weights in half precision."""
    config = spacy.util.load_config(trained / "config.cfg")
    config["paths"] = dict.fromkeys(config["paths"])
    nlp = spacy.util.load_model_from_config(config)
    textcat = nlp.get_pipe("textcat").from_disk(trained / "textcat", exclude=["vocab"])  # type: ignore[attr-defined]
    text_shim(textcat.model).round_to_half()
    nlp.meta.update(name="cgcn_screen", description=description, spacy_version=SPACY_VERSIONS)
    return nlp


def bundle(trained: Path, output: Path) -> None:
    Screen(trained)  # Says in one line if it is none.
    with staged_pipeline(output, [trained]) as draft:
        _load_small(trained, _PUBLIC_TEXT).to_disk(draft)


def score(screen: Screen, items: Sequence[Item]) -> dict[str, float]:
    scores = screen.scores(f"{item.title}\n{item.text}" for item in items)
    return shares(Scored(np.array(scores), np.array([item.label == "sports" for item in items])))
