"""Reading a repository's .tar.gz in place; nothing is ever unpacked to disk."""

import hashlib
import tarfile
from collections.abc import Iterator
from pathlib import Path


def members(archive: Path, folders: tuple[str, ...]) -> Iterator[tuple[str, bytes]]:
    """The files in `folders`, as (path below the archive's top folder, content)."""
    with tarfile.open(archive, "r:gz") as tar:
        for member in tar:
            name = member.name.partition("/")[2]
            if member.isfile() and name.startswith(folders) and (file := tar.extractfile(member)):
                yield name, file.read()


def members_digest(archive: Path, folders: tuple[str, ...]) -> str:
    """A SHA-256 of those files' paths and contents, whatever their order and their company."""
    listing = sorted(
        f"{hashlib.sha256(content).hexdigest()}  {name}\n"
        for name, content in members(archive, folders)
    )
    return hashlib.sha256("".join(listing).encode("utf-8", "surrogateescape")).hexdigest()
