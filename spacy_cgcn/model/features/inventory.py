"""What a tagger knows by number, and the numbers for a text."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import repeat

import numpy as np

from ...chinese.alphabet import LINE_BREAK, fold, to_codes
from ..kernel.trie import Trie, compile_trie
from .lexicon import MAX_WORD_LENGTH, KeyTable, Lexicon, pair_keys, split_keys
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
            features["bigram"] = self._bigrams_at(codes)
        if "word_tag" in wanted or "word" in wanted:
            words, lengths, features["word_tag"] = segment(text)
            features["word"] = self._words_at(codes, words, lengths)
        if "word_starting" in wanted:
            trie = self._word_trie
            features["word_starting"], features["word_ending"] = (
                trie.match(codes, MAX_WORD_LENGTH) if trie else self._lexicon.match(codes)
            )
        return features

    def new_characters(self, text: str) -> str:
        codes = to_codes(text)
        unknown = np.unique(codes[self._character_ids.take(codes, mode="clip") == 0])
        return "".join(map(chr, unknown[unknown != LINE_BREAK].tolist()))

    def _bigrams_at(self, codes: np.ndarray) -> np.ndarray:
        if self._bigram_trie:
            return self._bigram_trie.match(np.append(codes, np.uint32(LINE_BREAK)), 2)[0][:-1]
        return self._bigram_ids(bigram_keys(codes)).astype(np.int32)

    def _words_at(self, codes: np.ndarray, words: list[str], lengths: np.ndarray) -> np.ndarray:
        if self._word_trie:
            return self._word_trie.find(codes, lengths)
        ids = np.fromiter(map(self._word_ids.get, words, repeat(0)), np.int32, len(words))
        return np.repeat(ids, lengths)

    def __getstate__(self) -> dict[str, object]:
        # Without the lookup tables: another machine may lack the kernel that reads them.
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @cached_property
    def _bigram_trie(self) -> Trie | None:
        return compile_trie(split_keys(self.bigrams), np.full(len(self.bigrams), 2, np.int32))

    @cached_property
    def _word_trie(self) -> Trie | None:
        lengths = np.fromiter(map(len, self.words), np.int32, len(self.words))
        return compile_trie(to_codes("".join(self.words)), lengths)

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
