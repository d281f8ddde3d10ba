"""Vectors for characters and words: train them, read them, and fit them to a width."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ...chinese.alphabet import fold
from ...errors import InputError

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

# gensim is imported inside functions: every `spacy.blank` imports this module.


@dataclass(frozen=True, eq=False)
class Vectors:
    keys: Sequence[str]
    table: np.ndarray  # (keys, width)

    def select(self, rows: Iterable[int]) -> "Vectors":
        chosen = list(rows)
        return Vectors([self.keys[row] for row in chosen], self.table[chosen])

    def folded(self) -> "Vectors":
        """Keyed by folded spelling. A key that is spelled so already wins over its variants."""
        rows: dict[str, int] = {}
        for row, key in enumerate(self.keys):
            spelling = fold(key)
            if key and "\n" not in spelling and (spelling == key or spelling not in rows):
                rows[spelling] = row
        return Vectors(list(rows), self.table[list(rows.values())])

    def standardized(self, width: int | None = None) -> "Vectors":
        """Centred rows of mean square 1, reduced by PCA or padded with zeros to `width`."""
        width = width or self.table.shape[1]
        if not self.keys:
            return Vectors([], np.zeros((0, width), np.float32))
        table = _unit_rows(self.table)
        table -= table.mean(axis=0)
        if table.shape[1] > width:
            table = table @ np.linalg.eigh(table.T @ table)[1][:, : -width - 1 : -1]
        table = np.pad(table, ((0, 0), (0, width - table.shape[1])))
        return Vectors(self.keys, (_unit_rows(table) * width**0.5).astype(np.float32))

    def extended(self, other: "Vectors") -> "Vectors":
        """Add the keys that only `other` has, through a linear map fitted on the common keys."""
        rows = {key: row for row, key in enumerate(self.keys)}
        common = other.select(row for row, key in enumerate(other.keys) if key in rows)
        extra = other.select(row for row, key in enumerate(other.keys) if key not in rows)
        targets = self.table[[rows[key] for key in common.keys]]
        # The ridge keeps the map tame when there are few common keys.
        gram = common.table.T @ common.table + np.eye(other.table.shape[1])
        mapped = extra.table @ np.linalg.solve(gram, common.table.T @ targets)
        return Vectors([*self.keys, *extra.keys], np.vstack([self.table, mapped], dtype=np.float32))


def _unit_rows(table: np.ndarray) -> np.ndarray:
    return table / np.linalg.norm(table, axis=1, keepdims=True).clip(min=1e-9)


def train_word2vec(
    sentences: Iterable[Sequence[str]], *, width: int, min_count: int, epochs: int, seed: int
) -> Vectors:
    """Skip-gram vectors, most frequent first. `sentences` is read once per epoch."""
    from gensim.models import Word2Vec

    # One worker, since several make the result vary. A narrow window groups words by their
    # role in the sentence, which is what a tagger needs, more than by topic.
    model = Word2Vec(
        vector_size=width, sg=1, window=2, min_count=min_count, sample=1e-4, workers=1, seed=seed
    )
    model.build_vocab(sentences)
    if len(model.wv):
        model.train(sentences, total_examples=model.corpus_count, epochs=epochs)
    return _from_gensim(model.wv)


def read_vectors(path: Path, *, limit: int | None = None) -> Vectors:
    """Read a Word2vec file: UTF-8 text with or without its header, or binary if named .bin."""
    from gensim.models import KeyedVectors
    from gensim.utils import open as open_compressed

    if not path.is_file():
        raise InputError("no such vector file; check the path", path)
    try:
        with open_compressed(str(path), "rb") as file:
            has_header = len(file.readline(1 << 16).split()) == 2
        vectors = KeyedVectors.load_word2vec_format(
            str(path),
            binary=".bin" in path.suffixes,
            no_header=not has_header,
            limit=limit,
            encoding="utf-8-sig",
        )
    except (ValueError, EOFError, TypeError) as error:
        remedy = "give a key and its numbers on each line, in UTF-8"
        raise InputError(f"not a Word2vec file ({error}); {remedy}", path) from error
    if not vectors.vectors.size or not np.isfinite(vectors.vectors).all():
        raise InputError("holds no numbers, or NaN; give finite numbers after each key", path)
    return _from_gensim(vectors)


def write_vectors(vectors: Vectors, path: Path) -> None:
    """Write Word2vec's binary format, which cannot hold keys with white space."""
    from gensim.models import KeyedVectors

    kept = vectors.select(row for row, key in enumerate(vectors.keys) if key.split() == [key])
    keyed = KeyedVectors(kept.table.shape[1])
    if kept.keys:
        keyed.add_vectors(list(kept.keys), kept.table)
    keyed.allocate_vecattrs(["count"], [np.int64])  # Equal counts keep the order, and no warning.
    keyed.save_word2vec_format(str(path), binary=True)


def _from_gensim(vectors: "KeyedVectors") -> Vectors:
    # A file that repeats a key leaves empty rows at the end.
    return Vectors(vectors.index_to_key, vectors.vectors).select(
        sorted(vectors.key_to_index.values())
    )
