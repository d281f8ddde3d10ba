"""Run `spacy train` for as long as the corpus's size calls for."""

import math
from pathlib import Path
from typing import Any

import spacy
from spacy.tokens import DocBin

from ..errors import InputError
from ..pipeline.component import EntityTagger
from ..training.batching import LESSON_CHARACTERS
from ..training.driver import finish, train_resumably
from ..training.soft_targets import Lessons
from .datasets.peoples_daily import prepare_segmentation
from .datasets.prepare import LESSONS
from .datasets.sources import DOWNLOADS

_EPOCHS = 20
_FEWEST_STEPS, _MOST_STEPS = 100, 9000
_EVALUATIONS = 10
_LARGEST_BATCH = 2 * LESSON_CHARACTERS


def train(
    config: Path,
    corpus: Path,
    vectors: Path,
    output: Path,
    *,
    epochs: int,
    seed: int,
    gpu_id: int,
    taught: bool = False,
) -> None:
    """Train into `output`; a run that was stopped goes on from its checkpoint beside it.

    `epochs` 0 picks a number. A config whose max_steps is 0 keeps its own rule for stopping.
    A `taught` tagger learns from the teachers' lessons too.
    """
    for path in (config, corpus / "train.spacy", corpus / "dev.spacy"):
        if not path.is_file():
            raise InputError("no such file; check the path, or run the earlier steps", path)
    overrides: dict[str, Any] = {
        "paths.train": (corpus / "train.spacy").as_posix(),
        "paths.dev": (corpus / "dev.spacy").as_posix(),
        "paths.char_vectors": (vectors / "characters.bin").as_posix(),
        "paths.word_vectors": (vectors / "words.bin").as_posix(),
        "system.seed": seed,
    }
    whole = spacy.util.load_config(config)
    settings = whole["training"]
    characters = sum(map(len, DocBin().from_disk(corpus / "train.spacy").tokens))
    epoch_steps = characters / settings["batcher"]["size"]
    if taught:
        path = corpus / LESSONS
        lesson_steps = len(Lessons.load(path).text) / LESSON_CHARACTERS
        # A large corpus keeps pace with its lessons, or they would be learned by heart first.
        in_step = min(round(characters / lesson_steps), _LARGEST_BATCH)
        size = overrides["training.batcher.size"] = max(settings["batcher"]["size"], in_step)
        epoch_steps = max(characters / size, lesson_steps)
        # Also under [paths], whose files decide whether a stopped run is this one.
        for key in ("paths.lessons", "initialize.components.cgcn_ner.lessons"):
            overrides[key] = path.as_posix()
    overrides |= _schedule(settings, math.ceil(epoch_steps), epochs)
    if whole.get("paths", {}).get("segmentation", "") is None:
        overrides["paths.segmentation"] = prepare_segmentation(DOWNLOADS, corpus).as_posix()
    running = train_resumably(config, output, gpu_id=gpu_id, overrides=overrides)
    _halve(running / "model-best")
    finish(running, output)


def _schedule(settings: dict[str, Any], epoch_steps: int, epochs: int) -> dict[str, int]:
    if not settings["max_steps"]:
        # spaCy counts patience in steps; such a config means evaluations, one an epoch.
        patience = settings["patience"] // settings["eval_frequency"] * epoch_steps
        schedule = {"training.eval_frequency": epoch_steps, "training.patience": patience}
        return schedule | ({"training.max_epochs": epochs} if epochs else {})
    steps = epochs * epoch_steps or min(max(_EPOCHS * epoch_steps, _FEWEST_STEPS), _MOST_STEPS)
    frequency = math.ceil(steps / _EVALUATIONS)
    return {"training.max_steps": frequency * _EVALUATIONS, "training.eval_frequency": frequency}


def _halve(folder: Path) -> None:
    """Round the weights before they are evaluated, so that the scores are the wheel's own."""
    nlp = spacy.load(folder)
    for name, pipe in nlp.pipeline:
        if isinstance(pipe, EntityTagger):
            pipe.shim.round_to_half()
            pipe.to_disk(folder / name)
