"""What a training run needs to go on from where it was. None of it is pickled."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import safetensors.torch
import srsly
import torch
from spacy.language import Language
from thinc.api import Optimizer

from ..errors import InputError
from ..io.output import staged
from ..pipeline.component import EntityTagger
from .optimizer import FusedAdam, is_adam

_PROGRESS = "progress.json"
_RANDOM = "random.safetensors"


@dataclass
class Progress:
    steps: int = 0
    # What spaCy's loop said of each evaluation: its step, score, other_scores and losses
    evaluations: list[dict[str, Any]] = field(default_factory=list)
    losses: dict[str, float] = field(default_factory=dict)  # Summed since the last evaluation


def save(folder: Path, progress: Progress, nlp: Language, optimizer: Optimizer) -> None:
    with staged(folder) as draft:
        draft.mkdir()
        nlp.to_disk(draft / "pipeline")
        for name, adam in _adams(nlp, optimizer).items():
            safetensors.torch.save_file(adam.state(), draft / name)
        safetensors.torch.save_file({"cpu": torch.get_rng_state()}, draft / _RANDOM)
        srsly.write_json(draft / _PROGRESS, asdict(progress))


def read_progress(folder: Path) -> Progress:
    try:
        return Progress(**srsly.read_json(folder / _PROGRESS)) if folder.exists() else Progress()
    except (ValueError, TypeError) as error:
        raise _damaged(folder) from error


def restore(folder: Path, nlp: Language, optimizer: Optimizer) -> None:
    try:
        nlp.from_disk(folder / "pipeline")
        for name, adam in _adams(nlp, optimizer).items():
            adam.restore(safetensors.torch.load((folder / name).read_bytes()))
        torch.set_rng_state(safetensors.torch.load((folder / _RANDOM).read_bytes())["cpu"])
    except (OSError, ValueError, safetensors.SafetensorError) as error:
        raise _damaged(folder) from error


def _adams(nlp: Language, optimizer: Optimizer) -> dict[str, FusedAdam]:
    """Each tagger's, by the name of its file. Other components start their moments afresh."""
    return {
        f"{name}.adam.safetensors": pipe.shim.adam_for(optimizer)
        for name, pipe in nlp.pipeline
        if isinstance(pipe, EntityTagger) and is_adam(optimizer)
    }


def _damaged(folder: Path) -> InputError:
    return InputError("this checkpoint is damaged; delete it to train from the start", folder)
