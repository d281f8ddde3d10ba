"""Rows that hold what other rows hold already: totals, and the parts of a region."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...chinese.dates import read_date
from ...chinese.places.resolver import Place, resolve
from ...errors import InputError
from ..measures.concentration import Volumes
from ..records import Column, Mask, combined
from ..regions import resolve_all
from .headings import is_total

_ROUNDING = 0.01
_ZONE = re.compile(r"\s*([东中西]部|东北|华[北东中南]|西[南北]|中南)(地区|地带)?\s*")
_YEARS = re.compile(r"\s*(\d{4})\s*年?\s*[-–—~～至/]\s*(\d{4})")
# These resolve to a unit, but are only a spot in it or the rest of it.
_NOT_THE_WHOLE = re.compile(r"\d号|[路街·]|兵团|其[他它]|直辖|本级")


@dataclass(frozen=True)
class Figures:
    """The placed `rows` of a table of figures. `amounts` are None where they do not add up."""

    rows: Mask
    places: Column
    amounts: Volumes | None
    lines: Sequence[int]
    # The user gave --aggregate, and so takes on what is in doubt.
    is_settled: bool


class _Claim(NamedTuple):
    """The rows with `label` may be the total of `parts`. `doubt` is what a mismatch means."""

    column: Column
    label: str
    totals: Mask
    parts: Mask
    doubt: str  # "fault", "ask", or "keep" as an ordinary row


def spelling(label: str) -> str:
    """The same for 湖南 and 湖南省, but not for 新疆 and 新疆兵团, whose figures add up."""
    place = resolve(label)
    if not isinstance(place, Place) or _NOT_THE_WHOLE.search(label):
        return label.strip()
    return place.province if place.code == place.province_code else label.strip()


def labelled_totals(places: Column, labels: Sequence[Column]) -> dict[str, Mask]:
    """Rows such as 广东小计 or 东部地区, and those with 合计 under one of `labels`."""
    found = {
        label: places.codes == k
        for k, label in enumerate(places.labels)
        if (is_total(label) or _ZONE.fullmatch(label)) and resolve(label) == "unresolved"
    }
    for column in labels:
        for k, label in enumerate(column.labels):
            if len(label) < 10 and is_total(label):
                found[f"{column.name} = {label}"] = column.codes == k
    return found


def summed_rows(
    figures: Figures, times: Column | None, labels: Sequence[Column], finer: Sequence[Column]
) -> dict[str, Mask]:
    """Totals that stand beside their parts. One that its parts do not add up to is refused."""
    claims = list(_time_claims(times)) if times else []
    claims += [c for column in labels for c in _label_claims(column, column in finer)]
    found = {}
    for claim in claims:
        # A grand total is checked through the subtotals.
        elsewhere = [c.totals for c in claims if c.column is not claim.column and c.doubt != "keep"]
        plain = figures.rows & ~np.logical_or.reduce([np.zeros_like(figures.rows), *elsewhere])
        rows = _confirmed(claim, figures, plain, is_time=claim.column is times)
        if rows.any():
            found[f"{claim.column.name} = {claim.label}"] = rows
    return found


def _confirmed(claim: _Claim, figures: Figures, plain: Mask, *, is_time: bool) -> Mask:
    regions, size = figures.places.codes, len(figures.places.labels)
    parts = np.bincount(regions[figures.rows & claim.parts], minlength=size)
    rows = figures.rows & claim.totals & (parts > (claim.doubt == "keep"))[regions]
    if figures.amounts is None:
        if claim.doubt == "fault" and not is_time and rows.any():
            raise _refusal(claim, figures, rows, "stands beside its parts, which cannot be added")
        return rows & (claim.doubt == "fault")
    stated, added = (
        np.bincount(regions[own & plain], figures.amounts[own & plain], size)
        for own in (rows, claim.parts)
    )
    wrong = rows & ((stated > 0) & ~np.isclose(added, stated, rtol=_ROUNDING, atol=0))[regions]
    if wrong.any() and (claim.doubt == "fault" or claim.doubt == "ask" and not figures.is_settled):
        region = regions[np.argmax(wrong)]
        numbers = f"is {stated[region]:.10g}, but its parts add up to {added[region]:.10g}"
        raise _refusal(claim, figures, wrong, numbers)
    return rows & ~wrong


def _refusal(claim: _Claim, figures: Figures, rows: Mask, problem: str) -> InputError:
    row, name = int(np.argmax(rows)), claim.column.name
    place = figures.places.labels[figures.places.codes[row]]
    total = f"the total for {place} on line {figures.lines[row]} ({name} = {claim.label!r})"
    return InputError(f"{total} {problem}; delete one or the other, or choose with --where {name}=")


def _label_claims(column: Column, holds_places: bool) -> Iterator[_Claim]:
    doubts = {}
    for k, label in enumerate(column.labels):
        place = resolve(label) if holds_places else None
        if is_total(label, loosely=True):
            doubts[k] = "fault"
        elif not label.strip():
            doubts[k] = "ask" if holds_places else "keep"
        elif isinstance(place, Place) and not place.city:
            doubts[k] = "keep" if label.strip() in ("吉林", "海南") else "ask"
    parts = ~np.isin(column.codes, list(doubts))
    for k, doubt in doubts.items():
        yield _Claim(column, column.labels[k], column.codes == k, parts, doubt)


def _time_claims(times: Column) -> Iterator[_Claim]:
    """合计 covers every date, and a year its quarters."""
    days = np.full((len(times.labels), 2), np.nan)  # first and last, as ordinals
    for k, label in enumerate(times.labels):
        years = _YEARS.match(label)
        ends = [read_date(text) for text in (years.groups() if years else (label, label))]
        if ends[0] and ends[1] and not (years and int(years[2]) <= int(years[1]) + 1):
            days[k] = ends[0].first.toordinal(), ends[1].last.toordinal()
        elif is_total(label, loosely=True):
            days[k] = 0, np.inf
    first, last = days.T
    lengths, inside = last - first, {}
    for k in np.flatnonzero(lengths > 0).tolist():
        within = (first >= first[k]) & (last <= last[k]) & (lengths < lengths[k])
        if within.any():
            inside[k] = within
    for k, within in inside.items():
        within[list(inside)] = False
        yield _Claim(times, times.labels[k], times.codes == k, within[times.codes], "fault")


def inner_rows(figures: Figures, others: Sequence[Column | None]) -> dict[str, Mask]:
    """Cities beside their province's own figure, and districts beside their city's.

    `others` are the columns in which the two rows must agree, such as the date.
    """
    places, rows = figures.places, figures.rows.copy()
    known = [p if isinstance(p, Place) else None for p in resolve_all(places.labels)]
    own = places.spread([place.code if place else 0 for place in known], np.int64)
    is_whole = places.spread([not _NOT_THE_WHOLE.search(label) for label in places.labels])
    keys = combined([Column("", [], np.zeros_like(own)), *others]) * 1_000_000
    found: dict[str, Mask] = {}
    for level in ("city_code", "province_code"):
        around = places.spread([getattr(place, level, 0) or 0 for place in known], np.int64)
        wholes = rows & is_whole & (own == around) & (own > 0)
        inner = rows & (own != around) & np.isin(keys + around, (keys + own)[wholes])
        if inner.any():
            _refuse_excess(figures, keys + around, wholes, inner)
            names = [places.labels[k] for k in np.unique(places.codes[inner])]
            found[", ".join(names[:3]) + "…" * (len(names) > 3)] = inner
            rows &= ~inner
    return found


def _refuse_excess(figures: Figures, keys: np.ndarray, wholes: Mask, inner: Mask) -> None:
    if figures.amounts is None:
        return
    cells = np.unique(keys, return_inverse=True)[1]
    stated, added = (np.bincount(cells, figures.amounts * rows) for rows in (wholes, inner))
    if (wrong := wholes & (added > stated * (1 + _ROUNDING))[cells]).any():
        row = int(np.argmax(wrong))
        place = figures.places.labels[figures.places.codes[row]]
        problem = f"{place} on line {figures.lines[row]} has less than the places within it"
        raise InputError(f"{problem}; if that row is the rest of it, write {place} 其他")
