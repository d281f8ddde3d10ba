"""A sentence on each line, as pieces of the form text/label."""

import re
from collections import Counter
from collections.abc import Iterator

from ..reader_state import Fault, Reading, filled_lines, quote
from ..sentence import Sentence, Span
from .tag_schemes import UNKNOWN_TAGS, Token, choose_scheme, decode_tags, join_tokens, parse_tag

_LABEL = re.compile(r"[\w.\]-]+|[?？]")
_OUTSIDE = ("o", "O")
# Peking University's part-of-speech tags, as in its People's Daily corpus.
_COMMON_PARTS_OF_SPEECH = {"n", "v", "w", "u", "p", "d"}
_NAME_TAGS = ("nr", "ns", "nt")
_LINE_ID = re.compile(r"\d{8}-\d\d-\d{3}-\d{3}")


def is_slash_tagged(lines: list[str]) -> bool:
    pieces = [piece for line in lines for piece in line.split()]
    labels = [label for piece in pieces if (label := _split(piece)[1]) and not label.isdigit()]
    # Addresses and fractions have slashes too, but a corpus repeats a few labels.
    return 2 * len(labels) > len(pieces) and len(set(labels)) <= 20 + len(labels) // 4


def read_slash(text: str, reading: Reading) -> Iterator[Sentence]:
    labels = Counter(_split(piece)[1] for _, line in filled_lines(text) for piece in line.split())
    has_tags = any(len(label) > 2 and parse_tag(label) for label in labels)
    has_parts_of_speech = len(_COMMON_PARTS_OF_SPEECH & set(labels)) > 1
    scheme = choose_scheme(labels, reading)
    reading.layout = "slash-tagged text"
    if has_tags:
        reading.layout += f", {scheme}"
    elif has_parts_of_speech:
        reading.layout += " with parts of speech (nr, ns and nt are the entities)"
    for number, line in filled_lines(text):
        with reading.sentence():
            tokens = [_token(piece, number) for piece in line.split()]
            if has_tags:
                yield decode_tags(tokens, scheme, reading)
            elif has_parts_of_speech:
                yield _from_parts_of_speech(tokens, reading)
            else:
                yield join_tokens(tokens, _labelled_pieces(tokens), reading, words=False)


def _split(piece: str) -> tuple[str, str]:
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


def _from_parts_of_speech(tokens: list[Token], reading: Reading) -> Sentence:
    """[中央/n 电视台/n]nt is one name, and so are a surname and a given name."""
    if _LINE_ID.fullmatch(tokens[0].text):
        reading.note("line numbers removed from the text", tokens[0].line)
        tokens = tokens[1:]
    words: list[Token] = []
    spans: list[Span] = []
    opened = None
    for i, (word, tag, line) in enumerate(tokens):
        if len(word) > 1 and word.startswith("["):
            if opened is not None:
                raise Fault(f"{quote(word)} opens a bracket inside another", line)
            word, opened = word[1:], i
        words.append(Token(word, tag, line))
        tag, bracket, group_tag = tag.partition("]")
        if tag == "nr" and spans[-1:] == [Span(i - 1, i, "nr")] and _is_surname(words[-2], word):
            reading.note("surnames joined to given names", line)
            spans[-1] = Span(i - 1, i + 1, "nr")
        elif tag in _NAME_TAGS:
            spans.append(Span(i, i + 1, tag))
        if bracket:
            if opened is None:
                raise Fault(f"{quote(word)} closes a bracket that is not open", line)
            if group_tag in _NAME_TAGS:
                _absorb(spans, Span(opened, i + 1, group_tag), reading, line)
            opened = None
    if opened is not None:
        raise Fault("a bracket is never closed", tokens[-1].line)
    return join_tokens(words, spans, reading)


def _is_surname(first: Token, given_name: str) -> bool:
    return len(first.text) <= 2 and len(given_name) <= 2


def _absorb(spans: list[Span], group: Span, reading: Reading, line: int) -> None:
    while spans and spans[-1].end > group.start:
        reading.note("names inside a bracketed name left out", line)
        spans.pop()
    spans.append(group)
