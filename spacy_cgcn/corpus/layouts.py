"""Recognising a file's layout from what it holds, and finding the corpus files in a folder."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from ..io.decoding import read_text
from .docbin import read_docbin
from .formats import ontonotes, parallel
from .formats.cells import find_columns
from .formats.columns import read_columns
from .formats.json_records import read_records
from .formats.json_values import is_json
from .formats.slash import is_slash_tagged, read_slash
from .reader_state import NotACorpus, Reading, sample_lines
from .sentence import Sentence

_PACKED = (".zip", ".gz", ".tgz", ".bz2", ".xz", ".7z", ".rar", ".tar")
_SPREADSHEETS = (".xlsx", ".xls")
_NOT_DATA = re.compile(
    r"(readme|licen[cs]e|thumbs\.db|desktop\.ini).*"
    r"|.*\.(md|rst|pdf|docx?|html|py|pyc|sh|ipynb|ya?ml|cfg|png|jpe?g|pkl|bin|npy|pt|bak)|.*~",
    re.IGNORECASE,
)


def read_file(reading: Reading) -> Iterator[Sentence]:
    """The sentences of `reading.path`; for a pair of files, that becomes the file of tags."""
    path = reading.path
    if path.suffix.lower() == ".spacy":
        return read_docbin(reading)
    if path.suffix.lower() in _PACKED:
        raise NotACorpus("an archive", "unpack it first", path)
    if path.suffix.lower() in _SPREADSHEETS:
        raise NotACorpus("a workbook", "save its character and tag columns as CSV", path)
    return read_layout(read_text(path), reading)


def read_layout(text: str, reading: Reading) -> Iterator[Sentence]:
    path, lines = reading.path, sample_lines(text)
    if not lines:
        raise NotACorpus("the file is empty", "check the path", path)
    if is_json(lines):
        return read_records(text, reading)
    if path.suffix == ".name" or ontonotes.is_name_file(lines):
        return ontonotes.read_name_file(text, reading)
    if ontonotes.is_conll_2012(lines):
        return ontonotes.read_conll_2012(text, reading)
    if parallel.is_tags_only(lines):
        if sentences := parallel.find_sentences_file(path):
            return parallel.read_two_files(sentences, reading)
        raise NotACorpus("tags with no text", "convert the sentences, with --tags for this", path)
    if parallel.has_both_fields(lines):
        return parallel.read_two_fields(text, reading)
    if columns := find_columns(lines, reading):
        return read_columns(text, columns, reading)
    if tags := parallel.find_tags_file(path):
        reading.path = tags
        return parallel.read_two_files(path, reading)
    if is_slash_tagged(lines):
        return read_slash(text, reading)
    remedy = (
        "use columns such as '云 B-LOC', text/label or JSON, or name a file of tags with --tags"
    )
    raise NotACorpus("no entity labels in a known layout", remedy, path)


def corpus_files(folder: Path) -> tuple[list[Path], list[str]]:
    """The files at any depth that may hold a corpus, in a fixed order, and notes on the choice."""
    files = []
    for parent, folders, names in os.walk(folder, followlinks=True):
        here = Path(parent).resolve()
        # A link to a folder above would be followed for ever.
        folders[:] = [
            name
            for name in folders
            if not name.startswith((".", "__")) and not here.is_relative_to((here / name).resolve())
        ]
        names = [name for name in names if name[0] != "." and not _NOT_DATA.fullmatch(name)]
        files += [Path(parent, name) for name in names]
    chosen = ontonotes.entity_files(sorted(files), folder)
    note = f"{folder}: OntoNotes files of other layers or languages not read"
    return chosen, [f"{note}: {len(files) - len(chosen):,}"] if len(chosen) < len(files) else []
