"""One run of a config's [training] block in a folder, from its last checkpoint if it has one."""

import io
import itertools
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.schemas import ConfigSchemaTraining
from spacy.util import registry, resolve_dot_names
from thinc.api import fix_random_seed
from tqdm import tqdm

from ..io.console import note, progress
from ..io.output import staged
from . import checkpoint
from .loop import epochs_of, take_step

BEST, LAST, LOG, CHECKPOINT = "model-best", "model-last", "log.jsonl", "checkpoint"
CHECKPOINT_SECONDS = 600


class TrainingRun:
    """Takes the same steps as `spacy train`, whose own loop cannot start in the middle."""

    def __init__(self, nlp: Language, folder: Path) -> None:
        config = nlp.config.interpolate()
        if config["training"]["logger"].get("@loggers") == "spacy.ConsoleLogger.v3":
            # spaCy will not write over a log; a resumed run fills it again from its checkpoint.
            (folder / LOG).unlink(missing_ok=True)
            config["training"]["logger"] |= {"output_file": str(folder / LOG), "progress_bar": None}
        if config["training"]["seed"] is not None:
            fix_random_seed(config["training"]["seed"])
        self._nlp, self._folder = nlp, folder
        self._settings = settings = registry.resolve(
            config["training"], schema=ConfigSchemaTraining
        )  # type: ignore[arg-type]
        names = [settings["train_corpus"], settings["dev_corpus"]]
        self._train, self._dev = resolve_dot_names(config, names)
        self._optimizer, self._frozen = settings["optimizer"], settings["frozen_components"]
        self._progress = checkpoint.restore(folder / CHECKPOINT, nlp, self._optimizer, self._frozen)

    def train(self, *, quiet: bool = False) -> None:
        with self._nlp.select_pipes(disable=self._frozen):
            stdout = io.StringIO() if quiet else sys.stdout
            log, close_log = self._settings["logger"](self._nlp, stdout, sys.stderr)
        try:
            for evaluation in self._progress.evaluations:
                log(evaluation)
            if self._progress.steps:
                note(f"Resuming after step {self._progress.steps - 1:,}")
            self._take_steps(log)
        finally:
            close_log()
        self._export(LAST)

    def _take_steps(self, log: Callable[[dict[str, Any] | None], None]) -> None:
        nlp, settings, done = self._nlp, self._settings, self._progress
        started = saved_at = time.monotonic()
        for step, (epoch, batch), dropout in self._steps_left():
            if self._is_over():
                break
            if settings["before_update"]:
                settings["before_update"](nlp, {"step": step, "epoch": epoch})
            take_step(
                nlp,
                batch,
                self._optimizer,
                dropout=dropout,
                losses=done.losses,
                parts=settings["accumulate_gradient"],
                frozen=self._frozen,
                annotating=settings["annotating_components"],
            )
            done.steps, done.words = step + 1, done.words + sum(map(len, batch))
            done.losses = {name: float(loss) for name, loss in done.losses.items()}  # For JSON
            evaluation = None
            if step % settings["eval_frequency"] == 0:
                evaluation = self._evaluate(epoch, step, int(time.monotonic() - started))
            if evaluation or time.monotonic() - saved_at > CHECKPOINT_SECONDS:
                checkpoint.save(self._folder / CHECKPOINT, done, nlp)
                saved_at = time.monotonic()
            if evaluation:
                with tqdm.external_write_mode():
                    log(evaluation)
            else:
                log(None)

    def _steps_left(self) -> Iterable[tuple[int, Any, float]]:
        """The batches come in the same order as before a stop, since the seed is the same."""
        settings, done = self._settings, self._progress.steps
        batches = epochs_of(
            lambda: self._train(self._nlp), settings["batcher"], settings["max_epochs"]
        )
        dropout = settings["dropout"]
        dropouts = dropout if isinstance(dropout, Iterable) else itertools.repeat(dropout)
        stop = settings["max_steps"] + 1 if settings["max_steps"] else None  # Steps count from 0.
        steps = itertools.islice(zip(itertools.count(), batches, dropouts), done, stop)
        return progress(steps, "Training", unit="steps", total=stop and stop - done)

    def _is_over(self) -> bool:
        evaluations, patience = self._progress.evaluations, self._settings["patience"]
        best = max(evaluations, key=lambda evaluation: evaluation["score"], default=None)
        return bool(patience and best and self._progress.steps - 1 - best["step"] >= patience)

    def _evaluate(self, epoch: int, step: int, seconds: int) -> dict[str, Any]:
        nlp, done, weights = self._nlp, self._progress, self._settings["score_weights"]
        with nlp.use_params(self._optimizer.averages):
            scores = nlp.evaluate(self._dev(nlp))
        scores = {name: value for name, value in scores.items() if value is not None}
        score = sum(scores.get(name, 0.0) * weight for name, weight in weights.items() if weight)
        nlp.meta["performance"] = {name: scores.get(name, 0.0) for name in weights} | {
            f"{name}_loss": loss for name, loss in done.losses.items()
        }
        checkpoints = [(earlier["score"], earlier["step"]) for earlier in done.evaluations]
        if all(score >= earlier for earlier, _ in checkpoints):
            self._export(BEST)
        evaluation = {
            "epoch": epoch,
            "step": step,
            "score": score,
            "other_scores": scores,
            "losses": done.losses,
            "checkpoints": [*checkpoints, (score, step)],
            "seconds": seconds,
            "words": done.words,
        }
        done.evaluations.append(evaluation)
        done.losses = {}
        return evaluation

    def _export(self, name: str) -> None:
        before_to_disk = self._settings["before_to_disk"] or (lambda nlp: nlp)
        with self._nlp.use_params(self._optimizer.averages), staged(self._folder / name) as draft:
            before_to_disk(self._nlp).to_disk(draft)
