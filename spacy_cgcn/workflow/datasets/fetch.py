"""Bringing the public files that a workflow needs, from upstream or from a mirror."""

import os
import shutil
import tarfile
import time
import urllib.request
import zlib
from collections.abc import Iterator
from http.client import HTTPException, IncompleteRead
from pathlib import Path
from urllib.error import HTTPError

from ...errors import InputError
from ...io.console import note, progress
from ...io.output import staged
from .fingerprints import file_digest
from .sources import SOURCES, Source
from .tarballs import members_digest

__all__ = ["fetch"]

TIMEOUT_SECONDS = 60
RETRY_PAUSES_SECONDS = (1.0, 4.0, 15.0)
_TRANSIENT_STATUSES = (408, 429, 500, 502, 503, 504)
_CUT = "the connection was cut before the end"
_MIRROR_REMEDY = "set CGCN_MIRROR to a folder that holds {path}"


def fetch(name: str, downloads: Path) -> None:
    """Put the files that `name` needs under `downloads`, each verified before it takes its place.

    They come from the folder in the environment variable CGCN_MIRROR if that is set.
    """
    if name not in SOURCES:
        raise InputError(f"nothing to fetch is called {name!r}; choose from {', '.join(SOURCES)}")
    for source in SOURCES[name]:
        target = downloads / source.path
        if target.is_file() and _is_intact(target, source):
            note(f"{target}: already here")
            continue
        with staged(target) as draft:
            origin = _bring(source, draft)
            if not _is_intact(draft, source):
                remedy = _MIRROR_REMEDY.format(path=f"an intact {source.path}")
                raise InputError(f"wrong checksum; fetch it again, or {remedy}", origin)
        note(f"{target}: fetched from {origin}")


def _bring(source: Source, draft: Path) -> str:
    mirror = os.environ.get("CGCN_MIRROR")
    if not mirror:
        _download(source, draft)
        return source.address
    copy = Path(mirror).expanduser() / source.path
    if not copy.is_file():
        raise InputError(f"not in CGCN_MIRROR; put it there from {source.address}", copy)
    shutil.copyfile(copy, draft)
    return str(copy)


class _Transient(Exception):
    """A failure that another attempt may not meet."""


def _download(source: Source, draft: Path) -> None:
    for pause in (*RETRY_PAUSES_SECONDS, None):
        try:
            blocks = progress(_blocks(source, draft), f"Downloading {draft.name}", unit="MiB")
            with draft.open("wb") as file:
                for block in blocks:
                    file.write(block)
                    file.flush()
            return
        except _Transient as error:
            if pause is None:
                raise _failure(source, error) from None
            note(f"{source.address}: {error}; trying again in {pause:g} s")
            time.sleep(pause)


def _blocks(source: Source, draft: Path) -> Iterator[bytes]:
    """The file in pieces. Errors of the disk that they go to are not caught here."""
    try:
        with urllib.request.urlopen(source.address, timeout=TIMEOUT_SECONDS) as response:
            has_known_end = response.length is not None or response.chunked
            yield from iter(lambda: response.read(1 << 20), b"")
    except HTTPError as error:
        error.close()
        if error.code in _TRANSIENT_STATUSES:
            raise _Transient(error) from None
        raise _failure(source, error) from None
    except IncompleteRead:
        raise _Transient(_CUT) from None
    except (OSError, HTTPException) as error:
        raise _Transient(getattr(error, "reason", error)) from None
    # `read` ends quietly when the connection closes early. If the server gave no length, only
    # the checksum can show that.
    if response.length or not (has_known_end or _is_intact(draft, source)):
        raise _Transient(_CUT)


def _failure(source: Source, reason: Exception) -> InputError:
    remedy = _MIRROR_REMEDY.format(path=source.path)
    return InputError(f"download failed ({reason}); try again, or {remedy}", source.address)


def _is_intact(path: Path, source: Source) -> bool:
    if not source.folders:
        return file_digest(path) == source.sha256
    try:
        return members_digest(path, source.folders) == source.sha256
    except (tarfile.TarError, EOFError, zlib.error, OSError):
        return False
