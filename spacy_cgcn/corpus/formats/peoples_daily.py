"""Names in text tagged with parts of speech, as in the People's Daily of 1998, 2003 and 2014."""

import re
from collections.abc import Collection

from ..reader_state import Fault, Reading, quote
from ..sentence import Sentence, Span
from .tag_schemes import Token, join_tokens

_COMMON_TAG = re.compile(r"[npd]|v[dinu]?|w[djkptwy]?[yz]?|u(de\d|le|[dilz])?|cc")
# The later tag sets tell kinds of name apart: nrf, nsf, ntu and so on.
_NAME_TAG = re.compile(r"(nr)[fgj12]?|(ns)f?|(nt)(?:c[bfh]?|[hosu])?")
_SURNAME_AND_GIVEN = {("nrf", "nrg"), ("nr1", "nr2")}
_LINE_ID = re.compile(r"\d{8}-\d\d-\d{3}-\d{3}")
_PRONUNCIATION = re.compile(r"(?<=.)\{[a-z:]+\d?\}$")


def has_parts_of_speech(labels: Collection[str]) -> bool:
    return sum(bool(_COMMON_TAG.fullmatch(label)) for label in labels) > 1


def splits_names(labels: Collection[str]) -> bool:
    """Whether 林/nr 远舟/nr is one person, as in 1998. Under the later tag sets it is two."""
    tags = {tag for label in labels for tag in label.split("]")}
    return not any(len(tag) > 2 and _NAME_TAG.fullmatch(tag) for tag in tags) and "cc" not in tags


def from_parts_of_speech(tokens: list[Token], reading: Reading, *, joins_plain: bool) -> Sentence:
    """[中央/n 电视台/n]nt is one name, and so are a surname and a given name."""
    if _LINE_ID.fullmatch(tokens[0].text):
        reading.note("line numbers removed from the text", tokens[0].line)
        tokens = tokens[1:]
    words: list[Token] = []
    spans: list[Span] = []
    opened: list[int] = []
    for i, (written, tags, line) in enumerate(tokens):
        word = written.lstrip("[") or "["
        opened += [i] * (len(written) - len(word))
        if word.endswith("}") and _PRONUNCIATION.search(word):
            reading.note("pronunciations removed from the text", line)
            word = _PRONUNCIATION.sub("", word)
        tag, *group_tags = tags.split("]")
        words.append(Token(word, tag, line))
        if spans[-1:] == [Span(i - 1, i, "nr")] and _is_one_name(words[-2], words[-1], joins_plain):
            reading.note("surnames joined to given names", line)
            spans[-1] = Span(i - 1, i + 1, "nr")
        elif label := _label(tag):
            spans.append(Span(i, i + 1, label))
        for group_tag in group_tags:
            if not opened:
                raise Fault(f"{quote(word)} closes a bracket that is not open", line)
            start = opened.pop()
            if label := _label(group_tag):
                _absorb(spans, Span(start, i + 1, label), reading, line)
    if opened:
        raise Fault("a bracket is never closed", tokens[-1].line)
    return join_tokens(words, spans, reading)


def _label(tag: str) -> str | None:
    return tag[:2] if _NAME_TAG.fullmatch(tag) else None


def _is_one_name(first: Token, second: Token, joins_plain: bool) -> bool:
    if (first.tag, second.tag) in _SURNAME_AND_GIVEN:
        return True
    return joins_plain and second.tag == "nr" and len(first.text) <= 2 and len(second.text) <= 2


def _absorb(spans: list[Span], group: Span, reading: Reading, line: int) -> None:
    while spans and spans[-1].end > group.start:
        reading.note("names inside a bracketed name left out", line)
        spans.pop()
    spans.append(group)
