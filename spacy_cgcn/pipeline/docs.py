"""Read a batch of `Doc`s as one text, and write entities back to them."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from spacy.attrs import ENT_IOB, ENT_TYPE, IDX, LENGTH, ORTH, SPACY
from spacy.tokens import Doc, Span

from ..chinese.alphabet import LINE_BREAK, SPACE, fold, to_codes
from ..model.nn.tags import MAY_COVER, MAY_END, MAY_START
from ..model.passages import Entities

IOB_MISSING, IOB_INSIDE, IOB_OUTSIDE, IOB_BEGIN = range(4)


def register_confidence() -> None:
    # Not on import: every spaCy user with the plugin installed imports this module.
    if not Span.has_extension("confidence"):
        Span.set_extension("confidence", default=None)


def _texts(
    docs: Sequence[Doc], orths: np.ndarray, spaces: np.ndarray, first_tokens: np.ndarray
) -> list[str]:
    """Each `doc.text`, which spaCy would build from a `Token` for every character."""
    distinct, firsts, numbers = np.unique(orths, return_index=True, return_inverse=True)
    owners = first_tokens.searchsorted(firsts, side="right") - 1
    pairs = zip(owners.tolist(), distinct.tolist(), strict=True)
    words = np.array([docs[owner].vocab.strings[orth] for owner, orth in pairs], object)[numbers]
    words[spaces != 0] += " "
    return ["".join(words[first:stop].tolist()) for first, stop in pairwise(first_tokens.tolist())]


class DocBatch:
    """The folded texts of `docs`, each followed by a line break, and where their tokens lie."""

    def __init__(self, docs: Sequence[Doc]) -> None:
        counts = [len(doc) for doc in docs]
        self._first_tokens = np.cumsum([0, *counts])
        attributes = [IDX, LENGTH, ORTH, SPACY, ENT_IOB, ENT_TYPE]
        columns = np.concatenate([doc.to_array(attributes) for doc in docs])
        texts = _texts(docs, columns[:, 2], columns[:, 3], self._first_tokens)
        self.folded = fold("\n".join(texts) + "\n")
        self._doc_starts = np.cumsum([0] + [len(text) + 1 for text in texts])
        self._token_starts = columns[:, 0].astype(np.int64) + np.repeat(
            self._doc_starts[:-1], counts
        )
        self._token_ends = self._token_starts + columns[:, 1].astype(np.int64)
        self._annotation = columns[:, 4:]  # (tokens, 2): IOB and type

    def permissions(self, *, around_entities: bool) -> np.ndarray:
        """The MAY_ bits of each character: entities lie on tokens, with no blank at either end."""
        bits = np.full(len(self.folded), MAY_COVER, np.uint8)
        bits[self._token_starts] |= MAY_START
        bits[self._token_ends - 1] |= MAY_END
        codes = to_codes(self.folded)
        bits[(codes == SPACE) | (codes == LINE_BREAK)] = MAY_COVER
        if around_entities:
            iob = self._annotation[:, 0]
            # Barring a token's first character is enough: no entity can start later in it.
            bits[self._token_starts[(iob == IOB_BEGIN) | (iob == IOB_INSIDE)]] = 0
        return bits

    def set_ents(self, docs: Sequence[Doc], entities: Entities, label_ids: np.ndarray) -> None:
        """Add `entities` to those already there, and mark what has no annotation as outside."""
        firsts, stops = self._token_spans(entities)
        iob, types = self._annotation.T
        iob[iob == IOB_MISSING] = IOB_OUTSIDE
        sizes = stops - firsts
        covered = np.repeat(stops - np.cumsum(sizes), sizes) + np.arange(sizes.sum())
        iob[covered], types[covered] = IOB_INSIDE, np.repeat(label_ids[entities.labels], sizes)
        iob[firsts] = IOB_BEGIN
        bounds = self._first_tokens.tolist()
        for doc, first, stop in zip(docs, bounds, bounds[1:], strict=False):
            if stop > first:
                doc.from_array([ENT_IOB, ENT_TYPE], self._annotation[first:stop])  # type: ignore[arg-type]
        self._set_confidences(docs, entities)

    def set_spans(
        self, docs: Sequence[Doc], entities: Entities, label_ids: np.ndarray, key: str
    ) -> None:
        owners = self._owners(entities)
        firsts, stops = (
            tokens - self._first_tokens[owners] for tokens in self._token_spans(entities)
        )
        groups: list[list[Span]] = [[] for _ in docs]
        rows = (owners, firsts, stops, label_ids[entities.labels])
        for owner, first, stop, label in zip(*(row.tolist() for row in rows), strict=True):
            groups[owner].append(Span(docs[owner], first, stop, label))
        for doc, group in zip(docs, groups, strict=True):
            doc.spans[key] = group
        self._set_confidences(docs, entities)

    def _set_confidences(self, docs: Sequence[Doc], entities: Entities) -> None:
        register_confidence()
        owners = self._owners(entities)
        local = entities.shifted(-self._doc_starts[owners])
        rows = (owners, local.starts, local.ends, local.confidences)
        for owner, start, end, confidence in zip(*(row.tolist() for row in rows), strict=True):
            # Where `span._.confidence` keeps it; going through a Span takes ten times as long.
            docs[owner].user_data["._.", "confidence", start, end] = confidence

    def _owners(self, entities: Entities) -> np.ndarray:
        return self._doc_starts.searchsorted(entities.starts, side="right") - 1

    def _token_spans(self, entities: Entities) -> tuple[np.ndarray, np.ndarray]:
        return (
            self._token_starts.searchsorted(entities.starts),
            self._token_starts.searchsorted(entities.ends),
        )
