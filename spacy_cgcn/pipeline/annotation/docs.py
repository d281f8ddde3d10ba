"""Read a batch of `Doc`s as one text, and write entities and sentence starts back to them."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
from spacy.attrs import ENT_IOB, ENT_TYPE, IDX, LENGTH, ORTH, SENT_START, SPACY
from spacy.tokens import Doc, Span

from ...chinese.alphabet import LINE_BREAK, SPACE, to_codes
from ...model.nn.tags import MAY_COVER, MAY_END, MAY_START
from ...model.passages import Entities
from ..tokenizer import CharDoc
from . import confidence
from .texts import TextBatch

IOB_MISSING, IOB_INSIDE, IOB_OUTSIDE, IOB_BEGIN = range(4)
_ANNOTATION = [ENT_IOB, ENT_TYPE, SENT_START]
_WORD = re.compile("[A-Za-z]{2,}|[0-9]{2,}")
_NOT_A_START = np.uint64(2**64 - 1)  # spaCy's -1


class DocBatch(TextBatch):
    """The texts of `docs`, where their tokens lie, and their annotation until it is written."""

    def __init__(self, docs: Sequence[Doc]) -> None:
        self._counts = np.array([len(doc) for doc in docs])
        self._first_tokens = np.append(0, np.cumsum(self._counts))
        self._annotation = np.concatenate([doc.to_array(_ANNOTATION) for doc in docs])
        texts = [doc.source for doc in docs if type(doc) is CharDoc and len(doc.source) == len(doc)]
        if len(texts) == len(docs):
            super().__init__(texts)
            numbers = np.repeat(np.arange(len(docs)), self._counts)
            self._token_starts = np.arange(len(numbers)) + numbers
            self._token_ends = self._token_starts + 1
        else:
            columns = np.concatenate([doc.to_array([IDX, LENGTH, ORTH, SPACY]) for doc in docs])
            super().__init__(_texts(docs, columns[:, 2], columns[:, 3], self._first_tokens))
            starts, lengths = columns[:, :2].astype(np.int64).T
            self._token_starts = starts + np.repeat(self.starts[:-1], self._counts)
            self._token_ends = self._token_starts + lengths

    def permissions(self, labels: Iterable[str], *, around_entities: bool = False) -> np.ndarray:
        """Entities also lie on tokens, and if asked keep clear of those that are there."""
        bits = np.full(self.starts[-1], MAY_COVER, np.uint8)
        bits[self._token_starts] |= MAY_START
        bits[self._token_ends - 1] |= MAY_END
        if around_entities:
            self._drop_partial_words()
            iob = self._annotation[:, 0]
            # Barring a token's first character is enough: no entity can start later in it.
            bits[self._token_starts[(iob == IOB_BEGIN) | (iob == IOB_INSIDE)]] = 0
        return super().permissions(labels) & bits[self.offsets]

    def has_sentences(self) -> np.ndarray:
        """(docs,): whether any token after the first is known to start a sentence, or not to."""
        known = np.append(0, np.cumsum(self._annotation[:, 2] != 0))
        stops = self._first_tokens[1:]
        return known[stops] > known[np.minimum(self._first_tokens[:-1] + 1, stops)]

    def tokens_from(self, places: np.ndarray) -> np.ndarray:
        """The first token at or after each place in `folded`, if its doc has text before that."""
        codes = to_codes(self.folded)
        written = self.offsets[(codes != SPACE) & (codes != LINE_BREAK)]
        places = self.offsets[places]
        doc_starts = self.starts[self.starts.searchsorted(places, side="right") - 1]
        places = places[written.searchsorted(doc_starts) < written.searchsorted(places)]
        tokens = self._token_starts.searchsorted(places)
        return tokens[tokens < len(self._token_starts)]

    def set_sentences(self, first_tokens: np.ndarray, which_docs: np.ndarray) -> None:
        starts = np.full(len(self._annotation), _NOT_A_START)
        starts[first_tokens[self._annotation[first_tokens, 0] != IOB_INSIDE]] = 1
        starts[self._first_tokens[:-1][self._counts > 0]] = 1
        np.copyto(self._annotation[:, 2], starts, where=np.repeat(which_docs, self._counts))

    def set_entities(
        self, docs: Sequence[Doc], entities: Entities, labels: Sequence[str], spans_key: str | None
    ) -> None:
        """Add `entities` to the annotation or, with a key, put them in `doc.spans`."""
        for vocab in {id(doc.vocab): doc.vocab for doc in docs}.values():
            label_ids = np.array([vocab.strings.add(label) for label in labels], np.uint64)
        given = self.as_given(entities)
        firsts, stops = map(self._token_starts.searchsorted, (given.starts, given.ends))
        if spans_key is None:
            self._mark_entities(firsts, stops, label_ids[entities.labels])
        else:
            self._set_spans(docs, firsts, stops, label_ids[entities.labels], spans_key)
        confidence.register_confidence()
        for owner, start, end, label, value in self.by_text(entities):
            confidence.store(docs[owner].user_data, start, end, labels[label], value)

    def write(self, docs: Sequence[Doc]) -> None:
        for doc, (first, stop) in zip(docs, pairwise(self._first_tokens.tolist()), strict=True):
            if stop > first:
                doc.from_array(_ANNOTATION, self._annotation[first:stop])  # type: ignore[arg-type]

    def _drop_partial_words(self) -> None:
        """On character tokens, a dictionary's AC also matches inside MACD, and its 360 in 1360."""
        iob, types, _ = self._annotation.T
        begins = iob == IOB_BEGIN
        if not begins.any():
            return
        joined = np.zeros(self.starts[-1] + 1, bool)  # To the character before
        for word in _WORD.finditer(self.folded):
            joined[self.offsets[word.start() + 1 : word.end()]] = True
        inside, numbers = begins | (iob == IOB_INSIDE), np.cumsum(begins)
        ends = inside & np.append(iob[1:] != IOB_INSIDE, True)
        cuts = (begins & joined[self._token_starts]) | (ends & joined[self._token_ends])
        dropped = inside & np.isin(numbers, numbers[cuts])
        iob[dropped], types[dropped] = IOB_MISSING, 0

    def _mark_entities(self, firsts: np.ndarray, stops: np.ndarray, label_ids: np.ndarray) -> None:
        iob, types, _ = self._annotation.T
        iob[iob == IOB_MISSING] = IOB_OUTSIDE
        sizes = stops - firsts
        covered = np.repeat(stops - np.cumsum(sizes), sizes) + np.arange(sizes.sum())
        iob[covered], types[covered] = IOB_INSIDE, np.repeat(label_ids, sizes)
        iob[firsts] = IOB_BEGIN

    def _set_spans(
        self,
        docs: Sequence[Doc],
        firsts: np.ndarray,
        stops: np.ndarray,
        label_ids: np.ndarray,
        key: str,
    ) -> None:
        owners = self._first_tokens.searchsorted(firsts, side="right") - 1
        before = self._first_tokens[owners]
        groups: list[list[Span]] = [[] for _ in docs]
        rows = (owners, firsts - before, stops - before, label_ids)
        for owner, first, stop, label in zip(*(row.tolist() for row in rows), strict=True):
            groups[owner].append(Span(docs[owner], first, stop, label))
        for doc, group in zip(docs, groups, strict=True):
            doc.spans[key] = group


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
