"""Rows of one sheet of an xlsx or xls workbook."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import IO, Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from ...errors import InputError
from ..column_names import caseless
from .header import Row

MAX_UNPACKED_BYTES = 1 << 30
MAX_CELLS = 50_000_000

_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
_FILLED_CELL = re.compile(rb""" r=["']([A-Z]+)(\d{1,12})["'][^>]*+(?<!/)>""")
_UNCOMPUTED = re.compile(
    rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f[^>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>'
)


def workbook_rows(data: bytes, path: Path, sheet: str | None) -> Iterator[Row]:
    try:
        if data.startswith(b"PK"):  # A sheet of an .xls file is small by its format.
            _check_archive(data, path)
        elif _ENCRYPTED in data:
            raise InputError("a password-protected workbook; save it without a password", path)
        chosen = _choose_sheet(CalamineWorkbook.from_filelike(io.BytesIO(data)), path, sheet)
        grid = chosen.to_python(skip_empty_area=False)
        _spread_merged_cells(grid, chosen)
    except BaseException as error:
        # calamine panics on some damaged files, and that class cannot be imported.
        if not isinstance(error, _DAMAGE) and type(error).__name__ != "PanicException":
            raise
        message = f"not a readable xlsx or xls workbook ({error}); save it again as xlsx or CSV"
        raise InputError(message, path) from None
    return _filled_rows(grid)


def _check_archive(data: bytes, path: Path) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
            raise InputError("unpacks to more than the limit of 1 GiB; split the workbook", path)
        for part in parts:
            if "worksheets/" in part.filename and part.filename.endswith(".xml"):
                with archive.open(part) as stream:
                    _check_sheet(stream, path)


def _check_sheet(stream: IO[bytes], path: Path) -> None:
    """Refuse what calamine would misread, or abort on: it allocates the cells' whole rectangle."""
    height = width = 0
    overlap = b""
    while chunk := stream.read(1 << 20):
        chunk, overlap = overlap + chunk, chunk[-1024:]
        if b"</f>" in chunk and (formula := _UNCOMPUTED.search(chunk)):
            problem = f"the formula in {formula[1].decode()} has no stored value"
            raise InputError(f"{problem}; open the workbook in a spreadsheet and save it", path)
        if cells := _FILLED_CELL.findall(chunk):
            height = max(height, *map(int, {row for _, row in cells}))
            width = max(width, *map(_column_number, {column for column, _ in cells}))
        if height * width > MAX_CELLS:
            problem = f"a sheet spans more than the limit of {MAX_CELLS:,} cells"
            raise InputError(f"{problem}; delete stray cells far from the table, or split it", path)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters[:8])))


def _choose_sheet(book: CalamineWorkbook, path: Path, wanted: str | None) -> CalamineSheet:
    # Programs keep their own records in "very hidden" sheets, which a user cannot even unhide.
    names = [s.name for s in book.sheets_metadata if s.visible != SheetVisibleEnum.VeryHidden]
    read = partial(book.get_sheet_by_name, load_merged_cells=True)
    if wanted is not None:
        matches = (
            [wanted] if wanted in names else [n for n in names if caseless(n) == caseless(wanted)]
        )
        if not matches:
            raise InputError(f"no sheet {wanted!r}; choose one of: {', '.join(names)}", path)
        return read(matches[0])
    filled = [name for name in names[1:] if read(name).height]
    first = read((names or book.sheet_names)[0])
    if len(filled) + bool(first.height) > 1:
        listed = ", ".join([first.name, *filled] if first.height else filled)
        raise InputError(f"several sheets are filled ({listed}); choose one with --sheet", path)
    return read(filled[0]) if filled else first


def _spread_merged_cells(grid: list[list[Any]], sheet: CalamineSheet) -> None:
    """A label merged down a column holds for each of its rows. A number counts only once."""
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        if left == right and top < len(grid) and left < len(grid[top]):
            value = grid[top][left]
            is_year = isinstance(value, float | int) and value in range(1900, 2100)
            if is_year or not isinstance(value, float | int):
                for row in grid[top + 1 : bottom + 1]:
                    row[left] = value


def _filled_rows(grid: list[list[Any]]) -> Iterator[Row]:
    for line, values in enumerate(grid, 1):
        cells = [value if type(value) is str else _as_text(value) for value in values]
        if any(map(str.strip, cells)):
            yield line, cells


def _as_text(value: object) -> str:
    if isinstance(value, float):
        # Excel shows 15 digits; further ones are binary noise.
        return str(int(value)) if value.is_integer() else f"{value:.15g}"
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    return str(value)
