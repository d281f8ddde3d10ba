"""The whole analysis: the pattern overall, in each period and in each group."""

import math
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from functools import partial
from numbers import Number
from typing import Any

import numpy as np

from ..chinese.dates import Span, written
from ..chinese.numbers import VOLUME_RANGE, is_volume
from ..errors import InputError
from ..io.console import progress
from .measures.ellipse import Points
from .measures.moran import Neighbours
from .pattern import Pattern, measure
from .periods import comparable_dates, extent, outside, period_labels
from .records import Column, Records
from .regions import Apart
from .settings import Settings
from .tally import LeftOut, Tally

MAX_GROUPS = 50


@dataclass(frozen=True, kw_only=True)
class Source:
    """What was read, and how. Undated rows count overall but in no period."""

    name: str
    region: str
    values: list[str]
    time: str | None
    group: str | None
    aggregate: str
    rows: int
    rows_used: int
    undated_rows: int
    blank_cells: int
    blanks_skipped: bool
    first_date: str | None
    last_date: str | None
    groups_found: int
    nested_provinces: list[str]
    averaged_provinces: list[str]
    unused_numbers: list[str]


@dataclass(frozen=True, kw_only=True)
class Study:
    """Periods share the levels of `overall`. `groups` has the largest 50, over the whole span."""

    source: Source
    settings: Settings
    left_out: dict[Apart, LeftOut]
    overall: Pattern
    periods: dict[str, Pattern]
    groups: dict[str, Pattern]

    def to_dict(self) -> dict[str, Any]:
        """The content of spatial.json."""
        return asdict(self)


def analyse(
    volumes: Mapping[str, float | None],
    *,
    settings: Settings | None = None,
    neighbours: Neighbours | None = None,
    points: Points | None = None,
) -> Study:
    """Analyse a mapping from place name to volume. None or NaN means no data.

    Names of one region add up. `neighbours` and `points` stand in for the built-in contiguity and
    coordinates, which regions of the level "custom" do not have.
    """
    given = {str(name): _checked(name, volume) for name, volume in volumes.items()}
    values = {"volume": np.array(list(given.values()), dtype=float)}
    records = Records(places=Column.of("region", given), values=values, skip_blanks=True)
    return require_regions(
        study(records, settings or Settings(), neighbours=neighbours, points=points)
    )


def _checked(name: str, volume: Any) -> float:
    if volume is None or (isinstance(volume, Number) and volume != volume):
        return math.nan
    if not isinstance(volume, Number) or isinstance(volume, complex) or not is_volume(volume):
        raise InputError(f"the volume of {name} is {volume!r}; give {VOLUME_RANGE}")
    return float(volume)  # type: ignore[arg-type]


def require_regions(result: Study) -> Study:
    if result.source.rows_used:
        return result
    found = "; ".join(
        f"{part.rows} {kind.replace('_', ' ')}, such as {next(iter(part.names))[:30]!r}"
        for kind, part in result.left_out.items()
    )
    remedy = 'check the places and filters, or use the level "custom" to take names as they are'
    raise InputError(f"no row names a {result.settings.level} ({found or 'no rows'}); {remedy}")


def study(
    records: Records,
    settings: Settings,
    *,
    neighbours: Neighbours | None = None,
    points: Points | None = None,
) -> Study:
    needs_dates = settings.periods not in ("auto", "none") or settings.since or settings.until
    if needs_dates and not records.times:
        raise InputError("periods and date limits need a column of dates; name one with --time")
    times = records.times or Column("", [""], np.zeros_like(records.places.codes))
    spans = comparable_dates(times.labels, records.date_order)
    tally = Tally(records, settings, times.renamed(outside(spans, settings.since, settings.until)))
    in_use = np.bincount(times.codes[tally.used], minlength=len(spans))
    spans = [span if rows else None for span, rows in zip(spans, in_use, strict=True)]
    periods = times.renamed(label or "" for label in period_labels(spans, settings.periods))
    undated = periods.spread([not label and settings.periods != "none" for label in periods.labels])
    overall = measure(tally.volumes(), settings, neighbours=neighbours, points=points)
    groups = _groups(records, tally)
    return Study(
        source=_source(records, tally, spans, int((undated & tally.used).sum()), len(groups)),
        settings=settings,
        left_out=tally.left_out,
        overall=overall,
        periods=_measure_periods(periods, tally, settings, overall.levels.bounds),
        groups={name: measure(volumes(), settings) for name, volumes in groups[:MAX_GROUPS]},
    )


def _measure_periods(
    periods: Column, tally: Tally, settings: Settings, bounds: list[float]
) -> dict[str, Pattern]:
    codes = sorted((label, code) for code, label in enumerate(periods.labels) if label)
    return {
        label: measure(tally.volumes_where(periods, code), settings, bounds=bounds)
        for label, code in progress(codes, "measuring", unit="periods")
    }


def _groups(records: Records, tally: Tally) -> list[tuple[str, Callable[[], dict[str, float]]]]:
    """Each group, the largest first, with the call that adds up its volumes."""
    if groups := records.groups:
        codes = tally.largest_first(groups)
        return [(groups.labels[k], partial(tally.volumes_where, groups, k)) for k in codes]
    totals = {name: np.nansum(cells[tally.used]) for name, cells in records.values.items()}
    names = sorted(totals, key=lambda name: -totals[name]) if len(totals) > 1 else []
    return [(name, partial(tally.volumes, columns=[name])) for name in names]


def _source(
    records: Records, tally: Tally, spans: list[Span | None], undated: int, groups: int
) -> Source:
    known = list(filter(None, spans))
    first, last = map(written, extent(known)) if known else (None, None)
    return Source(
        name=records.name,
        region=records.places.name,
        values=list(records.values),
        time=records.times.name if records.times else None,
        group=records.groups.name if records.groups else None,
        aggregate="count" if not records.values else "mean" if records.mean else "sum",
        rows=len(tally.used),
        rows_used=int(tally.used.sum()),
        undated_rows=undated if records.times else 0,
        blank_cells=tally.blank_cells(),
        blanks_skipped=records.skip_blanks,
        first_date=first,
        last_date=last,
        groups_found=groups,
        nested_provinces=tally.nested_provinces(),
        averaged_provinces=tally.averaged_provinces(),
        unused_numbers=records.unused_numbers,
    )
