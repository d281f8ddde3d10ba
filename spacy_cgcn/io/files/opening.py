"""Opening input files, which may be compressed or lie in archives."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from io import BytesIO
from pathlib import Path

from ...errors import InputError
from ..lost import Lost
from .archives import (
    ARCHIVE_SUFFIXES,
    DAMAGE,
    TooLarge,
    describe_damage,
    is_multifile,
    members,
)
from .content import MAX_TEXT_FILE_BYTES, Content
from .walking import walk


def is_archive(path: Path) -> bool:
    return path.suffix.lower() in ARCHIVE_SUFFIXES and not path.is_dir()


def holds_files(path: Path) -> bool:
    """Whether this is a folder, or a zip or tar archive."""
    return path.is_dir() or (path.is_file() and is_multifile(path.name))


def content_suffix(path: Path) -> str:
    """The suffix that tells the format: .csv for both a.csv and a.csv.gz."""
    is_compressed = is_archive(path) and not is_multifile(path.name)
    return (path.with_suffix("") if is_compressed else path).suffix.lower()


def contents(path: Path) -> Iterator[Content | Lost]:
    """A file, or each member of an archive in turn. Each is valid until the next is asked for."""
    source = path.as_posix().encode(errors="backslashreplace").decode()
    if not is_archive(path):
        with path.open("rb") as stream:
            yield Content(stream, source)
        return
    try:
        for member in members(path, source):
            try:
                item = member if isinstance(member, Lost) else Content(member[1], member[0])
            except TooLarge:
                raise
            except InputError:
                item = Lost(member[0], "damaged; copy the archive again")
            yield item
    except DAMAGE as error:
        yield Lost(source, describe_damage(error))


def list_files(path: Path) -> list[Path]:
    """The files in a folder or an archive. A member's path is like corpus.zip/train.txt."""
    return [
        inner
        for file in walk([path])
        for inner in (sorted(_unpacked(file)) if file.is_file() and holds_files(file) else [file])
    ]


def siblings(path: Path) -> list[Path]:
    """The files beside this one, in its folder or its archive."""
    if archive := _archive_above(path):
        return [member for member in _unpacked(archive) if member.parent == path.parent]
    return [file for file in path.parent.iterdir() if file.is_file()]


def exists(path: Path) -> bool:
    archive = _archive_above(path)
    return path in _unpacked(archive) if archive else path.exists()


@contextmanager
def open_file(path: Path) -> Iterator[Content]:
    """One file: plain, compressed, alone in an archive, or named like tables.zip/2024.csv."""
    if not exists(path):
        raise InputError("no such file; check the path", path)
    if path.is_dir():
        raise InputError("a folder, not a file; name a file in it, or check its permissions", path)
    if archive := _archive_above(path):
        yield Content(BytesIO(_unpacked(archive)[path]), str(path))
    elif holds_files(path):
        if len(files := _unpacked(path)) != 1:
            example = f", as in {min(files)}" if files else ""
            raise InputError(f"holds {len(files):,} files; name one of them{example}", path)
        [(member, data)] = files.items()
        yield Content(BytesIO(data), str(member))
    elif is_archive(path):
        found = contents(path)
        if isinstance(content := next(found, Lost(str(path), "an empty archive")), Lost):
            raise content.error()
        content.source = str(path)
        yield content
        if isinstance(next(found, None), Content):
            raise InputError("holds several files; end its name in .tar.gz", path)
    else:
        with path.open("rb") as stream:
            yield Content(stream, str(path))


def read_bytes(path: Path) -> bytes:
    with open_file(path) as content:
        return content.read()


def forget_archives() -> None:
    """Free the members that `list_files` and `open_file` keep in memory."""
    _read_members.cache_clear()


def _archive_above(path: Path) -> Path | None:
    return next((p for p in path.parents if is_multifile(p.name) and p.is_file()), None)


def _unpacked(archive: Path) -> dict[Path, bytes]:
    status = archive.stat()
    return _read_members(archive, status.st_ino, status.st_size, status.st_mtime_ns)


@lru_cache(maxsize=1)  # A tar archive can only be read from its start.
def _read_members(archive: Path, *version: int) -> dict[Path, bytes]:
    files, size = {}, 0
    for member in contents(archive):
        if isinstance(member, Lost):
            raise member.error()
        data = files[Path(member.source)] = member.read()
        if (size := size + len(data)) > MAX_TEXT_FILE_BYTES:
            raise InputError("unpacks to more than the limit of 1 GiB; unpack it first", archive)
    return files
