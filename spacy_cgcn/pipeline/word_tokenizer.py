"""A token per word, by jieba's dictionary, for the text classifier."""

from collections.abc import Callable
from itertools import accumulate, pairwise

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import DummyTokenizer, registry
from spacy.vocab import Vocab

from ..chinese.alphabet import fold, storable
from ..model.features.segmentation import cut


class WordTokenizer(DummyTokenizer):
    def __init__(self, vocab: Vocab) -> None:
        self.vocab = vocab

    def __call__(self, text: str) -> Doc:
        text = storable(text)
        # The dictionary knows simplified script alone; the tokens keep the text's own spelling.
        bounds = accumulate(map(len, cut(fold(text))), initial=0)
        words = [text[start:end] for start, end in pairwise(bounds)]
        return Doc(self.vocab, words=words, spaces=[False] * len(words))


@registry.tokenizers("spacy_cgcn.WordTokenizer.v1")
def make_word_tokenizer() -> Callable[[Language], WordTokenizer]:
    return _create


def _create(nlp: Language) -> WordTokenizer:
    return WordTokenizer(nlp.vocab)
