"""`doc.sents`, where nothing else in the pipeline gives them."""

import re
import weakref
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.attrs import ENT_IOB, SENT_START
from spacy.language import Language
from spacy.tokens import Doc, Span

from .docs import IOB_INSIDE, DocBatch

# For folded text. A ! or ? ends nothing in an address, or where the sentence plainly goes on.
_END = re.compile(r"(?:。[。!?”’)]*+|(?<![!?])[!?]++[”’)]*+(?![A-Za-z0-9》,、])|\n)[ \n]*")
_SETS_SENTENCES = {"token.is_sent_start", "doc.sents"}


class SentenceSetter:
    """A parser or a senter must keep the boundaries that it finds on the tokens.

    So they are written only if none follows in `nlp`. A component that was sourced into another
    pipeline cannot see what follows it there, and leaves a hook that cuts when it is asked.
    """

    def __init__(self, nlp: Language | None = None) -> None:
        self._nlp = weakref.ref(nlp) if nlp else lambda: None

    def __reduce__(self) -> Any:
        return SentenceSetter, (self._nlp(),)

    def __call__(self, pipe: object, docs: list[Doc], batch: DocBatch) -> None:
        """Changes `batch`, which is then to be written to `docs`."""
        nlp, uncut = self._nlp(), ~batch.has_sentences()
        later = _components_after(pipe, nlp) if nlp else None
        at_home = np.array(
            [nlp and later is not None and doc.vocab is nlp.vocab for doc in docs], bool
        )
        for number in np.flatnonzero(uncut & ~at_home).tolist():
            docs[number].user_hooks.setdefault("sents", _sentences_when_asked)
        if nlp and not any(_SETS_SENTENCES & {*nlp.get_pipe_meta(n).assigns} for n in later or ()):
            batch.set_sentences(_first_tokens(batch), uncut & at_home)


def _components_after(pipe: object, nlp: Language) -> list[str] | None:
    names = [name for name, _ in nlp.pipeline]
    places = [place for place, (_, other) in enumerate(nlp.pipeline) if other is pipe]
    return names[places[0] + 1 :] if places else None


def _first_tokens(batch: DocBatch) -> np.ndarray:
    """White space stays with the sentence before it."""
    ends = np.array([match.end() for match in _END.finditer(batch.folded)], np.int64)
    return batch.tokens_from(ends[ends < len(batch.folded)])


def _sentences_when_asked(doc: Doc) -> Iterator[Span]:
    if not len(doc):
        return
    given, iob = doc.to_array([SENT_START, ENT_IOB]).T
    if given[1:].any():
        firsts = np.flatnonzero(given == 1)
    else:
        firsts = _first_tokens(DocBatch([doc]))
        firsts = firsts[iob[firsts] != IOB_INSIDE]
    for first, stop in pairwise(sorted({0, *firsts.tolist(), len(doc)})):
        yield doc[first:stop]
