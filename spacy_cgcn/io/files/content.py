"""One input's bytes, and their text, read a block at a time."""

import codecs
import logging
import re
import tarfile
from collections.abc import Iterable, Iterator
from io import BufferedIOBase
from itertools import chain
from os import PathLike
from pathlib import PurePath
from typing import IO, cast

from ...errors import InputError
from .archives import DAMAGE, describe_damage
from .charset import encoding_of
from .signatures import require_text

MAX_TEXT_FILE_BYTES = 1 << 30
BLOCK_BYTES = 1 << 20

# Stands for bytes that are no character. Half of a surrogate pair is in no decoded text.
UNDECODABLE = "\udfff"
UNDECODABLE_REASON = "cut off, or not UTF-8, GBK, Big5 or UTF-16; save the file again as UTF-8"

_HEAD_BYTES = 1 << 16
_BEYOND_ASCII = re.compile(rb"[\0\x80-\xff]")

codecs.register_error("cgcn.mark", lambda error: (UNDECODABLE, cast(UnicodeDecodeError, error).end))
logger = logging.getLogger(__name__)


class Content:
    """A file or an archive's member. `head` may be looked at; then it can be read once."""

    def __init__(self, stream: IO[bytes], source: str) -> None:
        self.source = source
        self.suffix = PurePath(source).suffix.lower()
        self._is_cut = False
        self._rest = self._blocks(cast(BufferedIOBase, stream))
        self.head = b""
        while len(self.head) < _HEAD_BYTES and (block := next(self._rest, b"")):
            self.head += block

    def _blocks(self, stream: BufferedIOBase) -> Iterator[bytes]:
        try:
            yield from iter(lambda: stream.read1(BLOCK_BYTES), b"")
        except (EOFError, tarfile.ReadError):
            self._is_cut = True
        except DAMAGE as error:
            raise InputError(describe_damage(error), self.source) from None

    def start(self) -> str:
        """The text of the first few thousand characters, to recognise a layout by."""
        return "".join(filter(None, decode_blocks([self.head[:_HEAD_BYTES]], self.source)))

    def read(self, limit: int = MAX_TEXT_FILE_BYTES) -> bytes:
        data = b"".join(self._limited(limit))
        if self._is_cut:
            raise InputError("the archive is cut off here; copy it again", self.source)
        return data

    def text_blocks(self, limit: int | None = None) -> Iterator[str]:
        """The text in pieces, with `UNDECODABLE` for bad bytes and for an archive's cut end."""
        yield from filter(None, decode_blocks(self._limited(limit), self.source))
        if self._is_cut:
            yield UNDECODABLE

    def text(self) -> str:
        return checked_text(self.text_blocks(MAX_TEXT_FILE_BYTES), self.source)

    def _limited(self, limit: int | None) -> Iterator[bytes]:
        size = 0
        for block in chain([self.head], self._rest):
            size += len(block)
            if limit is not None and size > limit:
                raise too_large(limit, self.source)
            yield block


def too_large(limit: int, source: str | PathLike[str]) -> InputError:
    size = f"{limit >> 30} GiB" if limit >> 30 else f"{limit >> 20} MiB"
    return InputError(f"larger than the limit of {size}; split the file", source)


def decode_blocks(
    blocks: Iterable[bytes | None], source: str | PathLike[str]
) -> Iterator[str | None]:
    """Decode a stream. `None` says that the stream pauses, and is passed on."""
    decoder, held, offset = None, b"", 0
    for block in blocks:
        if decoder:
            yield None if block is None else decoder.decode(block)
            continue
        held += block or b""
        if len(held) >= _HEAD_BYTES or (block is None and held.endswith((b"\n", b"\r"))):
            if not offset:
                require_text(held, source)
            # ASCII is the same in every encoding, and tells nothing about what follows.
            found = _BEYOND_ASCII.search(held)
            plain = len(held) if not found else found.start() if found.start() > 1000 else 0
            yield held[:plain].decode()
            held, offset = held[plain:], offset + plain
            if held and (block is None or len(held) >= _HEAD_BYTES):
                decoder = _decoder(held)
                yield decoder.decode(held).removeprefix("\ufeff")
        if block is None:
            yield None
    if decoder:
        yield decoder.decode(b"", final=True)
    else:
        if not offset:
            require_text(held, source)
        yield _decoder(held).decode(held, final=True).removeprefix("\ufeff")


def _decoder(data: bytes) -> codecs.IncrementalDecoder:
    return codecs.getincrementaldecoder(encoding_of(data))("cgcn.mark")


def checked_text(blocks: Iterable[str | None], source: str | PathLike[str]) -> str:
    """The whole text. A cut last character is left out with a notice; other damage is refused."""
    marked = "".join(filter(None, blocks))
    text = marked.removesuffix(UNDECODABLE).removesuffix(UNDECODABLE)  # The second: a cut archive.
    if (at := text.find(UNDECODABLE)) >= 0 or (marked and not text):
        problem = "not UTF-8, GBK, Big5 or UTF-16 text; save it as UTF-8"
        raise InputError(problem, source, text.count("\n", 0, at) + 1)
    if len(text) < len(marked):
        logger.warning("%s: the file is cut off; it was read up to the cut", source)
    return text
