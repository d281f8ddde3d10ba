"""How unsure the tagger is of a whole text, entities that it may have missed included."""

from collections.abc import Sequence

import numpy as np

from ..chinese.sentences import sentences
from ..model.nn.tags import UNRESTRICTED
from ..model.passages import Passages
from ..pipeline.annotation.texts import TextBatch
from ..pipeline.component import EntityTagger
from ..pipeline.windows import WINDOW
from ..training.distillation.teacher import uncertainty

_LENGTH_PRIOR = 20  # Keeps fragments that are one doubtful name from filling the choice


def uncertainties(tagger: EntityTagger, texts: Sequence[str]) -> list[float]:
    """The best tagging's negative log-probability per 100 characters, so length is no advantage."""
    batch, totals = TextBatch(texts), np.zeros(len(texts))
    pieces = {
        first: batch.folded[first : min(first + WINDOW, end)]
        for start, end in sentences(batch.folded)
        for first in range(start, end, WINDOW)
    }
    if pieces:
        owners = batch.starts.searchsorted(batch.offsets[list(pieces)], side="right") - 1
        passages = Passages.filled(list(pieces.values()), UNRESTRICTED)
        np.add.at(totals, owners, uncertainty(tagger.shim, passages))
    return (100 * totals / (np.diff(batch.starts) + _LENGTH_PRIOR)).tolist()
