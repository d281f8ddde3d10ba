"""A sentence on each line, as pieces of the form text/label."""

import re
from collections import Counter
from collections.abc import Iterator

from ..reader_state import Fault, Reading, filled_lines, quote
from ..sentence import Sentence, Span
from .peoples_daily import from_parts_of_speech, has_parts_of_speech, splits_names
from .tag_schemes import UNKNOWN_TAGS, Token, choose_scheme, decode_tags, join_tokens, parse_tag

_LABEL = re.compile(r"[\w.\]-]+|[?？]")
_OUTSIDE = ("o", "O")
_LABELLED_BRACKET = re.compile(r"(?<=[a-z\d]\])/(?=[a-z]\w*(\]/[a-z]\w*)*$)")


def is_slash_tagged(lines: list[str]) -> bool:
    pieces = [piece for line in lines for piece in line.split()]
    labels = [label for piece in pieces if (label := _split(piece)[1]) and not label.isdigit()]
    # Addresses and fractions have slashes too, but a corpus repeats a few labels.
    return 2 * len(labels) > len(pieces) and len(set(labels)) <= 20 + len(labels) // 4


def read_slash(text: str, reading: Reading) -> Iterator[Sentence]:
    labels = Counter(_split(piece)[1] for _, line in filled_lines(text) for piece in line.split())
    has_tags = any(len(label) > 2 and parse_tag(label) for label in labels)
    is_peoples_daily, joins = has_parts_of_speech(labels), splits_names(labels)
    scheme = choose_scheme(labels, reading)
    reading.layout = "slash-tagged text"
    if has_tags:
        reading.layout += f", {scheme}"
    elif is_peoples_daily:
        reading.layout += " with parts of speech (nr, ns and nt are the entities)"
    for number, line in filled_lines(text):
        with reading.sentence():
            tokens = [_token(piece, number) for piece in line.split()]
            if has_tags:
                yield decode_tags(tokens, scheme, reading)
            elif is_peoples_daily:
                yield from_parts_of_speech(tokens, reading, joins_plain=joins)
            else:
                yield join_tokens(tokens, _labelled_pieces(tokens), reading, words=False)


def _split(piece: str) -> tuple[str, str]:
    # 大学/n]/nt is the later spelling of 大学/n]nt.
    if "]/" in piece and "/" in piece.partition("]/")[0][1:]:
        piece = _LABELLED_BRACKET.sub("", piece)
    word, _, label = piece.rpartition("/")
    return (word, label) if word and _LABEL.fullmatch(label) else (piece, "")


def _token(piece: str, line: int) -> Token:
    word, label = _split(piece)
    if not label:
        raise Fault(f"{quote(piece)} has no /label (plain text takes /o)", line)
    return Token(word, label, line)


def _labelled_pieces(tokens: list[Token]) -> list[Span]:
    plain = _OUTSIDE + UNKNOWN_TAGS
    return [Span(i, i + 1, token.tag) for i, token in enumerate(tokens) if token.tag not in plain]
