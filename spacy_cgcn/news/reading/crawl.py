"""Reading each file of a crawl by its kind."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ...errors import InputError
from ...io.column_names import key
from ...io.files import contents, holds_files, require_existing, walk
from ...io.files.archives import ARCHIVE_SUFFIXES, TooLarge, describe_damage
from ...io.files.content import Content
from ...io.files.signatures import require_text
from ...io.lost import Lost
from ...io.records import JSON_SUFFIXES, is_json
from ...io.tables import TABLE_SUFFIXES
from ...io.tables.headerless import has_fields
from ...io.texts.inputs import TEXT_SUFFIXES
from ..article import Article, Skipped
from .fields import FIELD_NAMES, Layout
from .pages import html_articles
from .rows import json_articles, skipped, table_articles
from .text_files import text_articles
from .xml_files import xml_articles

MAX_FILE_BYTES = 256 << 20

_KINDS = {
    **dict.fromkeys((".xml", ".rss", ".atom"), "xml"),
    **dict.fromkeys((".html", ".htm", ".shtml", ".xhtml"), "html"),
    **dict.fromkeys(JSON_SUFFIXES, "json"),
    **dict.fromkeys(TABLE_SUFFIXES, "table"),
}
_STREAMED = {"json": json_articles, "table": table_articles}
_WHOLE: dict[str, Callable[[bytes, str, Layout], Iterable[Article | Skipped]]] = {
    "xml": xml_articles,
    "html": html_articles,
    "text": text_articles,
}
_USUAL_NAMES = {name for names in FIELD_NAMES.values() for name in names}
_DATA_SUFFIX = re.compile(r"(\.(dat|data|out|\d+))?")
_HTML = re.compile(r"\s*(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)?<(!doctype html|html)", re.I | re.DOTALL)
_XML = re.compile(r"\s*(<\?xml|<[A-Za-z]\w*(\s[^<>]*)?>\s*<\w)")


class Unparsed(NamedTuple):
    """A file whose parsing is left to a worker: a web page takes longer to read than to tag."""

    source: str
    data: bytes
    kind: str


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
        require_existing(path)
    return paths


def read_pieces(paths: list[Path], layout: Layout, output: Path | None = None) -> Iterator[Piece]:
    """The folder `output` is passed over, so that earlier output is never input."""
    named = set(paths)
    for path in walk(paths, without=[output] if output else []):
        source = path.as_posix().encode(errors="backslashreplace").decode()
        if not path.is_file():
            yield Skipped(source, "a broken link, a pipe or a closed folder, not a file")
            continue
        is_named = path in named and not holds_files(path)
        try:
            for found in contents(path):
                if isinstance(found, Lost):
                    yield skipped(found)
                else:
                    yield from _read(found, layout, is_named=is_named)
        except InputError as error:
            yield Skipped.because(source, error)
        except OSError as error:
            yield Skipped(source, describe_damage(error))


def _read(content: Content, layout: Layout, *, is_named: bool) -> Iterator[Piece]:
    try:
        kind = _KINDS.get(content.suffix) or _kind_by_content(content, layout, is_named=is_named)
        if kind in _STREAMED:
            yield from _at_least_one(_STREAMED[kind](content, layout), content.source)
        else:
            yield Unparsed(content.source, content.read(MAX_FILE_BYTES), kind)
    except TooLarge:
        raise
    except InputError as error:
        yield Skipped.because(content.source, error)


def _kind_by_content(content: Content, layout: Layout, *, is_named: bool) -> str:
    """Crawlers save XML, JSON and tables as .txt or .dat. Scripts and logs are not read."""
    if content.suffix in ARCHIVE_SUFFIXES:
        raise InputError("an archive inside an archive; unpack the outer one", content.source)
    require_text(content.head, content.source)
    is_text = is_named or content.suffix in TEXT_SUFFIXES
    if is_text and layout.lines and not is_json(content.start()):
        return "text"
    if is_text or _DATA_SUFFIX.fullmatch(content.suffix):
        start = content.start()
        for kind, fits in (("json", is_json), ("html", _HTML.match), ("xml", _XML.match)):
            if fits(start):
                return kind
        if _has_columns(start):
            return "table"
    if not is_text:
        remedy = "convert it, or end its name in .txt"
        raise InputError(
            f"not XML, HTML, text, JSON, CSV, Excel, zip or tar; {remedy}", content.source
        )
    return "text"


def _has_columns(start: str) -> bool:
    """Whether the lines are rows of a table. An article may quote one, but does not start so."""
    lines = list(filter(None, map(str.strip, start.splitlines())))
    if len(lines) < 2:
        return False
    for separator in "\t,;|":
        rows = [line.split(separator) for line in lines]
        is_named = sum(key(cell.strip('"')) in _USUAL_NAMES for cell in rows[0][:50]) > 1
        with_fields = sum(len(row) > 1 and has_fields(row) for row in rows)
        if is_named or (with_fields > 1 and with_fields >= 0.6 * len(rows)):
            return True
    return "\t" in lines[0] and sum("\t" in line for line in lines) >= 0.9 * len(lines)


def parse(piece: Piece, layout: Layout) -> Iterator[Article | Skipped]:
    if not isinstance(piece, Unparsed):
        yield piece
        return
    source, data, kind = piece
    try:
        yield from _at_least_one(_WHOLE[kind](data, source, layout) if data.strip() else (), source)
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
