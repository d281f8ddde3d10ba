"""Finding the files that hold texts, and reading each by its kind."""

import logging
import sys
from collections.abc import Collection, Iterable, Iterator
from io import BufferedIOBase
from pathlib import Path
from typing import Any, cast

from ...errors import InputError
from ..files import content_suffix, contents, holds_files, require_existing, walk
from ..files.archives import ARCHIVE_SUFFIXES
from ..files.content import UNDECODABLE, UNDECODABLE_REASON, Content
from ..lines import Line, numbered_lines, stream_lines
from ..lost import Lost, counting_lost
from ..records import JSON_SUFFIXES, flatten, is_json, json_records
from ..tables import TABLE_SUFFIXES, read_table
from .text import Layout, Text

STDIN = Path("-")
TEXT_SUFFIXES = (".txt", ".text", ".md")

_SUFFIXES = (*TEXT_SUFFIXES, *JSON_SUFFIXES, *TABLE_SUFFIXES)
_KINDS = "txt, JSON, CSV or Excel"

logger = logging.getLogger(__name__)


def find_files(inputs: Iterable[Path], *, outputs: Collection[Path] = ()) -> list[Path]:
    """`inputs` with folders opened, so that a wrong path is known before any work is done."""
    written = {output.resolve() for output in outputs}
    files = []
    for path in inputs:
        if path != STDIN:
            require_existing(path)
        if path.resolve() in written:
            raise InputError("is both read and written; choose another output", path)
        files += _folder_files(path, written) if path != STDIN and path.is_dir() else [path]
    return files


def _folder_files(folder: Path, written: Collection[Path]) -> list[Path]:
    names = {path.name for path in written}
    files: list[Path] = []
    others: list[Path] = []
    for path in walk([folder]):
        if path.is_dir():
            raise InputError("a folder that cannot be opened; check its permissions", path)
        is_output = path.name in names and path.resolve() in written
        is_known = content_suffix(path) in _SUFFIXES or holds_files(path)
        (files if is_known and not is_output else others).append(path)
    if not files:
        raise InputError(f"holds no {_KINDS} file; name the files to read", folder)
    _tell_left_out(folder, [path.name for path in others], "the output, or " if written else "")
    return files


def _tell_left_out(source: Path, names: list[str], cause: str = "") -> None:
    if names:
        notice = "%s: left out %d file(s), such as %s: %snot %s"
        logger.warning(notice, source, len(names), names[0], cause, _KINDS)


def read_texts(files: Iterable[Path], layout: Layout) -> Iterator[Text | None]:
    """The texts in order, and `None` whenever a pipe or a terminal has no more for now.

    Rows that cannot be read are counted on standard error.
    """
    for path in files:
        yield from counting_lost(_file_texts(path, layout), path)


def _file_texts(path: Path, layout: Layout) -> Iterator[Text | Lost | None]:
    if path == STDIN:
        stream = cast(BufferedIOBase, sys.stdin.buffer)
        yield from _line_texts(stream_lines(stream, "standard input"), str(path))
    elif not path.is_file() and path.suffix.lower() not in TABLE_SUFFIXES:
        with path.open("rb") as pipe:
            yield from _line_texts(stream_lines(pipe, path), str(path))
    else:
        others, any_read = [], False
        for content in contents(path):
            if isinstance(content, Lost):
                yield content
            elif holds_files(path) and content.suffix not in _SUFFIXES:
                others.append(content.source)
            else:
                any_read = True
                yield from _content_texts(content, layout)
        if others and not any_read:
            raise InputError(f"holds no {_KINDS} file; unpack it and name the files", path)
        _tell_left_out(path, others)


def _content_texts(content: Content, layout: Layout) -> Iterable[Text | Lost | None]:
    if content.suffix in ARCHIVE_SUFFIXES:
        raise InputError("an archive inside an archive; unpack the outer one", content.source)
    if content.suffix in TABLE_SUFFIXES:
        return _table_texts(content, layout)
    if content.suffix in JSON_SUFFIXES or (not layout.lines and is_json(content.start())):
        return _json_texts(content, layout)
    if layout.lines:
        return _line_texts(numbered_lines(content.text_blocks(), content.source), content.source)
    return [Text(content.text(), content.source)]


def _line_texts(lines: Iterable[Line | None], source: str) -> Iterator[Text | Lost | None]:
    for line in lines:
        if line and UNDECODABLE in line[1]:
            yield Lost(source, UNDECODABLE_REASON, line[0])
        else:
            yield line and Text(line[1], f"{source}:{line[0]}")


def _table_texts(content: Content, layout: Layout) -> Iterator[Text | Lost]:
    lost: list[Lost] = []
    table = read_table(
        Path(content.source),
        data=content,
        sheet=layout.sheet,
        expected=[*layout.text_names, *layout.keep],
        on_lost=lost.append,
        headerless=True,
    )
    names = layout.choose(table.columns, content.source)
    text_at, *kept_at = (cast(int, table.find([name])) for name in names)
    for line, cells in table.rows:
        kept = {table.columns[at]: cells[at] for at in kept_at}
        yield Text(cells[text_at], f"{content.source}:{line}", kept)
    yield from lost


def _json_texts(content: Content, layout: Layout) -> Iterator[Text | Lost]:
    names = None
    given = [layout.column] if layout.column else []
    for record in json_records(content.text_blocks(), content.source, names=given):
        if isinstance(record, Lost):
            yield record
        elif isinstance(record.value, str) and not layout.keep:
            yield Text(record.value, record.source)
        elif isinstance(record.value, dict):
            plain = flatten(record.value)
            fields = plain | record.value  # --keep copies a list or an object as it is.
            if list(fields) != names:
                names = list(fields)
                field, *keep = layout.choose(names, record.source)
            kept = {name: fields[name] for name in keep}
            yield Text(_as_text(plain, field, record.source), record.source, kept)
        else:
            raise InputError('not a record; write it like {"text": "..."}', record.source)


def _as_text(fields: dict[str, Any], name: str, source: str) -> str:
    if name not in fields:
        raise InputError(f"{name!r} does not hold a string; choose another with --column", source)
    return "" if fields[name] is None else str(fields[name])
