"""Sorting dates into years, quarters, months, or the periods between cut dates."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from datetime import date, timedelta

from ..chinese.dates import NO_YEAR, DateRange, read_date, read_dates, written
from ..errors import InputError

PERIOD_KINDS = ("auto", "year", "quarter", "month", "none")
MAX_PERIODS = 240

_QUARTER, _HALF_A_YEAR, _YEAR = timedelta(92), timedelta(184), timedelta(366)


def check_periods(periods: str | Sequence[str], since: str | None, until: str | None) -> None:
    for text in [*_cuts(periods), *filter(None, (since, until))]:
        _given_date(text)


def _cuts(periods: str | Sequence[str]) -> Sequence[str]:
    if periods in PERIOD_KINDS:
        return []
    return periods.replace("，", ",").split(",") if isinstance(periods, str) else periods


def _given_date(text: str) -> DateRange:
    if (span := read_date(str(text))) is None:
        remedy = f"write dates as 2023-05-01, and periods as cut dates or {', '.join(PERIOD_KINDS)}"
        raise InputError(f"{text!r} is not a date; {remedy}")
    return span


def _on_calendar_of(spans: Sequence[DateRange], text: str) -> DateRange:
    """A given date in the data's terms: one without a year takes the data's only year."""
    given, years = _given_date(text), {span.first.year for span in spans}
    if given.first.year != NO_YEAR and years == {NO_YEAR}:
        raise InputError(f"the table's dates have no year; write {text!r} without one, as 5月1日")
    if given.first.year != NO_YEAR or years <= {NO_YEAR}:
        return given
    if len(years) > 1:
        raise InputError(f"the dates span several years; write {text!r} with its year")
    return _given_date(f"{years.pop()}年{given.first.month}月" + _day_of(given))


def _day_of(span: DateRange) -> str:
    return f"{span.first.day}日" if span.first == span.last else ""


def comparable_dates(cells: Sequence[str], order: str | None) -> list[DateRange | None]:
    """Among dates that have a year, one without cannot be placed."""
    spans = read_dates(cells, order)
    with_year = [span if span and span.first.year != NO_YEAR else None for span in spans]
    return with_year if any(with_year) else spans


def outside(spans: Sequence[DateRange | None], since: str | None, until: str | None) -> list[str]:
    """For each date, the limit that it breaks, or nothing."""
    if not since and not until:
        return [""] * len(spans)
    known = list(filter(None, spans))
    first = _on_calendar_of(known, since).first if since else date.min
    last = _on_calendar_of(known, until).last if until else date.max
    early, late = f"< {since}", f"> {until}"
    return [
        "?" if not span else early if span.first < first else late if span.last > last else ""
        for span in spans
    ]


def extent(spans: Sequence[DateRange]) -> DateRange:
    return DateRange(min(span.first for span in spans), max(span.last for span in spans))


def period_labels(
    spans: Sequence[DateRange | None], periods: str | Sequence[str]
) -> list[str | None]:
    """Labels sort by time. A date that is missing, or straddles two periods, gets none."""
    known = list(filter(None, spans))
    if not known or periods == "none":
        return [None] * len(spans)
    if cuts := _cuts(periods):
        label = _between([_on_calendar_of(known, cut).first for cut in cuts], extent(known))
    else:
        label = _CALENDAR[_suitable_kind(known) if periods == "auto" else str(periods)]
    labels = [label(s.first) if s and label(s.first) == label(s.last) else None for s in spans]
    if not any(labels) or "" in labels:
        raise InputError("the dates do not tell these periods apart; choose other --periods")
    if len(set(labels) - {None}) > MAX_PERIODS:
        remedy = "choose longer --periods, or narrow the span with --since and --until"
        raise InputError(f"more than the limit of {MAX_PERIODS} periods; {remedy}")
    return labels


def _year(day: date) -> str:
    return "" if day.year == NO_YEAR else str(day.year)


def _quarter(day: date) -> str:
    return f"{_year(day)}-Q{(day.month + 2) // 3}".lstrip("-")


def _month(day: date) -> str:
    return f"{_year(day)}-{day.month:02}" if _year(day) else f"M{day.month:02}"


_CALENDAR = {"year": _year, "quarter": _quarter, "month": _month}


def _suitable_kind(spans: Sequence[DateRange]) -> str:
    first, last = extent(spans)
    finest = min(span.last - span.first for span in spans)
    is_long = last - first > _HALF_A_YEAR
    if finest > _QUARTER or last - first >= _YEAR:
        return "year"
    return "quarter" if is_long or finest > timedelta(31) else "month"


def _between(cuts: Sequence[date], whole: DateRange) -> Callable[[date], str]:
    """Each cut date begins a period."""
    starts = sorted({whole.first, *(cut for cut in cuts if whole.first < cut <= whole.last)})
    if len(starts) == 1:
        dates = f"{written(whole.first)} to {written(whole.last)}"
        raise InputError(f"no cut date falls inside the data's dates; choose some from {dates}")
    ends = [start - timedelta(1) for start in starts[1:]] + [whole.last]
    labels = [f"{written(a)}~{written(b)}" for a, b in zip(starts, ends, strict=True)]
    return lambda day: labels[bisect_right(starts, day) - 1]
