"""Choose the sentences that are worth a slow teacher's time: those that a fast one finds hard."""

from collections.abc import Iterator, Sequence

import numpy as np
from spacy.util import minibatch

from ...io.console import progress
from ...model.nn.tags import UNRESTRICTED
from ...model.passages import Passages
from ...model.shim import TaggerShim
from ...training.distillation.teacher import uncertainty

SENTENCES_PER_SHARD = 2000
# The exact measure runs in torch. Past this much text, the kernel's confidences stand in for it.
MAX_EXACT_CHARACTERS = 10_000_000
_LENGTH_PRIOR = 20  # Keeps fragments that are one doubtful name from filling the choice


def shards(sentences: Sequence[str]) -> Iterator[Passages]:
    for texts in minibatch(sentences, SENTENCES_PER_SHARD):
        yield Passages.filled(texts, UNRESTRICTED)


def hardest(sentences: Sequence[str], judge: TaggerShim, characters: int) -> list[str]:
    """Up to `characters` of the hardest for their length.

    The hardest come first, so that asking for more leaves the shards already scored as they are.
    """
    lengths = np.array([len(sentence) for sentence in sentences])
    count = -(-len(sentences) // SENTENCES_PER_SHARD)
    groups = progress(shards(sentences), "Choosing", unit="shards", total=count)
    if lengths.sum() <= MAX_EXACT_CHARACTERS:
        hardness = np.concatenate([uncertainty(judge, shard) for shard in groups]) / lengths
    else:
        seen: set[str] = set()
        errors = np.concatenate([_expected_errors(judge, shard, seen) for shard in groups])
        hardness = errors / (lengths + _LENGTH_PRIOR)
    order = np.argsort(-hardness, kind="stable")
    return [sentences[row] for row in order[lengths[order].cumsum() <= characters]]


def _expected_errors(judge: TaggerShim, shard: Passages, seen: set[str]) -> np.ndarray:
    """Each passage's sum of 1 - confidence, a name's first mention counted twice: (passages,)."""
    entities = judge.find_entities(shard)
    weights = 1.0 - entities.confidences
    for row, (start, end) in enumerate(zip(entities.starts, entities.ends, strict=True)):
        if (name := shard.text[start:end]) not in seen:
            seen.add(name)
            weights[row] *= 2
    rows = shard.starts.searchsorted(entities.starts, side="right") - 1
    return np.bincount(rows, weights, len(shard.starts))
