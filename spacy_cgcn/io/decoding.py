"""Whole files as text."""

from os import PathLike
from pathlib import Path

from .files import open_file
from .files.content import checked_text, decode_blocks


def decode(data: bytes, source: str | PathLike[str]) -> str:
    """Turn UTF-8, GBK, Big5 or UTF-16 bytes into text, with line ends untranslated."""
    return checked_text(decode_blocks([data], source), source)


def read_text(path: Path) -> str:
    """The text of a file, which may be compressed or lie in an archive."""
    with open_file(path) as content:
        return content.text()
