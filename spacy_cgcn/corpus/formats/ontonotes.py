"""OntoNotes as CoNLL-2012 columns and as the LDC's .name files."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from ..reader_state import Fault, Reading, filled_lines, lines_of, quote
from ..sentence import Sentence, Span
from .offsets import without_overlaps
from .tag_schemes import Token, join_tokens

_WORD_COLUMN, _ENTITY_COLUMN = 3, 10
_BRACKETS = re.compile(r"((?:\([\w.-]+)*)\*?(\)*)")
_ESCAPES = {
    **{"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"},
    **{"-LAB-": "<", "-RAB-": ">", "-AMP-": "&", "&lt;": "<", "&gt;": ">", "&amp;": "&"},
}
_ESCAPE = re.compile("|".join(_ESCAPES))
_ENAMEX = re.compile(r"(</?ENAMEX\b[^<>]*>)", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""\b(TYPE|S_OFF|E_OFF)\s*=\s*["']?([\w.-]+)""", re.IGNORECASE)
_DOCUMENT_TAG = re.compile(r"</?DOC\b[^<>]*>", re.IGNORECASE)
_TRACE = re.compile(r"\*(pro|PRO|T|OP|RNR)\*(-\d+)?")


def entity_files(files: list[Path], folder: Path) -> list[Path]:
    """Leave out a release's other languages, its other layers, and second copies of its text."""
    for ending in ("gold_conll", "auto_conll", ".name"):
        if found := [file for file in files if file.name.endswith(ending)]:
            if chinese := [file for file in found if "chinese" in file.relative_to(folder).parts]:
                return chinese
            stems = {file.with_suffix("") for file in found}
            return [f for f in files if f.name.endswith(ending) or f.with_suffix("") not in stems]
    return files


def is_conll_2012(lines: list[str]) -> bool:
    rows = [line.split() for line in lines if not line.startswith("#")]
    fitting = sum(len(row) > _ENTITY_COLUMN and row[2].isdigit() for row in rows)
    return 2 * fitting > len(rows) and any("*" in "".join(row[5:]) for row in rows)


def is_name_file(lines: list[str]) -> bool:
    return any(_ENAMEX.search(line) or line.startswith("<DOC DOCNO") for line in lines)


def read_conll_2012(text: str, reading: Reading) -> Iterator[Sentence]:
    reading.layout = "CoNLL-2012"
    numbered = enumerate(lines_of(text), 1)
    for is_break, lines in groupby(numbered, lambda item: item[1].strip()[:1] in ("", "#")):
        if not is_break:
            with reading.sentence():
                tokens = [_conll_token(line, number, reading) for number, line in lines]
                yield join_tokens(tokens, _bracketed(tokens, reading), reading)


def _conll_token(line: str, number: int, reading: Reading) -> Token:
    cells = line.split()
    if len(cells) <= _ENTITY_COLUMN:
        raise Fault(f"{len(cells)} columns, but entities are in column 11", number)
    if cells[_WORD_COLUMN] == "[WORD]":
        raise reading.error("a skeleton with no words; make the *_conll file from it", number)
    return Token(_unescape(cells[_WORD_COLUMN]), cells[_ENTITY_COLUMN], number)


def _bracketed(tokens: list[Token], reading: Reading) -> tuple[Span, ...]:
    spans, opened = [], []
    for i, (_, tag, line) in enumerate(tokens):
        if not (match := _BRACKETS.fullmatch(tag.strip("-"))):
            raise Fault(f"{quote(tag)} is not a tag such as (ORG*, * or *)", line)
        opened += [(i, label) for label in match[1].split("(")[1:]]
        if len(match[2]) > len(opened):
            raise Fault(f"{quote(tag)} closes an entity that is not open", line)
        for start, label in (opened.pop() for _ in match[2]):
            spans.append(Span(start, i + 1, label))
    if opened:
        start, label = opened[0]
        raise Fault(f"({label} is never closed", tokens[start].line)
    return without_overlaps(spans, [token.text for token in tokens], tokens[0].line, reading)


def read_name_file(text: str, reading: Reading) -> Iterator[Sentence]:
    reading.layout = "OntoNotes .name"
    for number, line in filled_lines(text):
        if line := _DOCUMENT_TAG.sub("", line).strip():
            with reading.sentence():
                yield _name_sentence(line, number, reading)


def _name_sentence(line: str, number: int, reading: Reading) -> Sentence:
    tokens: list[Token] = []
    opened: list[tuple[int, str]] = []
    found: list[tuple[int, int, str]] = []
    for i, part in enumerate(_ENAMEX.split(line)):
        if i % 2 == 0:
            if "ENAMEX" in part:
                raise Fault(f"a broken ENAMEX tag in {quote(part)}", number)
            words = [word for word in part.split() if not _TRACE.fullmatch(word)]
            tokens += [Token(_unescape(word), "O", number) for word in words]
        elif not part.startswith("</"):
            opened.append((len(tokens), part))
        elif opened and opened[-1][0] < len(tokens):
            first, tag = opened.pop()
            found.append((first, len(tokens), tag))
        else:
            raise Fault("</ENAMEX> closes no entity", number)
    if opened:
        raise Fault(f"{quote(opened[0][1])} is never closed", number)
    joined = join_tokens(tokens, [Span(*entity) for entity in found], reading)
    spans = [_narrow(span, number, reading) for span in joined.spans]
    return Sentence(joined.text, without_overlaps(spans, joined.text, number, reading))


def _narrow(span: Span, line: int, reading: Reading) -> Span:
    """`span.label` is the whole tag. S_OFF and E_OFF cut characters off the first and last word."""
    attributes = {name.upper(): value for name, value in _ATTRIBUTE.findall(span.label)}
    cuts = [attributes.get(name, "0") for name in ("S_OFF", "E_OFF")]
    if "TYPE" not in attributes or not all(cut.isdecimal() and len(cut) < 5 for cut in cuts):
        raise Fault(f"{quote(span.label)} needs a TYPE, and numbers as offsets", line)
    start, end = span.start + int(cuts[0]), span.end - int(cuts[1])
    if start >= end:
        reading.repair("S_OFF and E_OFF leave no text", line, done="impossible offsets ignored")
        start, end = span.start, span.end
    return Span(start, end, attributes["TYPE"])


def _unescape(word: str) -> str:
    return _ESCAPE.sub(lambda match: _ESCAPES[match[0]], word)
