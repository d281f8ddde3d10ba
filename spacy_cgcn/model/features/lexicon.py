"""Find the dictionary words in a text, at every position at once, where there is no kernel."""

from collections.abc import Sequence

import numpy as np

MAX_WORD_LENGTH = 8
_CODE_BITS = 21


class KeyTable:
    """Positions of integer keys in a sorted array, counted from 1; 0 means absent."""

    def __init__(self, sorted_keys: np.ndarray) -> None:
        self._keys = np.append(sorted_keys.astype(np.int64), np.iinfo(np.int64).max)

    def __call__(self, keys: np.ndarray) -> np.ndarray:
        positions = self._keys.searchsorted(keys)
        return (positions + 1) * (self._keys[positions] == keys)


def pair_keys(first: np.ndarray, second_codes: np.ndarray) -> np.ndarray:
    """One integer for a number followed by a code point."""
    return first.astype(np.int64) << _CODE_BITS | second_codes


def split_keys(keys: np.ndarray) -> np.ndarray:
    """The pairs of code points behind `pair_keys`, laid end to end."""
    return np.stack(np.divmod(keys, 1 << _CODE_BITS), axis=1).astype(np.uint32).ravel()


class Lexicon:
    """A trie, kept as one sorted array per depth. Word ids count from 1."""

    def __init__(self, words: Sequence[str]) -> None:
        lengths = np.fromiter(map(len, words), np.int64, len(words))
        rows = np.flatnonzero(lengths <= MAX_WORD_LENGTH)
        codes = np.array(words, dtype=f"<U{MAX_WORD_LENGTH}").view("<u4")
        codes = codes.reshape(len(words), MAX_WORD_LENGTH)
        nodes = codes[rows, 0]
        self._levels: list[tuple[KeyTable, np.ndarray]] = []
        for length in range(2, MAX_WORD_LENGTH + 1):
            longer = lengths[rows] >= length
            rows, nodes = rows[longer], nodes[longer]
            keys, nodes = np.unique(pair_keys(nodes, codes[rows, length - 1]), return_inverse=True)
            nodes += 1
            word_at_node = np.zeros(len(keys) + 1, np.int32)
            complete = lengths[rows] == length
            word_at_node[nodes[complete]] = rows[complete] + 1
            self._levels.append((KeyTable(keys), word_at_node))

    def match(self, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The longest word of two or more characters that starts, and that ends, at each one."""
        starting, ending = np.zeros((2, len(codes)), np.int32)
        padded = np.append(codes, np.zeros(MAX_WORD_LENGTH, codes.dtype))
        starts, nodes = np.arange(len(codes)), codes
        for offset, (children, word_at_node) in enumerate(self._levels, start=1):
            nodes = children(pair_keys(nodes, padded[starts + offset]))
            alive = nodes.nonzero()
            starts, nodes = starts[alive], nodes[alive]
            if not len(starts):
                break
            word_ids = word_at_node[nodes]
            found = word_ids.nonzero()
            starting[starts[found]] = ending[starts[found] + offset] = word_ids[found]
        return starting, ending
