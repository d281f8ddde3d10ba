"""Reading text files as people save them, and writing output whole or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from charset_normalizer import from_bytes

from .errors import InputError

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


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """Yield a scratch path; the file or folder made there replaces `target` on success."""
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix=f".{target.name}.", dir=target.parent))
    try:
        draft = scratch / target.name
        yield draft
        if draft.is_dir() and target.is_dir():
            target.rename(scratch / f"{target.name}.old")
        os.replace(draft, target)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
