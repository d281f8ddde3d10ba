"""Finding held-out sentences inside other text, so that reprints stay out of training."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from ahocorasick_rs import AhoCorasick

from ...chinese.alphabet import fold

_SENTENCE_END = re.compile(r"[。！？!?\n]")
_FULL_STOP = re.compile(r"[。\n]")
# A shorter sentence, such as 谢谢, turns up inside others by chance.
_SHORTEST_QUOTATION = 6
_NOT_A_LETTER = re.compile(r"[\W_]+")


class HeldOut:
    """Sentences to search for, whatever their width, spacing and punctuation."""

    def __init__(self, sentences: Iterable[str]) -> None:
        self._search = AhoCorasick(sorted(set(filter(None, map(letters_of, sentences)))))

    def found_in(self, text: str) -> bool:
        return bool(self._search.find_matches_as_indexes(letters_of(text)))


class ScoredText:
    """Dev and test text, to keep out of any other text that a model learns from."""

    def __init__(self, texts: Iterable[str]) -> None:
        folded = [fold(text) for text in texts]
        self._sentences = {sentence for text in folded for sentence in _sentence_letters(text)}
        # Exclamations that are each too short to tell can be long enough together.
        runs = {letters_of(run) for text in folded for run in _FULL_STOP.split(text)}
        self._telling = HeldOut(s for s in self._sentences | runs if len(s) >= _SHORTEST_QUOTATION)

    def quoted_in(self, text: str) -> bool:
        """Whatever the script. A short sentence counts only where it is a whole sentence too."""
        folded = fold(text)
        shared = not self._sentences.isdisjoint(_sentence_letters(folded))
        return shared or self._telling.found_in(folded)

    def reprinted_in(self, document: str) -> bool:
        """As `quoted_in`, but a short sentence is no reason to give up a whole document."""
        return self._telling.found_in(fold(document))


def _sentence_letters(folded: str) -> Iterator[str]:
    return filter(None, map(letters_of, _SENTENCE_END.split(folded)))


def letters_of(text: str) -> str:
    """The text with its width folded, and without spaces and punctuation."""
    # Full-width punctuation goes first: most texts are then already normal, which is quick.
    return _NOT_A_LETTER.sub("", unicodedata.normalize("NFKC", _NOT_A_LETTER.sub("", text)))
