"""Telling the encoding of bytes, among those that people save Chinese in."""

import chardet

_ENCODINGS = ["utf-8", "utf-8-sig", "gb18030", "big5hkscs", "utf-16", "utf-16-le", "utf-16-be"]


def encoding_of(data: bytes) -> str:
    """A codec's name. What fits none is decoded as UTF-8, which shows where it is damaged."""
    # PaddleNLP's corpora separate with U+0002, which chardet takes for a sign of binary data.
    sample = data[:200_000].replace(b"\x02", b" ")
    found = chardet.detect(
        sample, include_encodings=_ENCODINGS, no_match_encoding="utf-8", compat_names=False
    )
    return found["encoding"] or "utf-8"
