"""Numbered lines of a file or a pipe, as they arrive."""

import re
import select
from collections.abc import Iterable, Iterator
from io import BufferedIOBase
from os import PathLike

from ..errors import InputError
from .files.content import BLOCK_BYTES, decode_blocks

MAX_LINE_CHARACTERS = 64 << 20

_PAUSE_SECONDS = 0.005
_LINE_END = re.compile(r"\r\n?|\n")

Line = tuple[int, str]


def numbered_lines(
    blocks: Iterable[str | None], source: str | PathLike[str]
) -> Iterator[Line | None]:
    """The lines without their ends. `None`, for a pause in the stream, is passed on."""
    number, size, after_return = 0, 0, False
    unfinished: list[str] = []
    for block in blocks:
        if block is None:
            yield None
        if not block:
            continue
        # A CRLF may be split between two blocks.
        *ended, rest = _LINE_END.split(block.removeprefix("\n") if after_return else block)
        after_return = block.endswith("\r")
        for line in ended:
            number += 1
            # Files that were joined together keep their BOMs.
            yield number, "".join([*unfinished, line]).removeprefix("\ufeff")
            unfinished, size = [], 0
        unfinished.append(rest)
        if (size := size + len(rest)) > MAX_LINE_CHARACTERS:
            problem = "longer than the limit of 64 million characters a line; split it"
            raise InputError(problem, source, number + 1)
    if size:
        yield number + 1, "".join(unfinished).removeprefix("\ufeff")


def stream_lines(stream: BufferedIOBase, source: str | PathLike[str]) -> Iterator[Line | None]:
    """The lines of a pipe, and `None` whenever the next read may have to wait."""
    return numbered_lines(decode_blocks(_arriving(stream), source), source)


def _arriving(stream: BufferedIOBase) -> Iterator[bytes | None]:
    while True:
        if not _has_input(stream):
            yield None
        if not (block := stream.read1(BLOCK_BYTES)):
            return
        yield block


def _has_input(stream: BufferedIOBase) -> bool:
    try:
        return bool(select.select([stream], [], [], _PAUSE_SECONDS)[0])
    except (OSError, ValueError):  # Windows can ask this only of sockets.
        return False
