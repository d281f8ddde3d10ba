"""A calendar date, as a range of days: 2023, 2023Q2, 2023年4月, 4月12日, 12/4/2023, 45028."""

import re
import unicodedata
from calendar import monthrange
from datetime import date, timedelta
from typing import NamedTuple

from ..numerals import with_digits

NO_YEAR = 4  # Stands in for a missing year. A leap year, so that 2月29日 can be read.
DATE_ORDERS = ("ymd", "dmy", "mdy")

_TIME_OF_DAY = re.compile(
    r"[T\s]*(?:[上下]午\s*)?\d?\d[:：时点]\d\d分?(?::?\d\d秒?(?:[.,]\d+)?)?(?:\s*[AaPp][Mm])?"
    r"(?:\s*(?:Z|UTC|GMT|CST))?(?:\s*[+-]\d\d:?\d\d(?![-/\d]))?"
)
EPOCH = re.compile(r"(1\d{9})(?:\d{3})?(?:\.\d+)?")
_BEIJING_SECONDS = 8 * 3600
_MONTH_NAMES = "jan feb mar apr may jun jul aug sep oct nov dec"
_MONTHS = _MONTH_NAMES.split()
_MONTH = rf"(?P<m>{'|'.join(_MONTHS)})(?:r?uary|ch|il|e|y|ust|t|t?ember|ober)?\.?"
_DAY = r"(?P<d>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<y>(?:1[89]|2[01])\d\d)"
_WEEKDAY = re.compile(
    r"\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*\b[,.]?|\(?(星期|周)[一二三四五六日天]\)?"
)
# A range or an alternative counts as the first date that it names.
_REST = r"(?:\s*(?:[~—–至到或、]|-(?<=[日月年]-)|\s-\s|[上中下]旬|初|底).*)?"
_FORMS = [
    re.compile(form + _REST)
    for form in (
        rf"{_YEAR}(?P<s>[-/. _]) ?(?P<m>\d\d?)(?:(?P=s) ?(?P<d>\d\d?))?\.?",
        r"(?:(?P<y>[012]\d{3}) ?年 ?)?(?P<m>\d\d?) ?月份?"
        r"(?: ?(?P<d>\d\d?) ?[日号]?(?:-\d\d?日)?)?",
        r"(?P<y>[012]\d{3})年度?",
        rf"{_YEAR}(?:(?P<m>\d\d)(?P<d>\d\d)?)?",
        rf"(?:{_YEAR}[-年 ]*)?(?:q|第(?=\d季)|(?=\d季))(?P<q>[1-4])(?:季度?)?",
        rf"q(?P<q>[1-4])[- /]{_YEAR}",
        rf"{_YEAR}[-年 ]*(?:h|(?=.半))(?P<h>[12上下])(?:半年)?",
        rf"{_YEAR}(?:[-/](?:1[89]|2[01])\d\d(?:赛季|年度?)?|(?:[-/]\d\d)?赛季)",
        rf"{_YEAR}(?P<s>[-/.]?)(?P<m>\d\d)(?P=s)(?P<d>\d\d)-\d{{4}}(?P=s)\d\d(?P=s)\d\d",
        rf"(?P<m>\d\d?)[-/]{_YEAR}",
        rf"(?:{_DAY}[- /.]*)?{_MONTH}(?:[- /,]+{_YEAR})?",
        rf"{_DAY}[- ]{_MONTH}[- ](?P<y>\d\d)",
        rf"{_MONTH} ?{_DAY}(?:[, ]+{_YEAR})?",
    )
]
_UNORDERED = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d?)")
_EXCEL_SERIAL = re.compile(r"([345]\d{4})(?:\.\d+)?")


class DateRange(NamedTuple):
    first: date
    last: date

    def isoformat(self) -> str:
        """2024, 2024-12, 2024-12-27, or an interval such as 2024-07/2024-09."""
        first, last = self
        length = len("2024-12-27")
        if first.day == 1 and last.day == monthrange(last.year, last.month)[1]:
            length = len("2024" if (first.month, last.month) == (1, 12) else "2024-12")
        return "/".join(dict.fromkeys(day.isoformat()[:length] for day in self))


def without_time(cell: str) -> str:
    """The cell's date alone, so that a million timestamps become a few thousand days."""
    if cell[10:11] in (" ", "T") and cell[4] == "-" == cell[7] and cell[13:14] == ":":
        return cell[:10]
    if len(cell) > 60:
        return cell
    if seconds := EPOCH.fullmatch(cell):
        return str(date(1970, 1, 1) + timedelta(seconds=int(seconds[1]) + _BEIJING_SECONDS))
    return _TIME_OF_DAY.sub("", cell)


def read_date(cell: str, order: str = "ymd") -> DateRange | None:
    """`order` settles forms such as 01/02/2024, and no others."""
    text = _tidy(cell)
    if parts := _UNORDERED.fullmatch(text):
        fields = dict(zip(order, parts.group(1, 3, 4), strict=True))
        return _range(**fields) if len(fields["y"]) > 1 else None
    if serial := _EXCEL_SERIAL.fullmatch(text):
        day = date(1899, 12, 30) + timedelta(int(serial[1]))
        return DateRange(day, day)
    match = next(filter(None, (form.fullmatch(text) for form in _FORMS)), None)
    return _range(**match.groupdict()) if match else None


def needs_order(cell: str) -> bool:
    return bool(_UNORDERED.fullmatch(_tidy(cell)))


def _tidy(cell: str) -> str:
    text = without_time(unicodedata.normalize("NFKC", cell[:100]).strip().lstrip("'")).lower()
    text = with_digits(_WEEKDAY.sub("", text))
    return " ".join(text.split()).removesuffix(".0").rstrip(",")


def _range(**fields: str | None) -> DateRange | None:
    y, m, d, q, half = map(fields.get, "ymdqh")
    year = NO_YEAR if not y else int(y) if len(y) == 4 else 1970 + (int(y) - 70) % 100
    if m:
        first = last = _MONTHS.index(m) + 1 if m in _MONTHS else int(m)
    elif half:
        first, last = (1, 6) if half in "1上" else (7, 12)
    else:
        first, last = (3 * int(q) - 2, 3 * int(q)) if q else (1, 12)
    try:
        days = (int(d), int(d)) if d else (1, monthrange(year, last)[1])
        return DateRange(date(year, first, days[0]), date(year, last, days[1]))
    except ValueError:
        return None


def written(day: date) -> str:
    """ISO 8601, but only the month and day where the year is missing."""
    return day.isoformat().removeprefix(f"{NO_YEAR:04}-")
