"""`spacy train` that goes on from its last checkpoint after it has been killed."""

import hashlib
import shutil
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from spacy.cli._util import setup_gpu, show_validation_error
from spacy.language import Language
from spacy.schemas import ConfigSchemaTraining
from spacy.training import loop
from spacy.training.initialize import init_nlp
from spacy.util import load_config, registry, resolve_dot_names
from thinc.api import Config, fix_random_seed

from ..io.console import say
from ..io.output import staged
from . import checkpoint

CHECKPOINT_SECONDS = 600
_CHECKPOINT = "checkpoint"
_RECORDED = ("step", "score", "other_scores", "losses")
_LOOP_SETTINGS = (
    "dropout accumulate_gradient patience max_steps eval_frequency annotating_components "
    "before_update"
)


def train_resumably(config: Path, output: Path, *, gpu_id: int, overrides: dict[str, Any]) -> Path:
    """Train in a folder beside `output`, and return it for `finish`.

    The folder is named after the settings and the data, so no other run resumes or replaces it.
    """
    setup_gpu(gpu_id)
    with show_validation_error(config, hint_fill=False):
        settings = load_config(config, overrides=overrides)
        running = output.with_name(f"{output.name}.running.{_fingerprint(settings)}")
        _keep_log(settings, running / "log.jsonl")
        nlp = init_nlp(settings, use_gpu=gpu_id)
    for other in sorted(set(output.parent.glob(f"{output.name}.running.*")) - {running}):
        say(f"Note: {other} is an unfinished run with other settings or data; it is left as it is")
    say(f"Training in {running}")
    _Run(nlp, running).train()
    return running


def finish(running: Path, output: Path) -> None:
    # Hidden folders are drafts that a killed run left.
    for folder in (output, running / _CHECKPOINT, *running.glob(".*")):
        shutil.rmtree(folder, ignore_errors=True)
    running.rename(output)


def _keep_log(settings: Config, log: Path) -> None:
    logger = settings["training"].get("logger", {})
    if logger.get("@loggers") == "spacy.ConsoleLogger.v3":
        log.unlink(missing_ok=True)  # spaCy will not write over it; the replay fills it again.
        logger["output_file"] = log.as_posix()


def _fingerprint(settings: Config) -> str:
    digest = hashlib.sha256(settings.to_str().encode())
    for path in settings.interpolate().get("paths", {}).values():
        if isinstance(path, str) and Path(path).is_file():
            digest.update(Path(path).read_bytes())
    return digest.hexdigest()[:8]


class _Run:
    """spaCy's loop cannot start in the middle, so it is led through the finished steps.

    Given empty batches and the recorded scores, it gets there in moments, with its epoch,
    schedules, best score and patience as they were.
    """

    def __init__(self, nlp: Language, folder: Path) -> None:
        config = nlp.config.interpolate()
        if config["training"]["seed"] is not None:
            fix_random_seed(config["training"]["seed"])
        self._nlp, self._folder = nlp, folder
        self._settings = registry.resolve(config["training"], schema=ConfigSchemaTraining)  # type: ignore[arg-type]
        names = [self._settings["train_corpus"], self._settings["dev_corpus"]]
        self._corpora = resolve_dot_names(config, names)
        self._optimizer, self._frozen = (
            self._settings[name] for name in ("optimizer", "frozen_components")
        )
        self._progress = checkpoint.read_progress(folder / _CHECKPOINT)
        self._replaying = self._progress.steps > 0

    def train(self) -> None:
        with self._nlp.select_pipes(disable=self._frozen):
            log_step, close_log = self._settings["logger"](self._nlp, sys.stdout, sys.stderr)
        recorded = {info["step"]: info for info in self._progress.evaluations}
        idle = list(self._nlp.pipe_names if self._replaying else self._frozen)
        saved_at = time.monotonic()
        try:
            for _, info, is_best in self._steps(idle):
                evaluated = is_best is not None
                if self._replaying:
                    info |= recorded.get(info["step"], {})
                elif evaluated or time.monotonic() - saved_at > CHECKPOINT_SECONDS:
                    self._save(info, is_best)
                    saved_at = time.monotonic()
                log_step(info if evaluated else None)
                if self._replaying and info["step"] + 1 == self._progress.steps:
                    say(f"Resuming after step {info['step']:,}")
                    checkpoint.restore(self._folder / _CHECKPOINT, self._nlp, self._optimizer)
                    info["losses"].update(self._progress.losses)  # The loop goes on adding to it.
                    self._replaying, idle[:] = False, self._frozen
        finally:
            close_log()
        self._export(loop.DIR_MODEL_LAST)

    def _steps(self, idle: list[str]) -> Iterator[tuple[Any, dict[str, Any], bool | None]]:
        """The loop reads `idle`, the components that it must not update, anew at every step."""
        nlp, settings, (train, dev) = self._nlp, self._settings, self._corpora
        batches = loop.create_train_batches(nlp, train, settings["batcher"], settings["max_epochs"])
        evaluate = loop.create_evaluation_callback(nlp, dev, settings["score_weights"])
        scores = ((info["score"], info["other_scores"]) for info in self._progress.evaluations)
        return loop.train_while_improving(
            nlp,
            self._optimizer,
            ((epoch, [] if self._replaying else batch) for epoch, batch in batches),
            lambda: next(scores) if self._replaying else evaluate(),
            exclude=idle,
            **{name: settings[name] for name in _LOOP_SETTINGS.split()},
        )

    def _save(self, info: dict[str, Any], is_best: bool | None) -> None:
        if is_best is not None:
            with self._nlp.select_pipes(disable=self._frozen):
                loop.update_meta(self._settings, self._nlp, info)
            self._progress.evaluations.append({name: info[name] for name in _RECORDED})
        if is_best:
            self._export(loop.DIR_MODEL_BEST)
        self._progress.steps = info["step"] + 1
        self._progress.losses = info["losses"] if is_best is None else {}
        checkpoint.save(self._folder / _CHECKPOINT, self._progress, self._nlp, self._optimizer)

    def _export(self, name: str) -> None:
        before_to_disk = loop.create_before_to_disk_callback(self._settings["before_to_disk"])
        with self._nlp.use_params(self._optimizer.averages), staged(self._folder / name) as draft:
            before_to_disk(self._nlp).to_disk(draft)
