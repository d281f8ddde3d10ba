"""A tagged date or time as ISO 8601. The words around it say whether it can be trusted."""

import re
from dataclasses import replace
from datetime import date, time

from ..numerals import NUMERAL, with_digits
from .clock import CLOCK, PART_OF_DAY, clock_time
from .phrases import DAY_PHRASE, Viewpoint, read_phrase

_AHEAD = re.compile(r"将|定于|拟于|计划|预计|预定|有望")
_CLAUSE_END = re.compile(r"[,;。!?\n]")
_ZONE = re.compile(r"^(?:北京|当地)时间")
_TIME_AFTER = re.compile(rf"(?<=[日号天一二三四五六])(?:{PART_OF_DAY})$")
_OTHER_CALENDAR = re.compile(r"(?:[农阴旧夏藏回佛兰]历|[公西纪]元前|民国|[^\w]前|^前|闰)[^,。]?$")
_RECURS = re.compile(r"(?:每[^,。]{0,4}|逢|历年|往年|财年|(?:一般|通常)[^,。]{0,2})$")
# 连续5日, 3日内, 2000年历史
_LENGTH_BEFORE = re.compile(r"(?:连续|持续|长达|超过|距今|历时|历经|为期|[近约逾满第前后])$")
_LENGTH_AFTER = re.compile(r"[之以]?[内前后]|均|线|年化|游|的?(?:历史|时间)|之久")
# 如今天, 半个世纪后的今天: nowadays.
_NOWADAYS = re.compile(r"(?:[的如]|直[到至]|时至|到了|发展到|即)$")
_ANY_YEAR = re.compile(
    r"(?<!\d)(?:\d{4}|[〇○零一二三四五六七八九]{4}|[今去明前同当次翌该])年(?![代轻龄])"
)
_ANY_MONTH = re.compile(rf"(?:(?<!\d)\d\d?|{NUMERAL}|[上下同当次]个?)月")
_OLD_CALENDAR_ENDS = 1912


def looks_ahead(before: str, after: str) -> bool:
    """Whether the clause around a date speaks of the future."""
    clause = _CLAUSE_END.split(before)[-1][-8:] + _CLAUSE_END.split(after)[0][:6]
    return bool(_AHEAD.search(clause))


def date_value(before: str, phrase: str, after: str, today: date | None) -> str | None:
    """`phrase` is a date, a time of day, or one and then the other. All text is folded."""
    phrase = _ZONE.sub("", phrase.replace(" ", ""))
    if clock := CLOCK.search(phrase):
        return _moment(before, phrase, clock, after, today)
    return _days(before, _TIME_AFTER.sub("", phrase), after, today)


def _days(before: str, phrase: str, after: str, today: date | None) -> str | None:
    before, after = before.rstrip(" "), after.lstrip(" ")
    if _OTHER_CALENDAR.search(before) or _is_not_a_date(before, phrase, after):
        return None
    if re.fullmatch(r"(?:19|20)\d\d", phrase):
        phrase += "年"
    # A shorter year is a length of time, unless an era or a month shows otherwise.
    phrase = re.sub(r"^公元(?=\d{3}年)|^(?=\d{3}年\d+月)", "0", phrase)
    view = Viewpoint(today, looks_ahead(before, after))
    ends = read_phrase(phrase, view)
    if not ends or ends[0].first.year > 2100:
        return None
    if ends[0].first.year < _OLD_CALENDAR_ENDS and re.search(f"{NUMERAL}月", phrase):
        return None
    if _may_continue(before, phrase, ends[0].first, view):
        return None
    first, last = ends[0].isoformat().split("/")[0], ends[-1].isoformat().split("/")[-1]
    return first if first == last else f"{first}/{last}"


def _is_not_a_date(before: str, phrase: str, after: str) -> bool:
    """A habit, a length of time, a lunar month or a figure of speech, in the form of a date."""
    if re.fullmatch(r"\d\d?(?:\D\d\d?)?日|\d\d00年", phrase) and (
        _LENGTH_BEFORE.search(before) or _LENGTH_AFTER.match(after)
    ):
        return True
    if re.fullmatch(r"[今明昨][天日]?", phrase):
        return phrase in ("今", "明") or bool(_NOWADAYS.search(before))
    if re.fullmatch(f"{NUMERAL}[日月]|[一二三四五六七八九两]+百.*", phrase):
        return True
    return "年" not in phrase[:5] and bool(_RECURS.search(before))


def _may_continue(before: str, phrase: str, day: date, view: Viewpoint) -> bool:
    """In 2019年3月入队, 5月离队 the year of 5月 is not that of the day of writing."""
    text = with_digits(phrase)
    if not re.match(r"\d\d?(?!\d)|第?\d季|[上下]半年|[Qq]\d|周|星期|礼拜", text):
        return False
    paragraph = before.rpartition("\n")[2]
    years = _ANY_YEAR.findall(paragraph)[-1:]
    if any([end.first.year for end in read_phrase(y, view)] != [day.year] for y in years):
        return True
    if re.match(r"[^日号]*[月季年Qq]", text):
        return False
    months = _ANY_MONTH.findall(paragraph)[-1:]
    view = replace(view, guess=True)
    return any([end.first.month for end in read_phrase(m, view)] != [day.month] for m in months)


def _moment(
    before: str, phrase: str, clock: re.Match[str], after: str, today: date | None
) -> str | None:
    """With its day if that is named in the phrase or right before it, and can be resolved."""
    if phrase[clock.end() :] not in ("", "许", "整", "钟"):
        return None
    named = phrase[: clock.start()]
    if named in ("今", "昨", "明", "前"):  # 昨晚8点: the 晚 belongs to both.
        named += clock["part"] or ""
    elif named not in ("", "当", "当天", "当日") and not DAY_PHRASE.fullmatch(named):
        return None
    earlier = re.search(f"(?:{PART_OF_DAY})(?!.*(?:{PART_OF_DAY}))", before.rpartition("。")[2])
    is_adjacent = earlier and before.endswith(earlier[0])
    moment = clock_time(clock, earlier[0] if earlier and is_adjacent else None)
    if not named:
        found = [f for f in DAY_PHRASE.finditer(before.rstrip(" ")) if f.end() == f.endpos]
        before, named = (before[: found[0].start()], found[0][0]) if found else (before, "")
    if moment is None or not (is_adjacent or _is_unambiguous(clock, moment, bool(earlier))):
        return None
    written = moment.isoformat("seconds" if clock["second"] else "minutes")
    day = _days(before, named, after, today) if named else None
    return f"{day}T{written}" if day and len(day) == len("2024-12-27") else written


def _is_unambiguous(clock: re.Match[str], moment: time, follows_a_part_of_day: bool) -> bool:
    """3点 may be in the afternoon. 3时 and 03:00 are on the 24-hour clock."""
    if clock["part"] or clock["latin"] or moment.hour > 12 or re.match(r"0\d|零|0[时点]", clock[0]):
        return True
    if follows_a_part_of_day or "点" in clock[0] or not clock["hour"].isdecimal():
        return False
    return "时" in clock[0] or moment.hour >= 7
