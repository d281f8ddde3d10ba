"""Train a screen with `spacy train`, and score it as `cgcn news` uses it."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import spacy
from spacy.cli.train import train as spacy_train
from spacy.tokens import DocBin

from ...errors import InputError
from ...io.output import staged
from ...model.text_cnn import text_shim
from ...news.screen import THRESHOLD, Screen
from .examples import Item

_EPOCHS, _FEWEST_STEPS, _MOST_STEPS = 6, 200, 20_000
_EVALUATIONS = 3
_PUBLIC_TEXT = (
    "A sports screen, trained on news in simplified Chinese: THUCNews headlines (Tsinghua "
    "University), Tencent (2015), NetEase headlines (2022) and China News Service (2017, 2023), "
    "labelled by their publishers' sections. The text belongs to its publishers and has no open "
    "licence. Only the class `sports` is meant for use."
)


def train(config: Path, corpus: Path, output: Path, *, seed: int = 0) -> None:
    for path in (config, corpus / "train.spacy", corpus / "dev.spacy", corpus / "vectors.bin"):
        if not path.is_file():
            raise InputError("no such file; check the path, or run the step prepare", path)
    if output.exists() and any(output.iterdir()) and not (output / "textcat").is_dir():
        raise InputError("holds something other than a screen; choose another output", output)
    batch = spacy.util.load_config(config)["training"]["batcher"]["size"]
    steps = _EPOCHS * len(DocBin().from_disk(corpus / "train.spacy")) // batch
    frequency = min(max(steps, _FEWEST_STEPS), _MOST_STEPS) // _EVALUATIONS
    overrides = {
        "paths.train": (corpus / "train.spacy").as_posix(),
        "paths.dev": (corpus / "dev.spacy").as_posix(),
        "paths.word_vectors": (corpus / "vectors.bin").as_posix(),
        "system.seed": seed,
        "training.max_steps": _EVALUATIONS * frequency,
        "training.eval_frequency": frequency,
    }
    with TemporaryDirectory() as scratch:
        log = Path(scratch, "log.jsonl")
        spacy_train(config, scratch, overrides=overrides | {"paths.log": log.as_posix()})
        # The learning rate ends at zero, so the last weights are the settled ones.
        _save_small(Path(scratch, "model-last"), output)
        shutil.copy(log, output)


def _save_small(trained: Path, output: Path, description: str | None = None) -> None:
    """Without the training text's strings or its paths, and with weights in half precision."""
    config = spacy.util.load_config(trained / "config.cfg")
    config["paths"] = dict.fromkeys(config["paths"])
    nlp = spacy.util.load_model_from_config(config)
    textcat = nlp.get_pipe("textcat").from_disk(trained / "textcat", exclude=["vocab"])  # type: ignore[attr-defined]
    text_shim(textcat.model).round_to_half()
    nlp.meta.update(name="cgcn_screen", description=description or "")
    with staged(output) as draft:
        nlp.to_disk(draft)


def bundle(trained: Path, output: Path) -> None:
    Screen(trained)  # Says in one line if it is none.
    _save_small(trained, output, _PUBLIC_TEXT)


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
