"""Publication times as Chinese sites, feeds and exports write them."""

import re
import unicodedata
from contextlib import suppress
from datetime import date, datetime, timedelta, timezone
from email.utils import parsedate_to_datetime

from ..numerals import with_digits
from .absolute import DATE_ORDERS, EPOCH, NO_YEAR, read_date
from .clock import CLOCK, clock_time

YEAR_FIRST = re.compile(r"(?<!\d)((?:19|20)\d\d) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?)(?!\d)")

_BEIJING = timezone(timedelta(hours=8))
_COMPACT = re.compile(r"(?:19|20)\d{10}(?:\d\d)?")
_ZONED = re.compile(r":\d\d(\.\d+)? ?(Z|[+-]\d\d:?\d\d|GMT|UTC)$")
_SHORT_YEAR = re.compile(r"(?<!\d)(\d\d)年(\d\d?)月(\d\d?)[日号]")


def read_timestamp(written: str, order: str | None = None) -> str | None:
    """ISO 8601 in Beijing time, or None. Without `order`, 01/02/2024 is not guessed at."""
    text = with_digits(unicodedata.normalize("NFKC", written[:200]).strip())
    try:
        moment = _exact_moment(text)
        if moment is None and (day := _day(text, order)):
            clock = (found := CLOCK.search(text)) and clock_time(found)
            return (datetime.combine(day, clock) if clock else day).isoformat()
    except ValueError:
        return None
    return moment.replace(tzinfo=None).isoformat(timespec="seconds") if moment else None


def _exact_moment(text: str) -> datetime | None:
    if seconds := EPOCH.fullmatch(text):
        return datetime.fromtimestamp(int(seconds[1]), _BEIJING)
    if _COMPACT.fullmatch(text):
        return datetime.strptime(text.ljust(14, "0"), "%Y%m%d%H%M%S")
    if _ZONED.search(text):
        for parse in (datetime.fromisoformat, parsedate_to_datetime):
            with suppress(ValueError):
                moment = parse(re.sub(r" ?UTC$", "+00:00", text) if text[4] == "-" else text)
                return moment.astimezone(_BEIJING) if moment.tzinfo else moment
    return None


def _day(text: str, order: str | None) -> date | None:
    if found := YEAR_FIRST.search(text):
        return date(*map(int, found.groups()))
    if found := _SHORT_YEAR.search(text):
        text, order = "-".join(found.groups()), "ymd"
    ranges = {read_date(text, one) for one in ([order] if order else DATE_ORDERS)}
    days = [found.first for found in ranges if found and found.first == found.last]
    return days[0] if len(days) == 1 and days[0].year != NO_YEAR else None
