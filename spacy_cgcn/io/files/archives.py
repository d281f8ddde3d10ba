"""The files inside zip, tar and gzip archives, read in place; nothing is unpacked to disk."""

import bz2
import gzip
import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, cast

from ...errors import InputError
from ..lost import Lost
from .charset import encoding_of

MAX_UNPACKED_BYTES = 32 << 30
# Text packs about fourfold, and pages that share a template up to fifty.
MAX_PACKING_RATIO = 200
_ALWAYS_ALLOWED = 256 << 20

ARCHIVE_SUFFIXES = (".zip", ".tar", ".tgz", ".gz", ".bz2", ".xz")
DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError)

_OPENERS: dict[str, Callable[..., Any]] = {
    ".tar": open, ".tgz": gzip.open, ".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open,
}  # fmt: skip
_LEADS_OUT = re.compile(r"^([/\\]|[A-Za-z]:)|(^|[/\\])\.\.([/\\]|$)")
_MULTIFILE = re.compile(r"\.(zip|tgz|tar(\.(gz|bz2|xz))?)$", re.IGNORECASE)
_UTF8_FLAG = 0x800

Member = tuple[str, IO[bytes]]  # source, content


class TooLarge(InputError):
    """Ends the whole archive, where other errors end only the member that is being read."""

    @classmethod
    def of(cls, source: str) -> "TooLarge":
        problem = "refused: unpacks to more than the limit of 32 GiB or 200 times its size"
        return cls(f"{problem}; if you trust it, unpack it and give the folder", source)


def describe_damage(error: Exception) -> str:
    return f"cannot be read to its end ({getattr(error, 'strerror', None) or error}); copy it again"


def is_multifile(name: str) -> bool:
    """A zip or tar archive, as opposed to one compressed file."""
    return bool(_MULTIFILE.search(name))


def is_hidden(name: str) -> bool:
    return name.startswith((".", "~$", "__MACOSX")) and name not in (".", "..")


def members(path: Path, source: str) -> Iterator[Member | Lost]:
    """Each stream is valid until the next is asked for. Raises `TooLarge` or one of `DAMAGE`."""
    limit = min(MAX_UNPACKED_BYTES, max(_ALWAYS_ALLOWED, MAX_PACKING_RATIO * path.stat().st_size))
    suffix = path.suffix.lower()
    if suffix == ".zip":
        yield from _zip_members(path, source, limit)
        return
    with _OPENERS[suffix](path, "rb") as packed:
        stream = io.BufferedReader(_Limited(packed, limit, source), 1 << 16)
        if stream.peek(512)[257:262] == b"ustar" or is_multifile(path.name):
            yield from _tar_members(stream, source, limit)
        else:
            yield f"{source}/{source.rpartition('/')[2][: -len(suffix)]}", stream


class _Limited(io.RawIOBase):
    def __init__(self, stream: IO[bytes], limit: int, source: str) -> None:
        self._stream, self._left, self._source = cast(io.BufferedIOBase, stream), limit, source

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        # One read at a time, so that what precedes a cut in the archive is still delivered.
        count = self._stream.readinto1(buffer)
        self._left -= count
        if self._left < 0:
            raise TooLarge.of(self._source)
        return count


def _refusal(name: str, source: str, *, is_link: bool) -> Lost | None:
    if _LEADS_OUT.search(name):
        return Lost(source, "its path leads out of the archive; pack it again")
    return Lost(source, "a link or a device, not a file") if is_link else None


def _is_wanted(name: str) -> bool:
    return not any(map(is_hidden, name.split("/")))


def _zip_members(path: Path, source: str, limit: int) -> Iterator[Member | Lost]:
    with zipfile.ZipFile(path) as archive:
        # zipfile never delivers more than a member declares.
        if sum(info.file_size for info in archive.infolist()) > limit:
            raise TooLarge.of(source)
        for info in archive.infolist():
            name = info.filename
            if not info.flag_bits & _UTF8_FLAG:
                with suppress(UnicodeError):
                    name = _readable(name.encode("cp437"))
            if name.endswith("/") or not _is_wanted(name):
                continue
            is_link, inner = info.external_attr >> 28 == 0xA, f"{source}/{name}"
            if refusal := _refusal(name, inner, is_link=is_link):
                yield refusal
                continue
            try:
                stream = archive.open(info)
            except (RuntimeError, *DAMAGE):
                yield Lost(inner, "damaged, encrypted or packed in an unusual way; unpack it")
                continue
            with stream:
                yield inner, stream


def _tar_members(stream: IO[bytes], source: str, limit: int) -> Iterator[Member | Lost]:
    with tarfile.open(fileobj=stream, mode="r|", encoding="utf-8") as archive:
        declared = 0
        while (info := archive.next()) is not None:
            archive.members.clear()  # type: ignore[attr-defined]  # It would keep every header.
            if (declared := declared + info.size) > limit:
                raise TooLarge.of(source)
            name = _readable(info.name.encode(errors="surrogateescape")).removeprefix("./")
            if info.isdir() or not _is_wanted(name):
                continue
            inner = f"{source}/{name}"
            refusal = _refusal(name, inner, is_link=not info.isfile())
            yield refusal or (inner, cast(IO[bytes], archive.extractfile(info)))
    # tarfile takes a cut between two members for the end; the compression's checksum does not.
    while stream.read(1 << 20):
        pass


def _readable(name: bytes) -> str:
    """Windows in China writes names in GBK."""
    return name.decode("ascii" if name.isascii() else encoding_of(name), "backslashreplace")
