"""Lines of a UTF-8 stream, as they arrive."""

import select
from codecs import BOM_UTF8
from collections.abc import Iterator
from io import BufferedIOBase
from pathlib import Path

from ...errors import InputError

MAX_LINE_BYTES = 64 << 20

_BLOCK_BYTES = 1 << 20
_PAUSE_SECONDS = 0.005

Line = tuple[int, str]


def file_lines(path: Path) -> Iterator[Line]:
    with path.open("rb") as stream:
        yield from filter(None, stream_lines(stream, path))


def stream_lines(stream: BufferedIOBase, name: str | Path) -> Iterator[Line | None]:
    """Numbered lines without their ends, and `None` whenever the next read may have to wait."""
    number = 0
    unfinished = bytearray()
    while True:
        if not _has_input(stream):
            yield None
        block = stream.read1(_BLOCK_BYTES)
        # A carriage return at the very end may be the first half of a CRLF.
        cut = max(block.rfind(b"\n"), block.rfind(b"\r", 0, -1)) + 1
        if cut or not block:
            for line in (unfinished + block[:cut]).splitlines():
                number += 1
                yield number, _decode(line, name, number)
            unfinished.clear()
        if not block:
            return
        unfinished += block[cut:]
        if len(unfinished) > MAX_LINE_BYTES:
            raise InputError("longer than the limit of 64 MiB a line; split it", name, number + 1)


def _has_input(stream: BufferedIOBase) -> bool:
    try:
        return bool(select.select([stream], [], [], _PAUSE_SECONDS)[0])
    except (OSError, ValueError):  # Windows can ask this only of sockets.
        return False


def _decode(line: bytearray, name: str | Path, number: int) -> str:
    try:
        return line.removeprefix(BOM_UTF8).decode()
    except UnicodeDecodeError:
        raise InputError("not UTF-8; convert the input to UTF-8", name, number) from None
