"""Sentences with a teacher's score for every tag: what a student learns from beside its corpus."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import safetensors.torch
import torch
from safetensors import SafetensorError
from torch import Tensor

from ..errors import InputError
from ..io.output import staged
from ..model.nn.crf import EntityCRF
from ..model.nn.tagger import Tagger
from ..model.passages import Passages
from ..model.tensor_files import from_json_tensor, json_tensor

_FORMAT_VERSION = 1


@dataclass(frozen=True, eq=False)
class SoftTargets:
    labels: tuple[str, ...]
    text: str  # Folded sentences, each followed by a line break
    scores: Tensor  # (characters, tags)
    crf: EntityCRF  # The teacher's, which scores the transitions between tags

    def sentences(self) -> list[range]:
        """Where each lies in `text`."""
        stops = np.cumsum([len(line) + 1 for line in self.text.split("\n")[:-1]]).tolist()
        return [range(start, stop - 1) for start, stop in zip([0, *stops], stops, strict=False)]

    def passages(self, sentences: Sequence[range]) -> Passages:
        """Their annotations are rows of `scores`."""
        texts = [self.text[place.start : place.stop] for place in sentences]
        return Passages.join(texts, [np.arange(place.start, place.stop) for place in sentences])

    def loss(
        self,
        student: Tagger,
        features: Mapping[str, Tensor],
        mask: Tensor,
        rows: Tensor,
        dropout: float,
    ) -> Tensor:
        """The student's summed divergence on a batch of `passages`."""
        emissions = student(features, mask, dropout)
        scores = self.scores[rows.cpu()].to(emissions)
        return student.crf.divergence(emissions, mask, self.crf.to(mask.device), scores)

    def save(self, path: Path) -> None:
        about = {"format_version": _FORMAT_VERSION, "labels": self.labels, "text": self.text}
        tensors = {"about": json_tensor(about), "scores": self.scores}
        with staged(path) as draft:
            safetensors.torch.save_file(tensors | self.crf.state_dict(), draft)

    @classmethod
    def load(cls, path: Path) -> "SoftTargets":
        if not path.is_file():
            raise InputError("no such file; run the teach step first", path)
        try:
            tensors = safetensors.torch.load_file(path)
            about = from_json_tensor(tensors.pop("about"))
            if about["format_version"] > _FORMAT_VERSION:
                raise InputError("written by a later version; upgrade spacy-cgcn", path)
            scores = tensors.pop("scores")
            with torch.random.fork_rng(devices=[]):  # Loading must not move the user's seed.
                crf = EntityCRF(len(about["labels"])).requires_grad_(False)
            crf.load_state_dict(tensors)
            if scores.shape != (len(about["text"]), crf.num_tags):
                raise ValueError("the scores do not match the text")
        except InputError:
            raise
        except (SafetensorError, KeyError, RuntimeError, ValueError) as error:
            raise InputError("not a file of lessons; run the teach step again", path) from error
        return cls(tuple(about["labels"]), about["text"], scores, crf)
