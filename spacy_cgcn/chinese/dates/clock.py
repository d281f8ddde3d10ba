"""A time of day: 14:30, 下午2点半, 晚8时, 9:05 PM."""

import re
from contextlib import suppress
from datetime import time

from ..numerals import whole_number

PART_OF_DAY = "凌晨|[清早]晨|早[上间]?|晨|[上中下正]午|午后|傍晚|晚[上间]?|深夜|夜[里间晚]?"

_N = r"(?:\d\d?|[零一二三四五六七八九十两]{1,3})"
CLOCK = re.compile(
    rf"(?P<part>{PART_OF_DAY})? ?(?<!\d)(?P<hour>{_N})"
    rf"(?::(?=\d\d)|[时点])(?:(?P<half>半)|(?P<quarters>[一三])刻|(?P<minute>{_N})分?"
    rf"(?::?(?P<second>\d\d)秒?)?)?(?: ?(?P<latin>[AaPp])[Mm])?"
)


def clock_time(found: re.Match[str], part: str | None = None) -> time | None:
    """A match of `CLOCK` on the 24-hour clock. `part` is a 下午 that was said earlier."""
    hour, minute = whole_number(found["hour"]), whole_number(found["minute"] or "0")
    if hour is None or minute is None:
        return None
    if found["half"] or found["quarters"]:
        minute = 30 if found["half"] else 15 if found["quarters"] == "一" else 45
    part = found["part"] or (found["latin"] or "").upper() or part or ""
    if part in ("A", "凌晨"):
        hour %= 12
    elif part.startswith(("晚", "夜", "深")) and (hour < 5 or hour == 12):
        return None  # Past midnight, and so on another day than the one named.
    elif part in ("中午", "正午"):
        hour += 12 * (hour < 3)
    elif part.startswith(("P", "下", "午", "傍", "晚", "夜", "深")) and hour < 12:
        hour += 12
    with suppress(ValueError):
        return time(hour, minute, int(found["second"] or 0))
    return None
