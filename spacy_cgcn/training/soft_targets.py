"""Sentences with a teacher's score for every tag: what a student learns from beside its corpus."""

import json
from collections.abc import Sequence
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
from ..model.passages import Passages

_FORMAT_VERSION = 1


@dataclass(frozen=True, eq=False)
class Lessons:
    labels: tuple[str, ...]
    text: str  # Folded sentences, each followed by a line break
    scores: Tensor  # (characters, tags)
    crf: EntityCRF  # The teacher's, which scores the moves between tags

    def sentences(self) -> list[range]:
        """Where each lies in `text`."""
        stops = np.cumsum([len(line) + 1 for line in self.text.split("\n")[:-1]]).tolist()
        return [range(start, stop - 1) for start, stop in zip([0, *stops], stops, strict=False)]

    def passages(self, sentences: Sequence[range]) -> Passages:
        """Their marks are rows of `scores`."""
        texts = [self.text[place.start : place.stop] for place in sentences]
        return Passages.join(texts, [np.arange(place.start, place.stop) for place in sentences])

    def save(self, path: Path) -> None:
        about = {"format_version": _FORMAT_VERSION, "labels": self.labels, "text": self.text}
        encoded = bytearray(json.dumps(about, ensure_ascii=False).encode())
        tensors = {"about": torch.frombuffer(encoded, dtype=torch.uint8), "scores": self.scores}
        with staged(path) as draft:
            safetensors.torch.save_file(tensors | self.crf.state_dict(), draft)

    @classmethod
    def load(cls, path: Path) -> "Lessons":
        if not path.is_file():
            raise InputError("no such file; run the teach step first", path)
        try:
            tensors = safetensors.torch.load_file(path)
            about = json.loads(tensors.pop("about").numpy().tobytes())
            if about["format_version"] > _FORMAT_VERSION:
                raise InputError("written by a later version; upgrade spacy-cgcn", path)
            scores = tensors.pop("scores")
            with torch.random.fork_rng(devices=[]):  # Loading must not move the user's seed.
                crf = EntityCRF(len(about["labels"])).requires_grad_(False)
            crf.load_state_dict(tensors)
        except (SafetensorError, KeyError, RuntimeError, json.JSONDecodeError) as error:
            raise InputError("not a file of lessons; run the teach step again", path) from error
        return cls(tuple(about["labels"]), about["text"], scores, crf)
