"""Finding the input files, and reading each by its kind."""

import logging
import os
import re
import sys
from collections.abc import Collection, Iterable, Iterator
from io import BufferedIOBase
from pathlib import Path
from typing import cast

from ...errors import InputError
from ..decoding import read_text
from ..tables import TABLE_SUFFIXES, read_table
from .json_texts import json_texts
from .lines import file_lines, stream_lines
from .text import Layout, Text

STDIN = Path("-")
# Beyond this, a file of lines is a stream: UTF-8, and never whole in memory.
MAX_UNSTREAMED_BYTES = 16 << 20

_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_SUFFIXES = (".txt", ".text", ".md", *_JSON_SUFFIXES, *TABLE_SUFFIXES)
# zip and docx, doc, PDF, gzip, PNG, JPEG
_BINARY = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF-", b"\x1f\x8b", b"\x89PNG", b"\xff\xd8\xff")

logger = logging.getLogger(__name__)


def find_files(inputs: Iterable[Path], *, outputs: Collection[Path] = ()) -> list[Path]:
    """`inputs` with folders opened, so that a wrong path is known before any work is done."""
    written = {output.resolve() for output in outputs}
    files = []
    for path in inputs:
        if path != STDIN and not path.exists():
            raise InputError("no such file or folder; check the path", path)
        if path.resolve() in written:
            raise InputError("is both read and written; choose another output", path)
        files += _folder_files(path, written) if path != STDIN and path.is_dir() else [path]
    return files


def _folder_files(folder: Path, written: Collection[Path]) -> list[Path]:
    names = {path.name for path in written}
    files: list[Path] = []
    others: list[Path] = []
    for path in _walk(folder, frozenset()):
        if path.name in names and path.resolve() in written:
            others.append(path)
        else:
            (files if path.suffix.lower() in _SUFFIXES else others).append(path)
    if not files:
        raise InputError("holds no txt, JSON, CSV or xlsx file; name the files to read", folder)
    if others:
        notice = "%s: left out %d file(s), such as %s: the output, or not txt, JSON, CSV or xlsx"
        logger.warning(notice, folder, len(others), others[0].name)
    return files


def _walk(folder: Path, above: frozenset[Path]) -> Iterator[Path]:
    """Files in name order, without hidden ones and Office's locks. Links are followed."""
    if folder.resolve() in above:
        return
    for name in sorted(os.listdir(folder)):
        if not name.startswith((".", "~$", "__MACOSX")):
            path = folder / name
            yield from _walk(path, above | {folder.resolve()}) if path.is_dir() else [path]


def read_texts(files: Iterable[Path], layout: Layout) -> Iterator[Text | None]:
    """The texts in order, and `None` whenever a pipe or a terminal has no more for now."""
    for path in files:
        if path == STDIN:
            yield from _piped_texts(cast(BufferedIOBase, sys.stdin.buffer), path)
        elif path.suffix.lower() in TABLE_SUFFIXES:
            yield from _table_texts(path, layout)
        elif not path.is_file():
            with path.open("rb") as pipe:
                yield from _piped_texts(pipe, path)
        elif path.suffix.lower() in _JSON_SUFFIXES:
            yield from json_texts(path, layout)
        else:
            yield from _plain_texts(path, layout)


def _piped_texts(stream: BufferedIOBase, path: Path) -> Iterator[Text | None]:
    for line in stream_lines(stream, "standard input" if path == STDIN else path):
        yield None if line is None else Text(line[1], f"{path}:{line[0]}")


def _table_texts(path: Path, layout: Layout) -> Iterator[Text]:
    table = read_table(path, sheet=layout.sheet, expected=[*layout.text_names, *layout.keep])
    names = layout.choose(table.columns, path)
    text_at, *kept_at = (cast(int, table.find([name])) for name in names)
    for line, cells in table.rows:
        kept = {table.columns[at]: cells[at] for at in kept_at}
        yield Text(cells[text_at], f"{path}:{line}", kept)


def _plain_texts(path: Path, layout: Layout) -> Iterator[Text]:
    with path.open("rb") as file:
        if file.read(8).startswith(_BINARY):
            raise InputError("not a text file; unpack it, or save it as plain text", path)
    if not layout.lines:
        yield Text(read_text(path), str(path))
        return
    if path.stat().st_size > MAX_UNSTREAMED_BYTES:
        lines: Iterable[tuple[int, str]] = file_lines(path)
    else:
        pieces = re.split(r"\r\n?|\n", read_text(path))
        lines = enumerate(pieces if pieces[-1] else pieces[:-1], 1)
    yield from (Text(line, f"{path}:{number}") for number, line in lines)
