"""The screen's word vectors: Word2vec for the topic, and log-odds columns for sport."""

import math
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from ...model.features.text_words import words_of
from ...model.features.vectors import Vectors
from .examples import LABELLED, Item

_WIDTH = 20
_LENGTH = 0.9
_MOST_WORDS = 50_000
_PSEUDO_COUNT = 2


def build_vectors(items: Sequence[Item], *, seed: int) -> Vectors:
    # Sports news is the scarce kind, so all of it is read; of other news, the opening is enough.
    texts = [
        words_of(f"{item.title} {item.text[: 3000 if item.label == 'sports' else 250]}")
        for item in items
    ]
    vectors = _word2vec(texts, seed)
    # Log-odds are not counted on the texts that the network trains on, or it would trust them
    # too much. The user's own examples have no source, and get no such columns.
    counted = [
        (words, item.label == "sports")
        for words, item in zip(texts, items, strict=True)
        if item.source not in ("topics", "crud", LABELLED, "")
    ]
    return _with_log_odds(vectors, counted) if counted else vectors


def _word2vec(texts: list[list[str]], seed: int) -> Vectors:
    from gensim.models import Word2Vec

    is_small = sum(map(len, texts)) < 500_000
    # A wide window groups words by topic. One worker, since several make the result vary.
    model = Word2Vec(
        texts,
        vector_size=_WIDTH,
        sg=1,
        window=8,
        negative=3,
        sample=1e-4,
        alpha=0.05,
        min_count=1 if is_small else 4,
        epochs=10 if is_small else 2,
        workers=1,
        seed=seed,
    )
    found = Vectors(model.wv.index_to_key[:_MOST_WORDS], model.wv.vectors[:_MOST_WORDS])
    return Vectors(found.keys, found.standardized().table * (_LENGTH / _WIDTH**0.5))


def _with_log_odds(vectors: Vectors, texts: list[tuple[list[str], bool]]) -> Vectors:
    """Add four columns: the word's and its characters' evidence for sport, and against it."""
    words: list[Counter[str]] = [Counter(), Counter()]
    characters: list[Counter[str]] = [Counter(), Counter()]
    for text, is_sports in texts:
        words[is_sports].update(set(text))
        characters[is_sports].update(set("".join(text)))
    # An athlete's name is too rare for Word2vec, but two sports articles give it log-odds.
    rare = {word for word, count in words[True].items() if count > 1}
    keys = [*vectors.keys, *sorted({*rare, *characters[0], *characters[1]} - set(vectors.keys))]
    of_word, of_character = _log_ratio(*words), _log_ratio(*characters)
    columns = [_signed([of_word(key)]) + _signed(list(map(of_character, key[:4]))) for key in keys]
    table = np.pad(vectors.table, ((0, len(keys) - len(vectors.keys)), (0, 0)))
    return Vectors(keys, np.hstack([table, columns], dtype=np.float32))


def _log_ratio(other: Counter[str], sports: Counter[str]) -> Callable[[str], float]:
    scale = other.total() / sports.total()
    return lambda key: math.log(
        (sports[key] * scale + _PSEUDO_COUNT) / (other[key] + _PSEUDO_COUNT)
    )


def _signed(ratios: list[float]) -> list[float]:
    return [sum(max(ratio, 0) for ratio in ratios), sum(min(ratio, 0) for ratio in ratios)]
