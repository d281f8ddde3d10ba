"""Bytes to text, in the encodings that people save Chinese in."""

from os import PathLike
from pathlib import Path

from charset_normalizer import from_bytes

from ..errors import InputError

MAX_TEXT_FILE_BYTES = 1 << 30


def decode(data: bytes, source: str | PathLike[str]) -> str:
    """Turn UTF-8, GBK or UTF-16 bytes into text, with line ends untranslated."""
    match = from_bytes(data, cp_isolation=["utf_8", "gb18030", "utf_16"], threshold=1.0).best()
    if match is None:
        raise InputError("not UTF-8, GBK or UTF-16 text; save it as UTF-8", source)
    return str(match).removeprefix("\ufeff")


def read_text(path: Path) -> str:
    if not path.is_file():
        raise InputError("no such file; check the path", path)
    if path.stat().st_size > MAX_TEXT_FILE_BYTES:
        raise InputError("larger than the limit of 1 GiB; split the file", path)
    return decode(path.read_bytes(), path)
