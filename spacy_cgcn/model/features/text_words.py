"""Words as the text classifier sees them: a row among the vectors, and a few hashed keys."""

import zlib
from collections.abc import Iterable, Sequence

import numpy as np

from ...chinese.alphabet import fold
from .segmentation import cut

_N_KEYS = 4
_MAX_REMEMBERED = 300_000


def words_of(text: str) -> list[str]:
    """The spellings under which vectors are trained and looked up."""
    return [word.lower() for word in cut(fold(text)) if not word.isspace()]


class WordEncoder:
    def __init__(self, words: Sequence[str], *, buckets: int) -> None:
        self.words, self._buckets = words, buckets
        self._rows = {word: row for row, word in enumerate(words, 1)}
        self._known: dict[str, bytes] = {}

    def encode(self, texts: Iterable[Iterable[str]]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Rows (words,), keys (words, keys) and lengths (texts,) of the texts laid end to end."""
        if len(self._known) > _MAX_REMEMBERED:
            self._known.clear()
        known = self._known
        packed = [b"".join([known.get(w) or self._pack(w) for w in words]) for words in texts]
        ids = np.frombuffer(b"".join(packed), np.int32).reshape(-1, 1 + _N_KEYS).astype(np.int64)
        lengths = np.array([len(text) // (4 * (1 + _N_KEYS)) for text in packed], np.int64)
        return ids[:, 0], ids[:, 1:], lengths

    def _pack(self, token: str) -> bytes:
        word = fold(token).strip().lower()
        # An unknown Chinese word, mostly a name, is read by its characters.
        pieces = [word] if word in self._rows or (word and word.isascii()) else list(word)
        ids = [(self._rows.get(piece, 0), *self._keys(piece)) for piece in pieces]
        self._known[token] = np.array(ids, np.int32).tobytes()
        return self._known[token]

    def _keys(self, word: str) -> list[int]:
        """The word itself, and its first, second and last character."""
        parts = (f"{word} ", word[0], word[1:2], word[2:][-1:])
        return [
            zlib.crc32(part.encode()) % self._buckets + 1 if part and self._buckets else 0
            for part in parts
        ]
