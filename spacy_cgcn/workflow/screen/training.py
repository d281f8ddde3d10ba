"""Train a screen, and score it as `cgcn news` uses it."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import spacy
from spacy.tokens import DocBin

from ...errors import InputError
from ...io.output import staged_pipeline
from ...model.nn.text_cnn import OUTPUT_SCALE
from ...model.text_cnn import text_shim
from ...news.screen import THRESHOLD, Screen
from ...pipeline.custom.packaging import SPACY_VERSIONS
from ...training.driver import read_config, train_resumably
from ...training.run import LAST, LOG
from ...training.schedule import Budget, size_epoch, size_run
from .examples import Item

_BUDGET = Budget(epochs=6, fewest_steps=200, most_steps=20_000, evaluations=3)
# Added to the built-in screen's logit of sport, since a lost article costs more than a needless
# one. On held-out labelled articles, recall gains up to here, and past it only precision falls.
_FAVOUR = 0.85
_PUBLIC_TEXT = (
    "A sports screen, trained on news in simplified Chinese: THUCNews headlines (Tsinghua "
    "University), Tencent (2015), NetEase headlines (2022) and China News Service (2017, 2023), "
    "labelled by their publishers' sections, and model-labelled articles of 2023. The text belongs "
    "to its publishers and has no open licence. Only the class `sports` is meant for use."
)


def train(config: Path, corpus: Path, output: Path, *, seed: int = 0) -> None:
    for path in (config, corpus / "train.spacy", corpus / "dev.spacy", corpus / "vectors.bin"):
        if not path.is_file():
            raise InputError("no such file; check the path, or run the step prepare", path)
    overrides = {
        "paths.train": (corpus / "train.spacy").as_posix(),
        "paths.dev": (corpus / "dev.spacy").as_posix(),
        "paths.word_vectors": (corpus / "vectors.bin").as_posix(),
        "system.seed": seed,
    }
    settings = read_config(config, overrides)
    texts = len(DocBin().from_disk(corpus / "train.spacy"))
    size_run(settings, size_epoch(settings, texts), budget=_BUDGET)
    with staged_pipeline(output, [config, corpus]) as draft:
        running = train_resumably(settings, output).folder
        # The learning rate ends at zero, so the last weights are the settled ones.
        _save_small(running / LAST, draft)
        if (running / LOG).is_file():
            shutil.copy(running / LOG, draft)
    shutil.rmtree(running)


def _save_small(trained: Path, output: Path, description: str = "", favour: float = 0.0) -> None:
    """Without the training text's strings or its paths, and with weights in half precision."""
    config = spacy.util.load_config(trained / "config.cfg")
    config["paths"] = dict.fromkeys(config["paths"])
    nlp = spacy.util.load_model_from_config(config)
    textcat = nlp.get_pipe("textcat").from_disk(trained / "textcat", exclude=["vocab"])  # type: ignore[attr-defined]
    shim = text_shim(textcat.model)
    if favour:
        shim._model.output.bias.data[textcat.labels.index("sports")] += favour / OUTPUT_SCALE
    shim.round_to_half()
    nlp.meta.update(name="cgcn_screen", description=description, spacy_version=SPACY_VERSIONS)
    nlp.to_disk(output)


def bundle(trained: Path, output: Path) -> None:
    Screen(trained)  # Says in one line if it is none.
    with staged_pipeline(output, [trained]) as draft:
        _save_small(trained, draft, _PUBLIC_TEXT, _FAVOUR)


def score(screen: Screen, items: Sequence[Item]) -> dict[str, float]:
    """Percentages for the class `sports`, and the share of other news that is kept with it."""
    kept = np.array(screen.scores(f"{i.title}\n{i.text}" for i in items)) >= THRESHOLD
    gold = np.array([item.label == "sports" for item in items])
    right = (kept & gold).sum()
    shares = {
        "precision": right / max(kept.sum(), 1),
        "recall": right / gold.sum(),
        "f1": 2 * right / (kept.sum() + gold.sum()),
        "others_kept": kept[~gold].mean(),
    }
    counts = {"texts": len(items), "sports": int(gold.sum())}
    return counts | {name: round(100 * float(share), 2) for name, share in shares.items()}
