"""Words and parts of speech, from jieba's dictionary."""

from functools import cache
from itertools import repeat
from operator import itemgetter

import numpy as np
from rjieba import Jieba

# Saved pipelines index their table by this order: only append, and only into the spare rows.
_PARTS_OF_SPEECH = (
    "x a ad ag an b c d df dg e eng f g h i j k l m mg mq n ng nr nrfg nrt ns nt nz o p q r rg rr "
    "rz s t tg u ud ug uj ul uv uz v vd vg vi vn vq y z zg"
)
_PART_IDS = {part: index for index, part in enumerate(_PARTS_OF_SPEECH.split())}
N_WORD_TAGS = 64 * 4


@cache
def _jieba() -> Jieba:
    # An instance of our own: words that users add to rjieba's must not change our answers.
    return Jieba()


def cut(text: str, *, guess: bool = True) -> list[str]:
    """Without `guess`, only the dictionary's words are longer than a character."""
    return _jieba().cut(text, guess)


def segment(text: str) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The words, their lengths (words,), and a tag per character (characters,).

    A tag joins the word's part of speech with whether the character starts or ends the word.
    """
    pairs = _jieba().tag(text)
    words = list(map(itemgetter(0), pairs))
    lengths = np.fromiter(map(len, words), np.int32, len(words))
    parts = map(_PART_IDS.get, map(itemgetter(1), pairs), repeat(0))
    tags = np.repeat(np.fromiter(parts, np.int32, len(words)) * 4, lengths)
    ends = np.cumsum(lengths)
    tags[ends - lengths] += 1
    tags[ends - 1] += 2
    return words, lengths, tags
