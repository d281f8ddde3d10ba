"""A token per character, white space included, so that token index equals offset."""

from collections.abc import Callable
from functools import partial

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import DummyTokenizer, registry
from spacy.vocab import Vocab


class CharTokenizer(DummyTokenizer):
    def __init__(self, vocab: Vocab) -> None:
        self.vocab = vocab

    def __call__(self, text: str) -> Doc:
        return Doc(self.vocab, words=list(text), spaces=[False] * len(text))


@registry.tokenizers("spacy_cgcn.CharTokenizer.v1")
def make_char_tokenizer(max_length: int = 5_000_000) -> Callable[[Language], CharTokenizer]:
    """`max_length` replaces spaCy's limit on a text, which is sized for its parser's memory."""
    return partial(_create, max_length=max_length)


def _create(nlp: Language, max_length: int) -> CharTokenizer:
    nlp.max_length = max_length
    return CharTokenizer(nlp.vocab)
