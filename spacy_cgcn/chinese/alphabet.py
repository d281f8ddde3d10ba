"""Fold text for lookup, one character to one character, so that offsets never move."""

import re
import unicodedata
from functools import cache

import numpy as np
from opencc import OpenCC

LINE_BREAK = ord("\n")
SPACE = ord(" ")

_PLANE_SIZE = 0x10000
_LINE_BREAKS = "\n\r\v\f\x85\u2028\u2029"
_CORNER_QUOTES = dict(zip("「」『』｢｣", "“”‘’“”", strict=True))
_MIDDLE_DOTS = "\u1427\u16eb\u2022\u2027\u2219\u22c5\u2981\u2e31\u30fb\u318d\ua78f\uff65"
_SURROGATE = re.compile("[\ud800-\udfff]")
_HAN_BLOCKS = (range(0x3400, 0xA000), range(0xF900, 0xFB00))


def to_codes(text: str) -> np.ndarray:
    """The code points of `text`, shape (characters,)."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype="<u4")


def to_text(codes: np.ndarray) -> str:
    return codes.astype("<u4", copy=False).tobytes().decode("utf-32-le", "surrogatepass")


def storable(text: str) -> str:
    """`text` with U+FFFD for each half of an emoji, which spaCy and UTF-8 cannot hold."""
    return _SURROGATE.sub("\ufffd", text)


def fold(text: str) -> str:
    """Half-width, simplified script, one kind of space, line break and middle dot; same length."""
    codes = to_codes(text)
    return to_text(np.where(codes < _PLANE_SIZE, _fold_table().take(codes, mode="clip"), codes))


@cache
def _fold_table() -> np.ndarray:
    table = np.arange(_PLANE_SIZE, dtype="<u4")
    for code in (*range(0x3400), *range(0xF900, _PLANE_SIZE)):
        table[code] = ord(_fold_form(chr(code)))
    table[0xD800:0xE000] = 0xFFFD
    table[to_codes(_MIDDLE_DOTS)] = ord("·")
    han = [code for block in _HAN_BLOCKS for code in block]
    # A character a line keeps OpenCC's phrase rules out: the answer must not depend on context.
    lines = OpenCC("t2s").convert("\n".join(map(chr, table[han].tolist()))).split("\n")
    table[han] = [ord(line) for line in lines]
    for _ in range(3):  # A few simplified forms are simplified again.
        table = np.where(table < _PLANE_SIZE, table.take(table, mode="clip"), table)
    return table


def _fold_form(character: str) -> str:
    if character in _LINE_BREAKS:
        return "\n"
    if character.isspace() or unicodedata.category(character) in ("Cc", "Cf"):
        return " "
    # Plain NFKC would lengthen some characters, such as … and ㈱.
    normal = _CORNER_QUOTES.get(character) or unicodedata.normalize("NFKC", character)
    return normal if len(normal) == 1 else character
