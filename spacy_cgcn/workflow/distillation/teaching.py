"""Have teachers score the gathered sentences, for a student to learn from."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from ...chinese.alphabet import fold
from ...errors import InputError
from ...io.console import progress, say
from ...io.output import staged
from ...model.nn.crf import EntityCRF
from ...model.passages import Passages
from ...model.shim import TaggerShim
from ...pipeline.component import find_tagger
from ...pipeline.loading import load_pipeline
from ...pipeline.windows import WINDOW
from ...training.distillation.soft_targets import SoftTargets, keep_likeliest
from ...training.distillation.teacher import score_tags
from ..datasets.prepare import LESSONS
from . import selection
from .gathering import GATHERED

_SCORES = "scores"
_SHARD_FILES = "[0-9a-f]" * 16 + ".npy"


class _Teacher:
    """Keeps each shard's scores on disk, so that a stopped run loses minutes, not hours."""

    def __init__(self, shim: TaggerShim, folder: Path) -> None:
        self.shim, self._folder = shim, folder
        self._fingerprint = hashlib.sha256(shim.to_bytes()).digest()

    def file_for(self, shard: Passages) -> Path:
        digest = hashlib.sha256(self._fingerprint + shard.text.encode())
        return self._folder / f"{digest.hexdigest()[:16]}.npy"

    def score(self, shard: Passages) -> np.ndarray:
        if not (path := self.file_for(shard)).is_file():
            with staged(path) as draft:
                np.save(draft, score_tags(self.shim, shard).astype(np.float16))
        return np.load(path)


def teach(
    folders: Sequence[Path], corpus: Path, characters: int = 0, first_weight: float = 1.0
) -> None:
    """Write the mean of the scores of the pipelines in `folders`, for tags and transitions.

    Past `characters` of text, if that is not 0, it keeps what the last of them finds hardest.
    The first counts `first_weight` times in the mean.
    """
    if not 0 < first_weight <= 100:
        raise InputError(f"teacher_weight is {first_weight}; give a number above 0, up to 100")
    weights = np.array([first_weight] + [1] * (len(folders) - 1), np.float32)
    weights /= weights.sum()
    if characters < 0 or 0 < characters < WINDOW:
        raise InputError(f"lesson_characters is {characters}; give {WINDOW} or more, or 0 for all")
    teachers = [_Teacher(_tagger_in(folder), corpus / _SCORES) for folder in folders]
    labels = teachers[0].shim.inventory.labels
    for teacher, folder in zip(teachers, folders, strict=True):
        if teacher.shim.inventory.labels != labels:
            raise InputError(f"has other labels than {folders[0]}; train both again", folder)
    pieces = _pieces(corpus)
    if 0 < characters < sum(map(len, pieces)):
        pieces = selection.hardest(pieces, teachers[-1].shim, characters)
    shards = list(selection.shards(pieces))
    crf, parts = _mean_crf(teachers, weights), []
    for shard in progress(shards, "Scoring", unit="shards"):
        mean = np.tensordot(weights, [teacher.score(shard) for teacher in teachers], 1)
        parts.append(keep_likeliest(torch.from_numpy(mean), shard, crf))
    text, (scores, tags) = "".join(shard.text for shard in shards), zip(*parts, strict=True)
    kept = None if tags[0] is None else torch.cat(tags)
    SoftTargets(labels, text, torch.cat(scores), crf, kept).save(corpus / LESSONS)
    current = {teacher.file_for(shard) for teacher in teachers for shard in shards}
    for outdated in set((corpus / _SCORES).glob(_SHARD_FILES)) - current:
        outdated.unlink()
    say(f"{corpus / LESSONS}: {len(text):,} characters, scored by {len(teachers)} teachers")


def _pieces(corpus: Path) -> list[str]:
    if not (corpus / GATHERED).is_file():
        raise InputError("no such file; run the gather step first", corpus / GATHERED)
    lines = fold((corpus / GATHERED).read_bytes().decode()).split("\n")
    return [line[at : at + WINDOW] for line in lines for at in range(0, len(line), WINDOW)]


def _tagger_in(folder: Path) -> TaggerShim:
    tagger = find_tagger(load_pipeline(folder))
    if tagger is None:
        raise InputError("has no cgcn_ner component; train the teacher with one", folder)
    return tagger.shim


def _mean_crf(teachers: Sequence[_Teacher], weights: np.ndarray) -> EntityCRF:
    crf = EntityCRF(len(teachers[0].shim.inventory.labels))
    states = [teacher.shim.network.crf.state_dict() for teacher in teachers]
    crf.load_state_dict(
        {
            name: sum(float(w) * state[name] for w, state in zip(weights, states, strict=True))
            for name in states[0]
        }
    )
    return crf
