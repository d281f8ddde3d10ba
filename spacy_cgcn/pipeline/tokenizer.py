"""A token per character, white space included, so that token index equals offset."""

import copyreg
import re
from bisect import bisect_left
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import DummyTokenizer, registry
from spacy.vocab import Vocab

from ..chinese.alphabet import storable

# As spaCy cuts white space: one space after a word belongs to no token, and the rest is one.
_JSON_TOKEN = re.compile(r"(\S) ?|(\s+)")


class CharDoc(Doc):
    """A `Doc` with a token per character."""

    source = ""  # Its text, which `Doc.text` would build from a `Token` for every character

    def to_json(self, underscore: list[str] | None = None) -> dict[str, Any]:
        """`Doc.from_json` refuses white space that is not cut spaCy's way, so it is written so."""
        data = super().to_json(underscore)
        text, tokens = data["text"], data["tokens"]
        # Heads and merged tokens refer to the tokens as they are.
        if len(tokens) != len(text) or self.has_annotation("DEP"):
            return data
        spans = [match.span(match.lastindex or 0) for match in _JSON_TOKEN.finditer(text)]
        data["tokens"] = [
            tokens[start] | {"id": number, "end": end} for number, (start, end) in enumerate(spans)
        ]
        if data.get("sents"):
            starts = [start for start, _ in spans]
            firsts = {bisect_left(starts, sentence["start"]) for sentence in data["sents"]}
            data["sents"] = [
                {"start": starts[first], "end": spans[stop - 1][1]}
                for first, stop in pairwise(sorted(firsts | {len(spans)}))
            ]
        return data

    def __reduce__(self) -> Any:
        return copyreg.dispatch_table[Doc](self)


class _Orths(dict[str, int]):
    """Each character's number in the vocabulary, from which a `Doc` is built twice as fast."""

    def __init__(self, vocab: Vocab) -> None:
        self._vocab = vocab

    def __missing__(self, character: str) -> int:
        orth = self._vocab.strings.add(character)
        # A memory zone takes its strings with it.
        if not self._vocab.in_memory_zone:  # type: ignore[attr-defined]
            self[character] = orth
        return orth


class CharTokenizer(DummyTokenizer):
    def __init__(self, vocab: Vocab) -> None:
        self.vocab, self._orths = vocab, _Orths(vocab)

    def __call__(self, text: str) -> Doc:
        text = storable(text)
        orths: list[Any] = list(map(self._orths.__getitem__, text))
        doc = CharDoc(self.vocab, words=orths, spaces=[False] * len(text))
        doc.source = text
        return doc


@registry.tokenizers("spacy_cgcn.CharTokenizer.v1")
def make_char_tokenizer(max_length: int = 5_000_000) -> Callable[[Language], CharTokenizer]:
    """`max_length` replaces spaCy's limit on a text, which is sized for its parser's memory."""
    return partial(_create, max_length=max_length)


def _create(nlp: Language, max_length: int) -> CharTokenizer:
    nlp.max_length = max_length
    return CharTokenizer(nlp.vocab)
