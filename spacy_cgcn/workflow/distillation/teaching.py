"""Have teachers score the gathered sentences, for a student to learn from."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from ...chinese.alphabet import fold
from ...errors import InputError
from ...io.console import say
from ...io.output import staged
from ...model.nn.crf import EntityCRF
from ...model.passages import Passages
from ...model.shim import TaggerShim
from ...pipeline.component import find_tagger
from ...pipeline.loading import load_pipeline
from ...pipeline.windows import WINDOW
from ...training.distillation.soft_targets import SoftTargets, keep_likeliest, likeliest_entities
from ...training.distillation.teacher import score_tags
from ..datasets.prepare import LESSONS
from . import selection
from .gathering import GATHERED, MAX_GATHERED_CHARACTERS
from .variants import Variants

_SCORES = "scores"
_SHARD_FILES = "[0-9a-f]" * 16 + ".npy"


class _Teacher:
    """On a CPU it keeps each shard's scores on disk, so that a stopped run loses only minutes."""

    def __init__(self, shim: TaggerShim, folder: Path) -> None:
        self.shim, self._folder = shim, folder
        self.files: set[Path] = set()

    @cached_property
    def _fingerprint(self) -> bytes:
        return hashlib.sha256(self.shim.to_bytes()).digest()

    def score(self, shard: Passages) -> Tensor:
        if self.shim.device.type != "cpu":
            return score_tags(self.shim, shard)
        digest = hashlib.sha256(self._fingerprint + shard.text.encode())
        self.files.add(path := self._folder / f"{digest.hexdigest()[:16]}.npy")
        if not path.is_file():
            with staged(path) as draft:
                np.save(draft, score_tags(self.shim, shard).half().numpy())
        return torch.from_numpy(np.load(path)).float()


class _Ensemble:
    """The weighted mean of teachers' scores, and the lessons made of them so far."""

    def __init__(self, teachers: Sequence[_Teacher], weights: Sequence[float]) -> None:
        self._shares = [(t, w / sum(weights)) for t, w in zip(teachers, weights, strict=True)]
        self._first = teachers[0].shim
        self._crf = EntityCRF(len(self._first.inventory.labels)).to(self._first.device)
        states = [(t.shim.network.crf.state_dict(), share) for t, share in self._shares]
        self._crf.load_state_dict(
            {name: sum(share * own[name] for own, share in states) for name in states[0][0]}
        )
        self._lessons: list[tuple[str, Tensor, Tensor | None]] = []

    def score(self, sentences: Sequence[str], variants: Variants | None = None) -> None:
        """`variants` is told of the names that are found."""
        for shard in selection.shards(sentences, self._first, "Scoring"):
            mean = torch.stack([share * t.score(shard) for t, share in self._shares]).sum(0)
            self._lessons.append((shard.text, *keep_likeliest(mean, shard, self._crf)))
            if variants:
                variants.learn(shard, likeliest_entities(mean, shard, self._crf))

    def targets(self) -> SoftTargets:
        texts, scores, tags = zip(*self._lessons, strict=True)
        kept = None if tags[0] is None else torch.cat(tags)
        labels = self._first.inventory.labels
        return SoftTargets(labels, "".join(texts), torch.cat(scores), self._crf.cpu(), kept)


def teach(
    folders: Sequence[Path],
    corpus: Path,
    characters: int = 0,
    first_weight: float = 1.0,
    variant_characters: int = 0,
) -> None:
    """Write the mean of the scores of the pipelines in `folders`, for tags and transitions.

    Past `characters` of text, if that is not 0, it keeps what the last of them finds hardest.
    The first counts `first_weight` times in the mean. They also score `variant_characters` of
    those sentences with other names put in.
    """
    if not 0 < first_weight <= 100:
        raise InputError(f"teacher_weight is {first_weight}; give a number above 0, up to 100")
    if characters < 0 or 0 < characters < WINDOW:
        raise InputError(f"lesson_characters is {characters}; give {WINDOW} or more, or 0 for all")
    if not 0 <= variant_characters <= MAX_GATHERED_CHARACTERS:
        remedy = f"give a number from 0 to {MAX_GATHERED_CHARACTERS}"
        raise InputError(f"variant_characters is {variant_characters}; {remedy}")
    teachers = [_Teacher(_tagger_in(folder), corpus / _SCORES) for folder in folders]
    for teacher, folder in zip(teachers, folders, strict=True):
        if teacher.shim.inventory.labels != teachers[0].shim.inventory.labels:
            raise InputError(f"has other labels than {folders[0]}; train both again", folder)
    pieces = _pieces(corpus)
    if 0 < characters < sum(map(len, pieces)):
        pieces = selection.hardest(pieces, teachers[-1].shim, characters)
    ensemble = _Ensemble(teachers, [first_weight] + [1] * (len(folders) - 1))
    variants = Variants() if variant_characters else None
    ensemble.score(pieces, variants)
    if variants:
        ensemble.score(variants.write(variant_characters))
    targets = ensemble.targets()
    targets.save(corpus / LESSONS)
    current = {path for teacher in teachers for path in teacher.files}
    for outdated in set((corpus / _SCORES).glob(_SHARD_FILES)) - current:
        outdated.unlink()
    say(f"{corpus / LESSONS}: {len(targets.text):,} characters, scored by {len(teachers)} teachers")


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
