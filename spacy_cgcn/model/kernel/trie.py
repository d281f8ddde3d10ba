"""Words by number, looked up by the kernel."""

from types import ModuleType

import numpy as np

from .builds import chosen_build

_MOST_SLOTS = 2**21  # As in trie.h


class Trie:
    """Words count from 1, and 0 stands for any other. Texts are code points, (characters,)."""

    def __init__(self, build: ModuleType, codes: np.ndarray, lengths: np.ndarray) -> None:
        self._find, self._match = build.find_words, build.match_words
        self._slots = np.zeros(_slots_for(codes), np.uint64)
        build.index_words(self._slots, codes, lengths)

    def find(self, codes: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """For a text cut into words of these lengths, the word that each character stands in."""
        ids = np.empty(len(codes), np.int32)
        self._find(self._slots, codes, lengths, ids)
        return ids

    def match(self, codes: np.ndarray, longest: int) -> tuple[np.ndarray, np.ndarray]:
        """The longest word of 2 to `longest` characters that starts, and that ends, at each one."""
        starting, ending = np.zeros((2, len(codes)), np.int32)
        self._match(self._slots, codes, np.array([longest], np.int32), starting, ending)
        return starting, ending


def compile_trie(codes: np.ndarray, lengths: np.ndarray) -> Trie | None:
    """For words laid end to end. None without the kernel, or for more words than it holds."""
    build = chosen_build()
    return Trie(build, codes, lengths) if build and _slots_for(codes) <= _MOST_SLOTS else None


def _slots_for(codes: np.ndarray) -> int:
    return 1 << (len(codes) * 5 // 4).bit_length()
