"""Walking through files, folders and archives, and reading each file by its kind."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, NamedTuple

from ...errors import InputError
from ...io.archives import ARCHIVE_SUFFIXES, DAMAGE, TooLarge, is_hidden, members
from ...io.tables import TABLE_SUFFIXES
from ..article import Article, Skipped
from .fields import Layout
from .pages import html_articles, text_articles
from .rows import json_articles, read_whole, table_articles
from .xml_files import xml_articles

_WHOLE = {
    **dict.fromkeys((".xml", ".rss", ".atom"), xml_articles),
    **dict.fromkeys((".html", ".htm", ".shtml", ".xhtml"), html_articles),
    **dict.fromkeys((".txt", ".text", ".md"), text_articles),
}
_STREAMED = {
    **dict.fromkeys((".json", ".jsonl", ".ndjson", ".jl"), json_articles),
    **dict.fromkeys(TABLE_SUFFIXES, table_articles),
}
_TOO_LARGE = (
    "refused: unpacks to more than the limit of 32 GiB or 200 times its size; "
    "if you trust it, unpack it and give the folder"
)


class Unparsed(NamedTuple):
    """A file whose parsing is left to a worker: a web page takes longer to read than to tag."""

    source: str
    data: bytes


Piece = Article | Skipped | Unparsed


def read_articles(
    inputs: Iterable[str | Path] | str | Path, *, layout: Layout | None = None
) -> Iterator[Article | Skipped]:
    """Every article in the files, folders and archives, and a `Skipped` for whatever gave none."""
    layout = layout or Layout()
    for piece in read_pieces(checked_paths(inputs), layout):
        yield from parse(piece, layout)


def checked_paths(inputs: Iterable[str | Path] | str | Path) -> list[Path]:
    paths = list(map(Path, [inputs] if isinstance(inputs, str | Path) else inputs))
    for path in paths:
        if not path.exists():
            raise InputError("no such file or folder; check the path", path)
    return paths


def read_pieces(paths: list[Path], layout: Layout, output: Path | None = None) -> Iterator[Piece]:
    # A file that is reached twice is read once, and earlier output is never input.
    seen = {os.path.realpath(output)} if output else set()
    for path in (file for given in paths for file in _walk(given, seen)):
        source = path.as_posix().encode(errors="backslashreplace").decode()
        try:
            if not path.is_file():
                yield Skipped(source, "a broken link, a pipe or a closed folder, not a file")
            elif path.suffix.lower() in ARCHIVE_SUFFIXES:
                for member in members(path, source):
                    yield from [member] if isinstance(member, Skipped) else _read(*member, layout)
            else:
                with path.open("rb") as stream:
                    yield from _read(source, stream, layout)
        except TooLarge:
            yield Skipped(source, _TOO_LARGE)
        except DAMAGE as error:
            yield Skipped(source, _damaged(error))


def _walk(path: Path, seen: set[str]) -> Iterator[Path]:
    real = os.path.realpath(path)
    if real in seen:
        return
    seen.add(real)
    if not (path.is_dir() and os.access(path, os.R_OK | os.X_OK)):
        yield path
        return
    names = set(os.listdir(path))
    for name in sorted(names):
        # A browser keeps the pictures, scripts and frames of page.html in page_files.
        stem = name.removesuffix("_files")
        is_attachments = stem != name and {f"{stem}.html", f"{stem}.htm"} & names
        if not (is_hidden(name) or is_attachments):
            yield from _walk(path / name, seen)


def _suffix(source: str) -> str:
    return os.path.splitext(source)[1].lower()


def _read(source: str, stream: IO[bytes], layout: Layout) -> Iterator[Piece]:
    suffix = _suffix(source)
    try:
        if suffix in _STREAMED:
            yield from _at_least_one(_STREAMED[suffix](stream, source, layout), source)
        elif suffix in _WHOLE:
            yield Unparsed(source, read_whole(stream, source))
        elif suffix in ARCHIVE_SUFFIXES:
            yield Skipped(source, "an archive inside an archive; unpack the outer one")
        else:
            yield Skipped(source, "not XML, HTML, text, JSON, CSV, xlsx, zip or tar; convert it")
    except InputError as error:
        yield Skipped.because(source, error)
    except DAMAGE as error:
        yield Skipped(source, _damaged(error))


def _damaged(error: Exception) -> str:
    return f"cannot be read to its end ({getattr(error, 'strerror', None) or error}); copy it again"


def parse(piece: Piece, layout: Layout) -> Iterator[Article | Skipped]:
    if not isinstance(piece, Unparsed):
        yield piece
        return
    source, data = piece
    try:
        found = _WHOLE[_suffix(source)](data, source, layout) if data.strip() else ()
        yield from _at_least_one(found, source)
    except InputError as error:
        yield Skipped.because(source, error)
    except (ValueError, RecursionError) as error:  # What the HTML libraries raise on odd pages.
        yield Skipped(source, f"cannot be parsed ({str(error)[:80]}); save it again")


def _at_least_one(found: Iterable[Article | Skipped], source: str) -> Iterator[Article | Skipped]:
    item = None
    for item in found:
        yield item
    if item is None:
        yield Skipped(source, "empty")
