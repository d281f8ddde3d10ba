"""Publication times as Chinese sites, feeds and exports write them."""

import re
import unicodedata
from contextlib import suppress
from datetime import date, datetime, time, timedelta, timezone
from email.utils import parsedate_to_datetime

from ...chinese.dates import DATE_ORDERS, NO_YEAR, read_date
from ...chinese.numerals import with_digits

_BEIJING = timezone(timedelta(hours=8))
_EPOCH = re.compile(r"(1\d{9})(?:\d{3})?(?:\.\d+)?")
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)?")
_ZONED = re.compile(r":\d\d(\.\d+)? ?(Z|[+-]\d\d:?\d\d|GMT|UTC)$")
YEAR_FIRST = re.compile(r"(?<!\d)((?:19|20)\d\d) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?)(?!\d)")
_CLOCK = re.compile(
    r"(?P<half>上午|凌晨|下午|晚上|晚间|晚)? ?(?P<h>\d\d?)[:时点](?P<m>\d\d)"
    r"(?:[:分](?P<s>\d\d))?(?: ?(?P<latin>[AP]M))?",
    re.IGNORECASE,
)
_IN_ADDRESS = re.compile(r"[/_t](20\d\d)[-/]?(\d\d)[-/]?(\d\d)(?=[/_.])")


def read_published(written: str, order: str | None = None) -> str | None:
    """ISO 8601 in Beijing time, or None. Without `order`, 01/02/2024 is not guessed at."""
    text = with_digits(unicodedata.normalize("NFKC", written[:200]).strip())
    try:
        moment = _exact_moment(text)
        if moment is None and (day := _day(text, order)):
            clock = _clock(text)
            return (day if clock is None else datetime.combine(day, clock)).isoformat()
    except ValueError:
        return None
    return moment.replace(tzinfo=None).isoformat(timespec="seconds") if moment else None


def published_in_address(url: str) -> str | None:
    if found := _IN_ADDRESS.search(url):
        with suppress(ValueError):
            return date(*map(int, found.groups())).isoformat()
    return None


def _exact_moment(text: str) -> datetime | None:
    if seconds := _EPOCH.fullmatch(text):
        return datetime.fromtimestamp(int(seconds[1]), _BEIJING)
    if digits := _COMPACT.fullmatch(text):
        return datetime.strptime(digits[0].ljust(14, "0"), "%Y%m%d%H%M%S")
    if _ZONED.search(text):
        for parse in (datetime.fromisoformat, parsedate_to_datetime):
            with suppress(ValueError):
                moment = parse(re.sub(r" ?UTC$", "+00:00", text) if text[4] == "-" else text)
                return moment.astimezone(_BEIJING) if moment.tzinfo else moment
    return None


def _day(text: str, order: str | None) -> date | None:
    if found := YEAR_FIRST.search(text):
        return date(*map(int, found.groups()))
    spans = {read_date(text, one) for one in ([order] if order else DATE_ORDERS)}
    days = [span.first for span in spans if span and span.first == span.last]
    return days[0] if len(days) == 1 and days[0].year != NO_YEAR else None


def _clock(text: str) -> time | None:
    found = _CLOCK.search(text)
    if not found:
        return None
    hour, half = int(found["h"]), (found["half"] or found["latin"] or "").upper()
    if half in ("AM", "凌晨"):
        hour %= 12
    elif half not in ("", "上午") and hour < 12:
        hour += 12
    with suppress(ValueError):
        return time(hour, int(found["m"]), int(found["s"] or 0))
    return None
