"""The tables with a row for each region, and those of the rows left out."""

from collections.abc import Mapping
from typing import Any

from ...spatial import Pattern, Study
from ...spatial.pattern import Region
from ..wording import Wording, amount, percent, probability
from .grid import THREE, Format, Grid, headings

_REGION_COLUMNS: dict[str, Format] = {
    "region": str, "rank": amount, "volume": amount, "share": percent, "level": amount,
    "local_i": THREE, "local_p": probability, "cluster": str,
}  # fmt: skip


def region_grids(study: Study, periods: Mapping[str, Pattern], words: Wording) -> list[Grid]:
    crossed = [
        [group, *row]
        for group, own in study.group_periods.items()
        for row in _regions_by("period", {words.period(k): p for k, p in own.items()}, words).rows
    ]
    header = headings(["group", "period", *_REGION_COLUMNS], words)
    return [
        _regions(study.overall, words),
        _rates(study, words),
        _strength(study.overall, periods, words),
        _regions_by("period", periods, words),
        _regions_by("group", study.groups, words),
        Grid("regions_by_group_and_period", header, crossed),
    ]


def _rates(study: Study, words: Wording) -> Grid:
    raw = study.raw.regions if study.raw else {}
    rows = [
        [words.region(name), region.rank, region.volume, region.raw, raw[name].rank, region.size]
        for name, region in study.overall.regions.items()
        if raw
    ]
    header = headings(["region", "rank", "rate", "volume", "raw_rank"], words)
    return Grid("rates", [*header, study.source.per or ""], rows, [str, *[amount] * 5])


def _region_row(name: str, region: Region, words: Wording) -> list[Any]:
    row = [words.region(name), region.rank, region.volume, region.share, region.level]
    if (local := region.local_moran) is None:
        return [*row, None, None, None]
    return [*row, local.i, local.p, words(f"map.{local.cluster}") if local.cluster else ""]


def _regions(pattern: Pattern, words: Wording) -> Grid:
    rows = [_region_row(name, region, words) for name, region in pattern.regions.items()]
    return Grid("regions", headings(_REGION_COLUMNS, words), rows, list(_REGION_COLUMNS.values()))


def _regions_by(kind: str, patterns: Mapping[str, Pattern], words: Wording) -> Grid:
    rows = [[label, *row] for label, p in patterns.items() for row in _regions(p, words).rows]
    return Grid(f"regions_by_{kind}", headings([kind, *_REGION_COLUMNS], words), rows)


def _strength(whole: Pattern, periods: Mapping[str, Pattern], words: Wording) -> Grid:
    rows = [
        [
            words.region(name),
            *(getattr(p.regions.get(name), "share", None) for p in periods.values()),
        ]
        for name in (whole.regions if periods else ())
    ]
    header = [words("column.region"), *periods]
    return Grid("strength", header, rows, [str, *[percent] * len(periods)])


def left_out_grids(study: Study, words: Wording) -> list[Grid]:
    parts = {words(f"apart.{kind}"): part for kind, part in study.left_out.items()}
    summary = [
        [
            kind,
            part.rows,
            part.total,
            words.series(name[:30] for name in part.names if name.strip()),
        ]
        for kind, part in parts.items()
    ]
    names = [[kind, *entry] for kind, part in parts.items() for entry in part.names.items()]
    header = headings(["reason", "rows", "total", "names"], words)
    return [
        Grid("left_out", header, summary, [str, amount, amount, str]),
        Grid("left_out_names", headings(["reason", "name", "rows"], words), names),
    ]
