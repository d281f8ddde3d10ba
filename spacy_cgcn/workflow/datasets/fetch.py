"""Bringing the public files that a workflow needs, from upstream or from a mirror."""

import hashlib
import os
import shutil
import tarfile
import urllib.request
import zlib
from http.client import HTTPException
from pathlib import Path

from ...errors import InputError
from ...io.console import progress
from ...io.output import staged
from .sources import SOURCES, Source
from .tarballs import members_digest

__all__ = ["fetch"]

TIMEOUT_SECONDS = 60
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
            print(f"{target}: already here")
            continue
        with staged(target) as draft:
            origin = _bring(source, draft)
            if not _is_intact(draft, source):
                remedy = _MIRROR_REMEDY.format(path=f"an intact {source.path}")
                raise InputError(f"wrong checksum; fetch it again, or {remedy}", origin)
        print(f"{target}: fetched from {origin}")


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


def _download(source: Source, draft: Path) -> None:
    try:
        response = urllib.request.urlopen(source.address, timeout=TIMEOUT_SECONDS)
        with response, draft.open("wb") as file:
            blocks = iter(lambda: response.read(1 << 20), b"")
            file.writelines(progress(blocks, f"Downloading {draft.name}", unit="MiB"))
    except (OSError, HTTPException) as error:
        reason = getattr(error, "reason", error)
        remedy = _MIRROR_REMEDY.format(path=source.path)
        message = f"download failed ({reason}); try again, or {remedy}"
        raise InputError(message, source.address) from None


def _is_intact(path: Path, source: Source) -> bool:
    if not source.folders:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == source.sha256
    try:
        return members_digest(path, source.folders) == source.sha256
    except (tarfile.TarError, EOFError, zlib.error, OSError):
        return False
