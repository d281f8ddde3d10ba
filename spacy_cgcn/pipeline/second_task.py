"""Read the text of the segmentation task: lines of words with white space between them."""

import re
import textwrap
import warnings
from pathlib import Path

from ..chinese.alphabet import fold
from ..chinese.sentences import sentences
from ..errors import InputError
from ..io.decoding import read_text
from ..training.segmented import SegmentedText
from .windows import WINDOW

_TAGGED = re.compile(r"[/_][A-Za-z]+$|^[A-Za-z](-\w+)?$")
_LONGEST_MEAN_WORD = 4  # Chinese words average under two characters.


def read_segmented(source: str | Path | None) -> SegmentedText | None:
    if not source:
        warnings.warn(
            "cgcn_ner was given no `segmentation` file, so it learns entities alone, with no "
            "adversary. Give one in [initialize.components.cgcn_ner], or set segmentation_ratio "
            "to 0.",
            stacklevel=3,
        )
        return None
    folded = fold(read_text(Path(source)))
    words = folded.split()
    if 3 * sum(1 for word in words if _TAGGED.search(word)) > len(words):
        remedy = "remove the tags, and give a sentence of spaced words on each line"
        raise InputError(f"the words carry tags, as in 比赛/n or 比 B; {remedy}", source)
    if not words or sum(map(len, words)) > _LONGEST_MEAN_WORD * len(words):
        raise InputError("holds no segmented text; put a space between the words", source)
    spaced = (" ".join(folded[start:end].split()) for start, end in sentences(folded))
    return SegmentedText([part for sentence in spaced for part in _within_window(sentence)])


def _within_window(sentence: str) -> list[str]:
    if len(sentence) - sentence.count(" ") <= WINDOW:
        return [sentence]
    return textwrap.wrap(sentence, WINDOW, break_on_hyphens=False)
