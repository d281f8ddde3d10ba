"""The whole analysis: the pattern overall, in each period, in each group, and in both."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from numbers import Number
from typing import Any

import numpy as np

from ..chinese.numbers import VOLUME_RANGE, is_volume
from ..errors import InputError
from ..io.console import progress
from .measures.ellipse import Points
from .measures.moran import Neighbours
from .measuring import Measurer, year_of
from .pattern import Pattern
from .periods import comparable_dates, outside, period_labels
from .records import Column, Records, Rows
from .regions import Apart
from .settings import Settings
from .source import Source, describe
from .table.indicators import Indicators, read_indicators
from .tally import LeftOut, Tally

MAX_GROUPS = 50
MAX_FLOWS_LISTED = 2_000
# Groups are split by period, the largest first, until regions × periods × groups reaches this.
MAX_CROSSED_CELLS = 40_000

Selection = tuple[Rows, Sequence[str]]  # some rows, and the value columns to take: by default, all


@dataclass(frozen=True, kw_only=True)
class Study:
    """Periods share the levels of `overall`, and a group's periods those of the group.

    `groups` has the largest 50. With `settings.per` all patterns are of rates, but for `raw`,
    which is the overall pattern before the division.
    """

    source: Source
    settings: Settings
    left_out: dict[Apart, LeftOut]
    overall: Pattern
    raw: Pattern | None
    periods: dict[str, Pattern]
    groups: dict[str, Pattern]
    group_periods: dict[str, dict[str, Pattern]]
    factor_values: dict[str, dict[str, float]]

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
    records = Records(places=Column.of("region", given), values=values)
    settings = settings or Settings()
    indicators = read_indicators(settings)
    result = study(records, settings, indicators, neighbours=neighbours, points=points)
    return require_regions(result)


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
    indicators: Indicators,
    *,
    neighbours: Neighbours | None = None,
    points: Points | None = None,
) -> Study:
    needs_dates = settings.periods not in ("auto", "none") or settings.since or settings.until
    if needs_dates and not records.times:
        raise InputError("periods and date limits need a column of dates; name one with --time")
    times = records.times or Column("", [""], np.zeros_like(records.places.codes))
    spans = comparable_dates(times.labels, records.date_order)
    beyond = times.renamed(outside(spans, settings.since, settings.until))
    tally = Tally(records, settings, beyond, indicators.per.regions() if indicators.per else None)
    indicators.check_coverage(tally.named)
    rows, filled = np.flatnonzero(tally.used), tally.with_data()
    in_use = np.bincount(times.codes[filled], minlength=len(spans))
    spans = [span if count else None for span, count in zip(spans, in_use, strict=True)]
    periods = times.renamed(label or "" for label in period_labels(spans, settings.periods))
    undated = periods.spread([not label and settings.periods != "none" for label in periods.labels])

    measurer = Measurer(records, settings, tally, times, spans, indicators, neighbours, points)
    overall, whole = measurer.pattern(rows, flows_listed=MAX_FLOWS_LISTED), measurer.extent(rows)
    by_period = {label: own for label, own in _split(rows, periods).items() if label}
    extents = {label: measurer.extent(own) for label, own in by_period.items()}
    selections = _groups(records, tally, rows)
    groups = {
        name: measurer.pattern(*selections[name], within=whole)
        for name in list(selections)[:MAX_GROUPS]
    }

    def in_periods(selection: Selection, pooled: Pattern) -> dict[str, Pattern]:
        parts, bounds = _split(selection[0], periods), pooled.levels.bounds
        return {
            label: measurer.pattern(
                parts.get(label, rows[:0]), selection[1], bounds=bounds, within=dates
            )
            for label, dates in progress(extents.items(), "measuring", unit="periods")
        }

    crossed = MAX_CROSSED_CELLS // max(overall.n * len(by_period), 1) if len(by_period) > 1 else 0
    counts = {
        "undated_rows": int((undated & filled).sum()) if records.times else 0,
        "rows_without_flow": measurer.without_flow(rows),
        "groups_found": len(selections),
    }
    return Study(
        source=describe(records, tally, indicators, whole, counts),
        settings=settings,
        left_out=tally.left_out,
        overall=overall,
        raw=measurer.pattern(rows, rates=False) if indicators.per else None,
        periods=in_periods((rows, ()), overall),
        groups=groups,
        group_periods={n: in_periods(selections[n], groups[n]) for n in list(groups)[:crossed]},
        factor_values={one.name: one.at(year_of(whole)) for one in indicators.factors},
    )


def _split(rows: Rows, column: Column) -> dict[str, Rows]:
    """The rows under each label that has some, in the labels' sorted order."""
    codes = column.codes[rows]
    counts = np.bincount(codes, minlength=len(column.labels))
    parts = np.split(rows[np.argsort(codes, kind="stable")], np.cumsum(counts)[:-1])
    present = sorted(np.flatnonzero(counts).tolist(), key=column.labels.__getitem__)
    return {column.labels[k]: parts[k] for k in present}


def _groups(records: Records, tally: Tally, rows: Rows) -> dict[str, Selection]:
    """The largest first."""
    groups: dict[str, Selection] = {}
    if records.groups:
        groups = {name: (own, ()) for name, own in _split(rows, records.groups).items()}
    elif len(records.values) > 1:
        groups = {name: (rows, [name]) for name in records.values}
    return dict(sorted(groups.items(), key=lambda item: -tally.total(*item[1])))
