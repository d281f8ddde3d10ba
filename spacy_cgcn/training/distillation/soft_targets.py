"""Sentences with a teacher's scores for their tags: what a student learns beside its corpus."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import safetensors.torch
import torch
from safetensors import SafetensorError
from torch import Tensor

from ...errors import InputError
from ...io.output import staged
from ...model.nn.crf import EntityCRF
from ...model.nn.tagger import Tagger
from ...model.passages import Passages
from ...model.tensor_files import from_json_tensor, json_tensor

_FORMAT_VERSION = 2  # Version 1 has a score for every tag.
KEPT_TAGS = 16
_RULED_OUT = -100.0  # Finite, so that a path always exists and a difference of scores is a number
_BATCH_CELLS = 4096


@torch.no_grad()
def keep_likeliest(
    scores: Tensor, passages: Passages, crf: EntityCRF
) -> tuple[Tensor, Tensor | None]:
    """From a score for every tag, (characters, tags), to the `scores` and `tags` of `SoftTargets`.

    They go by probability over whole paths: a tag that its neighbours rule out can score highest.
    """
    if crf.num_tags <= 2 * KEPT_TAGS:  # The tags' numbers would take the room that is saved.
        return scores.half(), None
    tags = torch.zeros(len(scores), KEPT_TAGS, dtype=torch.int64)
    for positions, inside in passages.padded_batches(_BATCH_CELLS):
        rows, mask = torch.from_numpy(positions), torch.from_numpy(inside)
        marginals = crf.softened(scores[rows], mask).marginals().transpose(0, 1)
        tags[rows[mask]] = marginals[mask].topk(KEPT_TAGS).indices
    number = torch.uint8 if crf.num_tags <= 256 else torch.int32
    return scores.gather(1, tags).half(), tags.to(number)


@dataclass(frozen=True, eq=False)
class SoftTargets:
    labels: tuple[str, ...]
    text: str  # Folded sentences, each followed by a line break
    scores: Tensor  # (characters, tags); with `tags`, (characters, kept)
    crf: EntityCRF  # The teacher's, which scores the transitions between tags
    tags: Tensor | None = None  # (characters, kept); the others are ruled out

    def emissions(self, rows: Tensor) -> Tensor:
        """A score for every tag of the characters at `rows`: (*rows' shape, tags)."""
        scores = self.scores[rows].float()
        if self.tags is None:
            return scores
        others = scores.new_full((*rows.shape, self.crf.num_tags), _RULED_OUT)
        return others.scatter_(-1, self.tags[rows].long(), scores)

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
        scores = self.emissions(rows.cpu()).to(emissions)
        return student.crf.divergence(emissions, mask, self.crf.to(mask.device), scores)

    def save(self, path: Path) -> None:
        about = {"format_version": _FORMAT_VERSION, "labels": self.labels, "text": self.text}
        tensors = {"about": json_tensor(about), "scores": self.scores}
        if self.tags is not None:
            tensors["tags"] = self.tags
        with staged(path) as draft:
            safetensors.torch.save_file(tensors | self.crf.state_dict(), draft)

    @classmethod
    def load(cls, path: Path) -> "SoftTargets":
        """The scores stay in the file, which is mapped, and are read as training reaches them."""
        if not path.is_file():
            raise InputError("no such file; run the teach step first", path)
        try:
            tensors = safetensors.torch.load_file(path)
            about = from_json_tensor(tensors.pop("about"))
            if about["format_version"] > _FORMAT_VERSION:
                raise InputError("written by a later version; upgrade spacy-cgcn", path)
            scores, tags = tensors.pop("scores"), tensors.pop("tags", None)
            with torch.random.fork_rng(devices=[]):  # Loading must not move the user's seed.
                crf = EntityCRF(len(about["labels"])).requires_grad_(False)
            crf.load_state_dict(tensors)
            width = crf.num_tags if tags is None else tags.shape[-1]
            if scores.shape != (len(about["text"]), width):
                raise ValueError("the scores do not match the text")
            if tags is not None and not _are_tags(tags, len(scores), crf.num_tags):
                raise ValueError("the tags do not match the labels")
        except InputError:
            raise
        except (SafetensorError, KeyError, RuntimeError, ValueError) as error:
            raise InputError("not a file of lessons; run the teach step again", path) from error
        return cls(tuple(about["labels"]), about["text"], scores, crf, tags)


def _are_tags(tags: Tensor, characters: int, n_tags: int) -> bool:
    return tags.shape[:-1] == (characters,) and 0 <= int(tags.min()) <= int(tags.max()) < n_tags
