"""What a training run needs to go on from where it was. None of it is pickled."""

import json
import shutil
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from spacy.language import Language
from thinc.api import Optimizer

from ..errors import InputError
from ..io.output import staged
from .trainer import Trainer

_PROGRESS = "progress.json"
_RANDOM = "random.safetensors"


@dataclass
class Progress:
    steps: int = 0
    # What the logger was told of each evaluation: its epoch, step, score, other_scores and losses
    evaluations: list[dict[str, Any]] = field(default_factory=list)
    losses: dict[str, float] = field(default_factory=dict)  # Summed since the last evaluation
    words: int = 0


def save(folder: Path, progress: Progress, nlp: Language) -> None:
    """Into a new subfolder, which appears in one rename, so a kill leaves a whole checkpoint."""
    earlier = _saved(folder)
    with staged(folder / str(progress.steps)) as draft:
        draft.mkdir()
        nlp.to_disk(draft / "pipeline")
        for name, trainer in _trainers(nlp).items():
            safetensors.torch.save_file(trainer.state(), draft / name)
        safetensors.torch.save_file({"cpu": torch.get_rng_state()}, draft / _RANDOM)
        # Not srsly's, whose older versions round a loss
        (draft / _PROGRESS).write_text(json.dumps(asdict(progress), default=float), "ascii")
    for outdated in earlier:
        shutil.rmtree(outdated)


def restore(folder: Path, nlp: Language, optimizer: Optimizer, frozen: list[str]) -> Progress:
    """Put `nlp` back to the last checkpoint in `folder`, if there is one."""
    if not (saved := _saved(folder)):
        return Progress()
    last = saved[-1]
    try:
        progress = Progress(**json.loads((last / _PROGRESS).read_bytes()))
        nlp.from_disk(last / "pipeline")
        with nlp.select_pipes(disable=frozen):
            for name, trainer in _trainers(nlp).items():
                trainer.restore(safetensors.torch.load((last / name).read_bytes()), optimizer)
        torch.set_rng_state(safetensors.torch.load((last / _RANDOM).read_bytes())["cpu"])
        for _ in range(progress.steps):
            optimizer.step_schedules()
    except (OSError, ValueError, KeyError, TypeError, safetensors.SafetensorError) as error:
        remedy = "delete it to train from the start"
        raise InputError(f"this checkpoint is damaged; {remedy}", folder) from error
    return progress


def _saved(folder: Path) -> list[Path]:
    steps = (path for path in folder.glob("*") if path.name.isdecimal())
    return sorted(steps, key=lambda path: int(path.name))


def _trainers(nlp: Language) -> dict[str, Trainer]:
    """Each tagger's, by the name of its file. Other components start their moments afresh."""
    return {
        f"{name}.trainer.safetensors": trainer
        for name, pipe in nlp.pipeline
        if isinstance(trainer := getattr(pipe, "trainer", None), Trainer)
    }
