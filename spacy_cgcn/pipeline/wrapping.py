"""Join hard-wrapped lines, as PDFs and e-mail have them, and leave the lines of a list apart.

A break counts as a wrap if a word or a clause plainly runs on across it, or if it lies among
lines that fill one width and read as prose.
"""

import re
from collections.abc import Iterator
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

import numpy as np

from ..chinese.alphabet import SPACE, fold, to_codes, to_text
from ..model.features.segmentation import cut

# Shorter lines are names or labels, and longer ones whole paragraphs.
_SHORTEST, _LONGEST = 10, 140
_LONGEST_NAME = 15
# A line's width as a share of the widest near it
_FULL, _RAGGED = 0.88, 0.6
_NEAR = 3  # lines
_CONTEXT = 6  # characters

# All but the first are for folded text.
_MARGIN = re.compile(r"[\s>]*")
_ITEM = re.compile(
    r"[-*+] |[·●○■□▲△◆◇★☆※①-⒛]|\(?(?:\d\d?|[一二三四五六七八九十]+)(?:\)|[.、](?!\d))"
)
_FIELD = re.compile(r"\w{2,5}:\D")
_FINISHED = re.compile(r"[。!?…][”’)]*$")
_FIRST_WORD = re.compile(r"[!-~]*")
_LAST_OF_LATIN_WORDS = re.compile(r"[A-Za-z,.] [!-~]+$")
_NEVER_FIRST, _NEVER_LAST = frozenset(",。、;:!?)》”】"), frozenset(",、(《“【")

# Start and end of the white space at a wrap, and whether it stands for a space
Wrap = tuple[int, int, bool]


class Unwrapped(NamedTuple):
    text: str
    offsets: np.ndarray  # (characters,): where each stood in the text as given


class _Line(NamedTuple):
    start: int
    margin: int
    text: str  # Without its margin, and the white space at its end


def unwrap(text: str) -> Unwrapped:
    """`text` without its wrapping breaks and their margins. Latin words keep a space between."""
    return without_wraps(text, find_wraps(text))


def without_wraps(text: str, wraps: list[Wrap]) -> Unwrapped:
    if not wraps:
        return Unwrapped(text, np.arange(len(text)))
    codes, kept = to_codes(text).copy(), np.ones(len(text), bool)
    for start, end, spaced in wraps:
        codes[start], kept[start + spaced : end] = SPACE, False
    return Unwrapped(to_text(codes[kept]), np.flatnonzero(kept))


def find_wraps(text: str) -> list[Wrap]:
    raw = text.splitlines(keepends=True)
    if len(raw) < 2:
        return []
    lines = []
    for start, whole in zip(accumulate(map(len, raw), initial=0), raw, strict=False):
        margin = _MARGIN.match(whole).end()  # type: ignore[union-attr]
        lines.append(_Line(start + margin, margin, whole[margin:].rstrip()))
    wraps = []
    for filled, group in groupby(lines, lambda line: bool(line.text)):
        block = list(group)
        for number in _wrapped_lines(block) if filled else ():
            line, after = block[number : number + 2]
            end = line.start + len(line.text)
            had_space = text[end] == " " or after.margin > line.margin
            wraps.append((end, after.start, _parts_words(line.text, after.text, had_space)))
    return wraps


def _wrapped_lines(block: list[_Line]) -> Iterator[int]:
    """The numbers of the lines that go on in the next, in a block with no blank line."""
    possible = [
        len(line.text) + _first_word(after.text) >= _SHORTEST and len(line.text) <= _LONGEST
        for line, after in pairwise(block)
    ]
    ending = [
        line.text[-1] == "。" and after.text[0] not in "”’)）" for line, after in pairwise(block)
    ]
    if not any(may and not ends for may, ends in zip(possible, ending, strict=True)):
        return
    texts = fold("\n".join(line.text for line in block)).split("\n")
    full = [
        may and _may_go_on(block, texts, number) and _fill(block, number, _NEAR, _NEAR) >= _FULL
        for number, may in enumerate(possible)
    ]
    for is_full, group in groupby(range(len(full)), full.__getitem__):
        run = list(group)
        is_prose = is_full and _is_prose(texts[run[0] : run[-1] + 2])
        for number in run:
            text, after = texts[number : number + 2]
            if not possible[number] or (_FINISHED.search(text) and after[0] not in _NEVER_FIRST):
                continue
            if is_prose or (
                _may_go_on(block, texts, number)
                and _fill(block, number, 0, 1) >= _RAGGED
                and _runs_on(text, after)
            ):
                yield number


def _may_go_on(block: list[_Line], texts: list[str], number: int) -> bool:
    """False for a table's row, and before a list's item or an indented paragraph."""
    line, after = block[number : number + 2]
    if "\t" in line.text or "\t" in after.text:
        return False
    text, following = texts[number : number + 2]
    if _ITEM.match(following) or _ITEM.match(after.text):
        return following[0] == "·" and not _ITEM.match(text) and "。" in text + following
    if _FIELD.match(text) and _FIELD.match(following):
        return False
    return after.margin <= line.margin or bool(_ITEM.match(text))


def _fill(block: list[_Line], number: int, before: int, after: int) -> float:
    """In characters or in columns, whichever is the fuller: programs wrap by either."""
    line, near = block[number], block[max(number - before, 0) : number + after + 1]
    extra = line.margin + _first_word(block[number + 1].text)  # That word may not have fitted.
    return max(
        (width(line.text) + extra) / max(width(other.text) + other.margin for other in near)
        for width in (len, _columns)
    )


def _columns(text: str) -> int:
    return 2 * len(text) - len(text.encode("ascii", "ignore"))


def _first_word(text: str) -> int:
    return _FIRST_WORD.match(text).end()  # type: ignore[union-attr]


def _is_prose(texts: list[str]) -> bool:
    """For full lines and the one after them. Headlines and names have no full stop."""
    *full, last = texts
    punctuated = any(mark in text for text in full for mark in ",、。")
    has_stop = any("。" in text for text in texts)
    if has_stop and (punctuated or max(map(len, full)) > _LONGEST_NAME):
        return True
    if punctuated and len(set(map(len, full))) == 1 and len(last) < _RAGGED * len(full[0]):
        return True
    return 3 * sum(_runs_on(*pair) for pair in pairwise(texts)) >= len(full)


def _runs_on(text: str, after: str) -> bool:
    if text[-1] in _NEVER_LAST or after[0] in _NEVER_FIRST:
        return True
    if text[-1].isascii() or after[0].isascii():
        return False
    tail = text[-_CONTEXT:]
    words = cut(tail + after[:_CONTEXT], guess=False)
    return len(tail) not in accumulate(map(len, words))


def _parts_words(text: str, after: str, had_space: bool) -> bool:
    last, first = text[-1], after[0]
    if not (last.isascii() and first.isascii() and first.isalnum()) or last == "-":
        return False
    return (
        had_space
        or (last.islower() and first.isupper())
        or (not last.isdigit() and bool(_LAST_OF_LATIN_WORDS.search(text)))
    )
