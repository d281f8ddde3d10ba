"""Sentences and their tags apart: in two files, or in two tab-separated fields of a line."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from ...io.decoding import read_text
from ...io.files import siblings
from ..reader_state import Fault, Reading, filled_lines, sample_lines
from ..sentence import Sentence
from .tag_schemes import Token, choose_scheme, decode_tags, mostly_tags, parse_tag

_TEXT_WORDS = ("sentences", "sentence", "words", "texts", "text", "source", "src", "in")
_TAG_WORDS = ("tags", "tag", "labels", "label", "target", "tgt", "out")
_HEADER = re.compile(r"(text\w*|sentence|words|tokens)\t(labels?|tags?)", re.IGNORECASE)


def is_tags_only(lines: list[str]) -> bool:
    """Whether nothing but tags is there."""
    pieces = [piece for line in lines for piece in _pieces(line)]
    tags = [piece for piece in pieces if parse_tag(piece)]
    return len(tags) > 0.9 * len(pieces) and any(len(tag) > 2 or tag == "O" for tag in tags)


def has_both_fields(lines: list[str]) -> bool:
    fields = [_pieces(line.partition("\t")[2]) for line in lines if line.count("\t") == 1]
    return 2 * sum(len(tags) > 1 and mostly_tags(tags) for tags in fields) >= len(lines)


def find_tags_file(path: Path) -> Path | None:
    """The file beside sentences.txt that is named like tags.txt, and that holds tags."""
    found = _partners(path, _TEXT_WORDS, _TAG_WORDS)
    return next((file for file in found if is_tags_only(sample_lines(read_text(file)))), None)


def find_sentences_file(path: Path) -> Path | None:
    return next(_partners(path, _TAG_WORDS, _TEXT_WORDS), None)


def _partners(path: Path, own: tuple[str, ...], other: tuple[str, ...]) -> Iterator[Path]:
    parts = re.split(r"([^a-z]+)", path.name.lower())
    names = [
        "".join([*parts[:i], word, *parts[i + 1 :]])
        for i, part in enumerate(parts)
        if part in own
        for word in other
    ]
    beside = {file.name.lower(): file for file in siblings(path)} if names else {}
    return (beside[name] for name in names if name in beside)


def read_two_files(sentences: Path, reading: Reading) -> Iterator[Sentence]:
    """`reading.path` is the file of tags, so that faults name its lines."""
    texts = [line for _, line in filled_lines(read_text(sentences))]
    tags = list(filled_lines(read_text(reading.path)))
    if len(texts) != len(tags):
        counts = f"{len(tags):,} lines of tags for {len(texts):,} sentences in {sentences}"
        raise reading.error(f"{counts}; give each sentence one line in both files")
    rows = [(number, text, line) for text, (number, line) in zip(texts, tags, strict=True)]
    return _read_pairs(rows, f"tags for the sentences in {sentences.name}", reading)


def read_two_fields(text: str, reading: Reading) -> Iterator[Sentence]:
    rows = [
        (number, *line.rstrip().rpartition("\t")[::2])
        for number, line in filled_lines(text)
        if not _HEADER.fullmatch(line.strip())
    ]
    return _read_pairs(rows, "a sentence and its tags on each line", reading)


def _read_pairs(rows: list[tuple], form: str, reading: Reading) -> Iterator[Sentence]:
    scheme = choose_scheme(Counter(tag for *_, tags in rows for tag in _pieces(tags)), reading)
    reading.layout = f"{form}, {scheme}"
    for number, text, tags in rows:
        with reading.sentence():
            yield decode_tags(_pair(text, _pieces(tags), number), scheme, reading)


def _pair(text: str, tags: list[str], line: int) -> list[Token]:
    """The text may have separators between its tokens, or be plain characters."""
    spaced = [word for word in re.split("[ \x02]", text) if word]
    for words in (_pieces(text), spaced, text.split("\x02"), list(text)):
        if len(words) == len(tags) and all(words):
            return [Token(word, tag, line) for word, tag in zip(words, tags, strict=True)]
    count = len(spaced) if len(spaced) > 1 else len(text)
    raise Fault(f"{len(tags)} tags for a sentence of {count} tokens", line)


def _pieces(line: str) -> list[str]:
    return line.replace("\x02", " ").split()  # PaddleNLP's corpora separate with U+0002.
