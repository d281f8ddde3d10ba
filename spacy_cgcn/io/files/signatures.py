"""Telling a file's format from its first bytes, to refuse it by name where it is not text."""

import re
from os import PathLike

from ...errors import InputError

_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_WORD_PARTS = (b"word/", "WordDocument".encode("utf-16-le"))
_WORD_SUFFIXES = (".doc", ".docx", ".wps")
_AS_TEXT, _AS_TABLE = "save it as plain text", "export it as CSV or JSON lines"
_FORMATS = {
    rb"(\xef\xbb\xbf)?\{\\rtf": f"an RTF document; {_AS_TEXT}",
    rb"%PDF-": f"a PDF document; {_AS_TEXT}",
    rb"PAR1\x15": f"a Parquet file; {_AS_TABLE}",
    rb"ARROW1\0": f"an Arrow file; {_AS_TABLE}",
    rb"SQLite format 3\0": f"an SQLite database; {_AS_TABLE}",
    rb"Rar!\x1a": "a RAR archive; unpack it, or pack it as zip",
    rb"7z\xbc\xaf": "a 7z archive; unpack it, or pack it as zip",
    rb"\x28\xb5\x2f\xfd": "a Zstandard file; unpack it, or pack it with gzip",
    rb"\x1f\x8b\x08": "a gzip file; end its name in .gz",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture; give its text",
}


def is_workbook(head: bytes, source: str | PathLike[str]) -> bool:
    """By content, because sites export CSV under the name .xls and people rename files."""
    return head.startswith((_ZIP, _OLD_OFFICE)) and not _is_word(head, source)


def require_text(head: bytes, source: str | PathLike[str]) -> None:
    if _is_word(head, source):
        raise InputError(f"a Word document; {_AS_TEXT}", source)
    if is_workbook(head, source):
        remedy = "end its name in .zip or .xlsx, or save it as plain text"
        raise InputError(f"an archive or an Office file, not text; {remedy}", source)
    for signature, message in _FORMATS.items():
        if re.match(signature, head):
            raise InputError(message, source)


def _is_word(head: bytes, source: str | PathLike[str]) -> bool:
    if not head.startswith((_ZIP, _OLD_OFFICE)):
        return False
    if str(source).lower().endswith(_WORD_SUFFIXES):
        return True
    is_spreadsheet = b"xl/" in head or "Workbook".encode("utf-16-le") in head
    return not is_spreadsheet and any(part in head for part in _WORD_PARTS)
