"""What a tagger knows by number, and the numbers for a text."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat

import numpy as np

from ...chinese.alphabet import LINE_BREAK, fold, to_codes
from .lexicon import KeyTable, Lexicon, pair_keys
from .segmentation import segment


@dataclass(frozen=True, eq=False)
class Inventory:
    """Characters, bigrams and words are numbered from 1; 0 stands for any other."""

    labels: tuple[str, ...]
    characters: str
    bigrams: np.ndarray  # (bigrams,), sorted keys
    words: tuple[str, ...]
    word_width: int
    n_edges: int
    transformer: str = ""  # Its settings as JSON, if there is one

    def encode(self, text: str, wanted: Collection[str]) -> dict[str, np.ndarray]:
        """The `wanted` features of folded text, each of shape (characters,).

        No feature looks across a line break, so lines can be joined and encoded together.
        """
        codes = to_codes(text)
        features = {"character": self._character_ids.take(codes, mode="clip")}
        if "bigram" in wanted:
            features["bigram"] = self._bigram_ids(bigram_keys(codes)).astype(np.int32)
        if "word_tag" in wanted or "word" in wanted:
            words, lengths, features["word_tag"] = segment(text)
            ids = np.fromiter(map(self._word_ids.get, words, repeat(0)), np.int32, len(words))
            features["word"] = np.repeat(ids, lengths)
        if "word_starting" in wanted:
            features["word_starting"], features["word_ending"] = self._lexicon.match(codes)
        return features

    def new_characters(self, text: str) -> str:
        codes = to_codes(text)
        unknown = np.unique(codes[self._character_ids.take(codes, mode="clip") == 0])
        return "".join(map(chr, unknown[unknown != LINE_BREAK].tolist()))

    @cached_property
    def _character_ids(self) -> np.ndarray:
        # A tagger saved when • was not yet folded to · may know only the former.
        codes, folded = to_codes(self.characters), to_codes(fold(self.characters))
        highest = max(codes.max(initial=0), folded.max(initial=0))
        ids = np.zeros(highest + 2, np.int32)  # Higher code points clip to the last.
        ids[folded] = ids[codes] = np.arange(1, len(codes) + 1)
        return ids

    @cached_property
    def _bigram_ids(self) -> KeyTable:
        return KeyTable(self.bigrams)

    @cached_property
    def _word_ids(self) -> dict[str, int]:
        return {word: index for index, word in enumerate(self.words, start=1)}

    @cached_property
    def _lexicon(self) -> Lexicon:
        return Lexicon(self.words)


def bigram_keys(codes: np.ndarray) -> np.ndarray:
    """A key for each character with the one after it; a line break follows the last."""
    return pair_keys(codes, np.append(codes[1:], LINE_BREAK))


def frequent_bigrams(lines: Iterable[str], *, min_count: int, limit: int) -> np.ndarray:
    codes = to_codes("\n".join(lines))
    keys, counts = np.unique(bigram_keys(codes)[codes != LINE_BREAK], return_counts=True)
    chosen = np.argsort(-counts, kind="stable")[:limit]
    return np.sort(keys[chosen[counts[chosen] >= min_count]])
