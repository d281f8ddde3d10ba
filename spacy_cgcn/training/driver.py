"""`spacy train` that shows its progress, and goes on from its last checkpoint after a kill."""

import glob
import hashlib
import shutil
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import spacy
from catalogue import RegistryError
from spacy.language import DEFAULT_CONFIG
from spacy.training.initialize import init_nlp
from thinc.api import Config, ConfigValidationError

from ..errors import InputError
from ..io.console import note
from ..io.guards import check_writable
from ..io.output import move_into
from .run import CHECKPOINT, TrainingRun


class Trained(NamedTuple):
    folder: Path  # Holds model-best, model-last and log.jsonl
    cpu_seconds: float  # Of this process's steps and evaluations


def read_config(path: Path, overrides: Mapping[str, Any] | None = None) -> Config:
    if not path.is_file():
        raise InputError("no such file; check the path", path)
    with _mistakes_in_one_line(path):
        return spacy.util.load_config(path, overrides=dict(overrides or {}))


def train_resumably(
    config: Config, output: Path, *, gpu_id: int = -1, quiet: bool = False
) -> Trained:
    """Train in a folder beside `output`, which `finish` then moves there.

    The folder is named after the settings and the data, so no other run resumes or replaces it.
    """
    if gpu_id >= 0 and not spacy.prefer_gpu(gpu_id):
        remedy = "install CuPy and torch for CUDA, or train on the CPU"
        raise InputError(f"GPU {gpu_id} cannot be used; {remedy}")
    output = output if output.name not in ("", "..") else output.resolve()
    check_writable(output)
    # spaCy would pass over a misspelt setting here without a word.
    if unknown := sorted(set(config.get("training", {})) - set(DEFAULT_CONFIG["training"])):
        raise InputError(f"the config is not valid: [training] has no {unknown[0]}; remove it")
    with _mistakes_in_one_line():
        running = output.with_name(f"{output.name}.running.{_fingerprint(config)}")
        nlp = init_nlp(config, use_gpu=gpu_id)
    for other in sorted(
        set(output.parent.glob(f"{glob.escape(output.name)}.running.*")) - {running}
    ):
        note(f"Note: {other} is an unfinished run with other settings or data; it is left as it is")
    if not quiet:
        note(f"Training in {running}")
    start = time.process_time()
    TrainingRun(nlp, running).train(quiet=quiet)
    return Trained(running, time.process_time() - start)


def finish(running: Path, output: Path) -> None:
    # Hidden folders are drafts that a killed run left.
    for folder in (running / CHECKPOINT, *running.glob(".*")):
        shutil.rmtree(folder, ignore_errors=True)
    move_into(running, output)


def _fingerprint(config: Config) -> str:
    digest = hashlib.sha256(config.to_str().encode())
    for path in _inputs(config.interpolate()):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:8]


def _inputs(config: Config) -> list[Path]:
    """The files that the config names, and the corpora and weights in the folders that it names."""
    blocks = [config.get("paths", {}), *config.get("initialize", {}).get("components", {}).values()]
    named = {Path(v) for block in blocks for v in block.values() if v and isinstance(v, str)}
    patterns = ("**/*.spacy", "*/*.safetensors")
    within = {file for path in named for pattern in patterns for file in path.glob(pattern)}
    return sorted(filter(Path.is_file, named | within))


@contextmanager
def _mistakes_in_one_line(path: Path | None = None) -> Iterator[None]:
    try:
        yield
    except (ConfigValidationError, RegistryError) as error:
        reason = " ".join(str(error).split())[:300]
        remedy = "`spacy debug config` says more"
        raise InputError(f"the config is not valid ({reason}); {remedy}", path) from error
