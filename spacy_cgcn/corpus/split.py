"""Seeded splitting that keeps copies of a sentence on one side."""

import random
import re
from collections.abc import Sequence
from pathlib import Path

from ..errors import InputError
from ..io.column_names import normalize
from .sentence import Sentence

_SPLIT_WORDS = {
    "train": "train|training|训练",
    "dev": "dev|devel|development|val|valid|validation|eval|testa|验证|开发",
    "test": "test|testing|testb|测试",
}


def split_named_in(file: Path, folder: Path) -> str | None:
    """The split that the file's name gives, or else the nearest of its folders below `folder`."""
    for part in reversed(file.relative_to(folder).parts):
        name = re.sub("(?<=[a-z])(?=[A-Z])", " ", part).lower()
        for split, words in _SPLIT_WORDS.items():
            if re.search(f"(?<![a-z])({words})(set|data)?(?![a-z])", name):
                return split
    return None


def split_off(
    sentences: Sequence[Sentence], share: float, *, seed: int = 0
) -> tuple[list[Sentence], list[Sentence]]:
    """Return the rest and about `share` of the different texts, each in the original order."""
    if not 0 < share < 1:
        raise InputError(f"the share to split off is {share}; give one between 0 and 1, as in 0.1")
    keys = [normalize(sentence.text) for sentence in sentences]
    distinct = list(dict.fromkeys(keys))
    if len(distinct) < 2:
        raise InputError("too few different sentences to split; label more of them")
    count = min(max(round(share * len(distinct)), 1), len(distinct) - 1)
    chosen = set(random.Random(seed).sample(distinct, count))
    rest = [sentence for sentence, key in zip(sentences, keys, strict=True) if key not in chosen]
    part = [sentence for sentence, key in zip(sentences, keys, strict=True) if key in chosen]
    return rest, part
