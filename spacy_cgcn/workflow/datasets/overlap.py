"""Finding held-out sentences inside other text, so that reprints stay out of training."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from ...chinese.alphabet import fold

_SENTENCE_END = re.compile(r"[。！？!?\n]")
_FULL_STOP = re.compile(r"[。\n]")
# A shorter sentence, such as 谢谢, turns up inside others by chance.
_SHORTEST_QUOTATION = 6
_NOT_A_LETTER = re.compile(r"[\W_]+")
_TABLE_BITS = 24
_LONGEST_PREFIX = 6


class HeldOut:
    """Sentences to search for, whatever their width, spacing and punctuation.

    Trying each sentence in turn on each text would take minutes. Instead the text's windows are
    hashed at once, and only those that hash like the start of a sentence are compared.
    """

    def __init__(self, sentences: Iterable[str]) -> None:
        folded = {letters for sentence in sentences if (letters := letters_of(sentence))}
        self._width = min([_LONGEST_PREFIX, *map(len, folded)])
        self._by_prefix: dict[str, list[str]] = defaultdict(list)
        self._table = np.zeros(1 << _TABLE_BITS, dtype=bool)
        for sentence in folded:
            self._by_prefix[sentence[: self._width]].append(sentence)
            self._table[self._hashes(sentence[: self._width])] = True

    def found_in(self, text: str) -> bool:
        text = letters_of(text)
        if len(text) < self._width:
            return False
        return any(
            text.startswith(sentence, start)
            for start in np.flatnonzero(self._table[self._hashes(text)]).tolist()
            for sentence in self._by_prefix.get(text[start : start + self._width], ())
        )

    def _hashes(self, text: str) -> np.ndarray:
        """A hash for each window of `_width` characters: (len(text) - _width + 1,)."""
        codes = np.frombuffer(text.encode("utf-32-le"), dtype=np.uint32)
        hashes = np.zeros(len(codes) - self._width + 1, dtype=np.uint32)
        for shift in range(self._width):
            hashes = (hashes + codes[shift : shift + len(hashes)]) * np.uint32(0x9E3779B1)
        return hashes >> (32 - _TABLE_BITS)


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


def _sentence_letters(folded: str) -> Iterator[str]:
    return filter(None, map(letters_of, _SENTENCE_END.split(folded)))


def letters_of(text: str) -> str:
    """The text with its width folded, and without spaces and punctuation."""
    # Full-width punctuation goes first: most texts are then already normal, which is quick.
    return _NOT_A_LETTER.sub("", unicodedata.normalize("NFKC", _NOT_A_LETTER.sub("", text)))
