"""Numbers as tables write them: 1,234.5, 1 234,5, 1.2千万, 12%, and blanks such as N/A."""

import math
import re
import unicodedata
from collections.abc import Sequence
from typing import Any

from .numerals import read_numeral

# Inside these bounds no ratio, square or sum of volumes overflows.
VOLUME_RANGE = "0, or a number from 1e-50 to 1e50"

_BLANK = re.compile(r"[-—–/.\\]*|#?n/?a|nan|null|none|无|暂无|缺失")
_NUMBER = re.compile(
    r"(?P<sign>[-+]?)[¥$€£]? ?(?P<digits>[-+]?[\d.,' ]*\d\.?)(?P<exponent>e[-+]?\d{1,3})? ?"
    r"(?P<scale>[十百千]?万?亿?|[wk])\+? ?(?:[%¥$€£元次人篇条场个]|人次)?"
)
_LATIN_SCALES = str.maketrans("kw", "千万")
_VARIANTS = str.maketrans("−’萬億", "-'万亿")
_FOOTNOTE = re.compile(r"(?<=.)(?:[①-⒛❶-❿¹²³⁰⁴-⁹*＊†‡]|[\[［【(（](?:注 ?\d?|\d)[\]］】)）]){1,3}$")
_WITH_POINT = re.compile(r"[-+]?(\d*|[1-9]\d{0,2}([,' ]\d{3})+)(\.\d*)?")
_THOUSANDS_POINT = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_WITH_COMMA = re.compile(r"[-+]?(\d*|[1-9]\d{0,2}([.' ]\d{3})+)(,\d+)?")


def is_volume(number: Any) -> bool:
    return bool(number == 0 or 1e-50 <= number <= 1e50)


def read_numbers(cells: Sequence[str]) -> list[float | None]:
    """NaN for a blank and None for what is no number.

    1,234 is over a thousand, unless the column shows a decimal comma and no decimal point.
    """
    odd = {cell: _tidy(cell) for cell in cells if not _is_plain(cell)}
    digits = [match["digits"] for match in map(_NUMBER.fullmatch, odd.values()) if match]
    comma = any(_only(_WITH_COMMA, _WITH_POINT, text) for text in digits) and not any(
        _only(_WITH_POINT, _WITH_COMMA, text) for text in digits + [c for c in cells if "." in c]
    )
    return [
        _read(odd.get(cell, cell), comma) if comma or cell in odd else float(cell) for cell in cells
    ]


def thousands_or_decimal(cells: Sequence[str]) -> str | None:
    """A cell such as 1.324, if every point is like it and the whole numbers are far larger."""
    pointed = [cell for cell in cells if "." in cell]
    if not pointed or not all(map(_THOUSANDS_POINT.fullmatch, pointed)):
        return None
    whole = [float(cell) for cell in cells if cell.isdecimal()]
    return pointed[0] if whole and min(map(float, pointed)) * 10 < max(whole) < 1000 else None


def _is_plain(cell: str) -> bool:
    return cell.replace(".", "", 1).isdecimal()


def _only(form: re.Pattern[str], other: re.Pattern[str], digits: str) -> bool:
    return bool(form.fullmatch(digits)) and not other.fullmatch(digits)


def _tidy(cell: str) -> str:
    # Before NFKC, which would turn the ① of 50① into a digit.
    text = unicodedata.normalize("NFKC", _FOOTNOTE.sub("", cell.strip()))
    return text.strip().lstrip("'").lower().translate(_VARIANTS)


def _read(text: str, decimal_comma: bool) -> float | None:
    if _BLANK.fullmatch(text):
        return math.nan
    match = _NUMBER.fullmatch(text) if len(text) < 100 else None
    form, decimal_mark = (_WITH_COMMA, ",") if decimal_comma else (_WITH_POINT, ".")
    if not match or not form.fullmatch(match["digits"]):
        return None
    digits = re.sub(rf"[^\d{decimal_mark}]", "", match["digits"]).replace(",", ".")
    scale = read_numeral("1" + match["scale"].translate(_LATIN_SCALES))
    exponent = int((match["exponent"] or "e0")[1:]) + (scale.adjusted() if scale else 0)
    sign = "-" if "-" in match["sign"] + match["digits"] else ""
    return float(f"{sign}{digits}e{exponent}")
