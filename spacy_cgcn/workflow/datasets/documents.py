"""The public text that stand-off labels point into, as documents."""

import csv
import io
import json
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from defusedxml import ElementTree

from ...io.console import progress
from . import sources
from .sources import Source
from .tarballs import members


class Document(NamedTuple):
    text: str
    sports: bool = False  # whether its publisher filed it under sports
    title: str = ""


# The source's name, and a path in its archive or a row number.
Key = tuple[str, str]


Named = Iterator[tuple[str, Document]]

SPORTS_NEWS = ("chinanews_2023", "tencent_2015", "chinanews_2017", "netease_titles_2022")


def read_documents(downloads: Path, names: Iterable[str] = SPORTS_NEWS) -> dict[Key, Document]:
    """The files have verified checksums, so their encoding and their shape are known."""
    return {
        (source, name): document
        for source in names
        # Sorted, because the order within an archive depends on who packed it.
        for name, document in sorted(
            progress(_READERS[source](downloads), f"Reading {source}", unit="documents")
        )
    }


def _chinanews_2023(downloads: Path) -> Named:
    source = sources.CHINANEWS_2023
    for name, content in members(downloads / source.path, source.folders):
        try:
            root = ElementTree.fromstring(content)
        except ElementTree.ParseError:
            continue  # The crawler damaged about 800 files; none of them has labels.
        sports = "/ty/" in root.findtext("url", "")
        yield name, Document(root.findtext("body", ""), sports, root.findtext("title", ""))


def _tencent_2015(downloads: Path) -> Named:
    source = sources.TENCENT_2015
    for name, content in members(downloads / source.path, source.folders):
        yield name, Document(content.decode("utf-8", "replace"), "/5_" in name)


def _chinanews_2017(downloads: Path) -> Named:
    rows = csv.DictReader(io.StringIO(_text(downloads, sources.CHINANEWS_2017), newline=""))
    for number, row in enumerate(rows):
        yield str(number), Document(row["content"], True)


def _netease_titles(downloads: Path) -> Named:
    for number, line in enumerate(_text(downloads, sources.NETEASE_TITLES_2022).split("\n")):
        if "\t" in line:
            yield str(number), Document(line.split("\t")[1], True)


def _topics(downloads: Path) -> Named:
    for number, line in enumerate(_lines(_text(downloads, sources.TOPICS_DEV))):
        yield str(number), Document(line.split("\t")[0])


def _weibo(downloads: Path) -> Named:
    for number, post in enumerate(_text(downloads, sources.WEIBO_TRAIN).strip().split("\n\n")):
        yield str(number), Document("".join(line[0] for line in post.split("\n")))


def _numbered(
    files: tuple[Source, ...], split: Callable[[str], Iterable[str]], downloads: Path
) -> Named:
    """Documents named FILE:NUMBER, the file's path taken from below its source's folder."""
    for source in files:
        for number, text in enumerate(split(_text(downloads, source))):
            yield f"{source.path.split('/', 3)[3]}:{number}", Document(text)


def _lines(content: str) -> list[str]:
    return content.removesuffix("\n").split("\n")


def _squad_contexts(content: str) -> Iterator[str]:
    for article in json.loads(content)["data"]:
        yield from (paragraph["context"] for paragraph in article["paragraphs"])


def _wiki_articles(content: str) -> Iterator[str]:
    return (json.loads(line)["text"] for line in _lines(content))


def _dialogues(content: str) -> Iterator[str]:
    for dialogue in json.loads(content):
        yield "\n".join(turn["message"] for turn in dialogue["messages"])


def _text(downloads: Path, source: Source) -> str:
    return (downloads / source.path).read_bytes().decode("utf-8")


_READERS: dict[str, Callable[[Path], Named]] = {
    "chinanews_2023": _chinanews_2023,
    "tencent_2015": _tencent_2015,
    "chinanews_2017": _chinanews_2017,
    "netease_titles_2022": _netease_titles,
    "topics": _topics,
    "weibo": _weibo,
    "crud": partial(_numbered, sources.CRUD, _lines),
    "cmrc": partial(_numbered, sources.CMRC, _squad_contexts),
    "drcd": partial(_numbered, sources.DRCD, _squad_contexts),
    "wiki": partial(_numbered, sources.WIKI, _wiki_articles),
    "kdconv": partial(_numbered, sources.KDCONV, _dialogues),
}
