"""Dates in running text, counted from the day of writing: 昨晚, 去年5月, 下下周六, 8日至10日.

Relative words are replaced by what they stand for, and `read_date` reads the result. Text is
expected folded: half-width and simplified.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta

from ..numerals import NUMERAL, whole_number, with_digits
from .absolute import DateRange, read_date
from .clock import PART_OF_DAY

_STEPS = {
    "大前": -3, "前": -2, "上上": -2, "去": -1, "昨": -1, "上": -1, "今": 0, "本": 0, "这": 0,
    "明": 1, "下": 1, "后": 2, "下下": 2, "大后": 3,
}  # fmt: skip
_WEEKDAYS = "一二三四五六日"
_THIRDS = {"上旬": (1, 10), "中旬": (11, 20), "下旬": (21, 31)}

_YEAR_WORD = "大?[前后]|[今去明]"
_STEP_WORD = "上上|下下|[本这上下]"
_WEEK = "(?:周|星期|礼拜)"
_WEEKDAY = f"[{_WEEKDAYS}天]"
_TO = r"[-—–~至到]{1,2}"
_N = rf"(?:\d\d?|{NUMERAL})"

_NEAR_DAY = re.compile(rf"(大?[前后](?=天)|前(?=[日晚夜])|[今昨明])[天日]?(?:{PART_OF_DAY})?")
_IN_WEEK = re.compile(rf"(?:({_STEP_WORD})个?)?{_WEEK}({_WEEKDAY})?")
_NTH_WEEKDAY = re.compile(rf"(.+月)份?的?(?:第({_N})|最后一)个{_WEEK}({_WEEKDAY})")
_WEEKDAY_AFTER = re.compile(rf"(?<=[日号])\(?{_WEEK}({_WEEKDAY})\)?$")
_VAGUE_END = re.compile(r"(?<=[年月])份?(?:[年月]?[初底末]|年[中终内]|全年)$")
_MONTH_AND_DAY = r"\d\d?月份?(?:\d\d?[日号])?"
_IN_YEAR = rf"度?|{_MONTH_AND_DAY}|[上下]半年|第?[1-4]季度|[Qq][1-4]"
_CALENDAR = re.compile(rf"\d{{4}}(?:年(?:{_IN_YEAR})|([-/.])\d\d?\1\d\d?|[Qq][1-4]|[Hh][12])")

# What names one day, or a run of days. Lunar dates are matched only so that they are passed over.
DAY_PHRASE = re.compile(
    rf"(?<![\d第.:])(?:[农阴旧藏]历)?"
    rf"(?:(?:(?:\d{{4}}|{NUMERAL}|{_YEAR_WORD})年)?(?:{_N}|(?:{_STEP_WORD})个?)月"
    rf"(?:{_N}(?:[日号]|(?={_TO}\d))|份?的?(?:第{_N}|最后一)个{_WEEK}{_WEEKDAY})"
    rf"|\d\d?(?:日(?![元本均游])|号(?=[,在晚]|[上下]午|凌晨)|(?={_TO}\d\d?日)))"
    rf"(?:{_TO}(?:(?:\d{{4}}年)?{_N}月)?{_N}[日号])?"
    r"|20\d\d[-/.]\d\d?[-/.]\d\d?(?!\d)"
    r"|(?<![如至当迄])(?:[今昨明][天日晚晨早夜]|昨|大[前后]天"
    r"|(?<![之此目赛提日年当以眼空从])前(?:[天晚]|日(?![本元益渐常程期]))"
    r"|(?<=[^比开]赛)前[天日晚](?=[在于])"  # 锦标赛前日在南京举行
    r"|(?<![最之此赛])后天)"
    rf"|(?:(?:{_STEP_WORD})个?)?(?<![每一两\d]){_WEEK}{_WEEKDAY}(?![度次])"
)


@dataclass(frozen=True)
class Viewpoint:
    """What a phrase is read from."""

    today: date | None = None
    ahead: bool = False  # The text looks to the future, as with 将于.
    guess: bool = False  # Take the likeliest year, month or week where it is not certain.


def read_phrase(phrase: str, view: Viewpoint) -> list[DateRange]:
    """The date in `phrase`, or both ends of a range; nothing unless all of it is understood."""
    text = with_digits(phrase.replace(" ", "").removeprefix("公元"))
    with suppress(ValueError, OverflowError):  # A day that no calendar has.
        if single := _single(text, view):
            return [single]
        for joint in re.finditer(_TO, text):
            if ends := _ends(text[: joint.start()], text[joint.end() :], view):
                return ends
    return []


def _ends(left: str, right: str, view: Viewpoint) -> list[DateRange]:
    if left[-1:].isdecimal() and (unit := re.match(r"\d+([年月日号]|$)", right)):
        left += unit[1] or "年"  # 8至10日, 2019-2021
        right += "" if unit[1] else "年"
    start = _single(left, view)
    if start is None or re.match(_WEEK, right):  # 周一至周五 is a habit.
        return []
    if re.fullmatch(_MONTH_AND_DAY + r"|\d\d?[日号]", right):
        view = replace(view, today=start.first, ahead=True, guess=True)
    end = _single(right, view)
    return [start, end] if end and start.last < end.first else []


def _single(text: str, view: Viewpoint) -> DateRange | None:
    if weekday := _WEEKDAY_AFTER.search(text):
        day = _single(text[: weekday.start()], view)
        return day if day and day.first.weekday() == _weekday(weekday[1]) else None
    text = _VAGUE_END.sub("", text)
    if text[-2:] in _THIRDS and (month := _month(text[:-2], view)):
        first, last = (min(day, month.last.day) for day in _THIRDS[text[-2:]])
        return DateRange(month.first.replace(day=first), month.first.replace(day=last))
    if (found := _NTH_WEEKDAY.fullmatch(text)) and (month := _month(found[1], view)):
        return _nth_weekday(month, found[2], found[3])
    if _CALENDAR.fullmatch(text):
        return read_date(text)
    return _relative(text, view.today, view) if view.today else None


def _month(text: str, view: Viewpoint) -> DateRange | None:
    return _single(text, view) if text.endswith("月") else None


def _relative(text: str, today: date, view: Viewpoint) -> DateRange | None:
    if found := _NEAR_DAY.fullmatch(text):
        return _day(today + timedelta(_STEPS[found[1]]))
    if found := _IN_WEEK.fullmatch(text):
        return _in_week(found[1], found[2], today, view)
    if found := re.fullmatch(rf"({_YEAR_WORD}|本)(年.*)", text):
        return _single(f"{today.year + _STEPS[found[1]]}{found[2]}", view)
    if found := re.fullmatch(rf"({_STEP_WORD})个?(月.*)", text):
        return _single(_month_from(today, _STEPS[found[1]]) + found[2][1:], view)
    if re.fullmatch(r"\d\d?[日号]", text):
        return _closest([_month_from(today, step) + text for step in (-1, 0, 1)], today, view, 7)
    if text and text != "度" and re.fullmatch(_IN_YEAR, text):
        return _closest([f"{today.year + step}年{text}" for step in (-1, 0, 1)], today, view, 92)
    return None


def _month_from(today: date, step: int) -> str:
    year, month = divmod(today.year * 12 + today.month - 1 + step, 12)
    return f"{year}年{month + 1}月"


def _closest(spellings: list[str], today: date, view: Viewpoint, reach: int) -> DateRange | None:
    """Chooses among the last, this and the next year (or month), for a date that leaves it out.

    A date within `reach` days is certain if it lies on the side that the text looks to.
    """
    previous, current, following = map(read_date, spellings)

    def distance(found: DateRange) -> int:
        return max((found.first - today).days, 0) + min((found.last - today).days, 0)

    def cost(found: DateRange) -> float:
        days = distance(found)  # Unless it looks ahead, news is rather about the past.
        return abs(days) * (1 if (days >= 0) == view.ahead else 12 if view.ahead else 1.5)

    best = min(filter(None, (previous, current, following)), key=cost, default=None)
    if best is None or view.guess:
        return best
    days = distance(best)
    if best is current:  # The usual meaning, so it may be further off, or unannounced.
        return best if abs(days) <= 2 * reach else None
    return best if abs(days) <= reach and (days > 0) == view.ahead else None


def _in_week(step: str | None, name: str | None, today: date, view: Viewpoint) -> DateRange | None:
    monday = today + timedelta(7 * _STEPS[step or "本"] - today.weekday())
    if not name:
        return DateRange(monday, monday + timedelta(6)) if step else None
    day = monday + timedelta(_weekday(name))
    if step or day == today or (day > today) == view.ahead:
        return _day(day)
    return _day(day + timedelta(7 if view.ahead else -7)) if view.guess else None


def _nth_weekday(month: DateRange, nth: str | None, name: str) -> DateRange | None:
    days = [day for day in _days(month) if day.weekday() == _weekday(name)]
    number = whole_number(nth) if nth else len(days)
    return _day(days[number - 1]) if number and number <= len(days) else None


def _days(month: DateRange) -> Iterator[date]:
    return (month.first.replace(day=day) for day in range(1, month.last.day + 1))


def _weekday(name: str) -> int:
    return _WEEKDAYS.index(name.replace("天", "日"))


def _day(day: date) -> DateRange:
    return DateRange(day, day)
