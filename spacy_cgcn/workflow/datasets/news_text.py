"""The four news sources behind SportsNER, as documents."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from defusedxml import ElementTree

from ...io.console import progress
from .sources import CHINANEWS_2017, CHINANEWS_2023, NETEASE_TITLES_2022, TENCENT_2015
from .tarballs import members


class Document(NamedTuple):
    text: str
    sports: bool  # whether its publisher filed it under sports
    title: str = ""


# The source's name, and a path in its archive or a row number.
Key = tuple[str, str]


def read_documents(downloads: Path) -> dict[Key, Document]:
    """The files have verified checksums, so their encoding and their shape are known."""
    readers = {
        "chinanews_2023": _chinanews_2023(downloads / CHINANEWS_2023.path),
        "tencent_2015": _tencent_2015(downloads / TENCENT_2015.path),
        "chinanews_2017": _chinanews_2017(downloads / CHINANEWS_2017.path),
        "netease_titles_2022": _netease_titles(downloads / NETEASE_TITLES_2022.path),
    }
    return {
        (source, name): document
        for source, reader in readers.items()
        # Sorted, because the order within an archive depends on who packed it.
        for name, document in sorted(progress(reader, f"Reading {source}", unit="documents"))
    }


def _chinanews_2023(path: Path) -> Iterator[tuple[str, Document]]:
    for name, content in members(path, CHINANEWS_2023.folders):
        try:
            root = ElementTree.fromstring(content)
        except ElementTree.ParseError:
            continue  # The crawler damaged about 800 files; none of them has labels.
        sports = "/ty/" in root.findtext("url", "")
        yield name, Document(root.findtext("body", ""), sports, root.findtext("title", ""))


def _tencent_2015(path: Path) -> Iterator[tuple[str, Document]]:
    for name, content in members(path, TENCENT_2015.folders):
        yield name, Document(content.decode("utf-8", "replace"), "/5_" in name)


def _chinanews_2017(path: Path) -> Iterator[tuple[str, Document]]:
    rows = csv.DictReader(io.StringIO(path.read_bytes().decode("utf-8"), newline=""))
    for number, row in enumerate(rows):
        yield str(number), Document(row["content"], True)


def _netease_titles(path: Path) -> Iterator[tuple[str, Document]]:
    for number, line in enumerate(path.read_bytes().decode("utf-8").split("\n")):
        if "\t" in line:
            yield str(number), Document(line.split("\t")[1], True)
