"""Finding the files in folders."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from ...errors import InputError
from .archives import is_hidden


def walk(paths: Iterable[Path], *, without: Iterable[Path] = ()) -> Iterator[Path]:
    """The files named and those in the folders, at any depth, in name order, and each only once.

    Links are followed. Hidden files are passed over, as are the files and folders in `without`.
    What cannot be entered, such as a broken link, is yielded for the caller to report.
    """
    seen = set(map(os.path.realpath, without))
    for path in paths:
        yield from _walk(path, seen)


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


def require_existing(path: Path) -> None:
    if not path.exists():
        raise InputError("no such file or folder; check the path", path)
