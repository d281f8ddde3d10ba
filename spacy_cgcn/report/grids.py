"""The report's tables. Each is shown rounded on the page and saved unrounded as CSV."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from typing import Any

from ..spatial import Pattern, Study
from ..spatial.pattern import Region
from ..spatial.reasons import Reason
from .findings import leaders
from .wording import MISSING, Wording, amount, fixed, percent, probability

Format = Callable[[Any], str]

_ONE, _TWO, _THREE = (partial(fixed, digits=digits) for digits in (1, 2, 3))

# For each column of measures: where a Pattern keeps it, and how the page writes it.
_MEASURES: dict[str, tuple[str, Format]] = {
    "n": ("n", amount),
    "total": ("total", amount),
    "gini": ("gini", _THREE),
    "hhi": ("hhi", _THREE),
    "effective_regions": ("effective_regions", _ONE),
    **{name: (f"primacy.{name}", _TWO) for name in ("e2", "e4", "e11")},
    **{name: (f"primacy.{name}", str) for name in ("dominant", "over_concentrated")},
    **{name: (f"rank_size.{name}", _THREE) for name in ("q", "ci_low", "ci_high", "a", "r2", "se")},
    "fit.n": ("rank_size.n", amount),
    "zeros_dropped": ("rank_size.zeros_dropped", amount),
    "t": ("rank_size.t", _TWO),
    "p": ("rank_size.p", probability),
    "fractal_dimension": ("rank_size.fractal_dimension", _THREE),
    "zeta": ("gabaix_ibragimov.zeta", _THREE),
    "zeta_se": ("gabaix_ibragimov.se", _THREE),
    "zipf_rejected": ("gabaix_ibragimov.zipf_rejected", str),
    "moran.n": ("moran.n", amount),
    "moran_i": ("moran.i", _THREE),
    "expected": ("moran.expected", _THREE),
    "moran_p": ("moran.p", probability),
    **{name: (f"ellipse.{name}", _TWO) for name in ("lon", "lat")},
    **{name: (f"ellipse.{name}", _ONE) for name in ("major_km", "minor_km", "azimuth")},
}
_COLUMNS = {
    "concentration": "first n total e2 e4 e11 dominant over_concentrated gini hhi "
    "effective_regions",
    "rank_size": "fit.n zeros_dropped q ci_low ci_high a r2 se t p fractal_dimension zeta zeta_se "
    "zipf_rejected",
    "geography": "moran.n moran_i expected moran_p lon lat major_km minor_km azimuth",
    "groups": "first n total e2 e4 e11 q r2 t p fractal_dimension gini moran_i moran_p",
}
_REGION_COLUMNS: dict[str, Format] = {
    "region": str, "rank": amount, "volume": amount, "share": percent, "level": amount,
    "local_i": _THREE, "local_p": probability, "cluster": str,
}  # fmt: skip


@dataclass(frozen=True)
class Grid:
    """Without `formats` a table is only saved. Columns whose format is `str` hold text."""

    name: str
    header: list[str]
    rows: Sequence[Sequence[Any]]
    formats: Sequence[Format] = ()
    note: str = ""

    def shown(self, limit: int) -> Iterable[list[str]]:
        for row in self.rows[:limit]:
            cells = zip(self.formats, row, strict=True)
            yield [MISSING if cell is None else write(cell) for write, cell in cells]


def headings(keys: Iterable[str], words: Wording) -> list[str]:
    return [words(f"column.{key.rpartition('.')[2]}") for key in keys]


def study_grids(study: Study, words: Wording) -> list[Grid]:
    periods = {words.period(label): pattern for label, pattern in study.periods.items()}
    periods = periods if len(periods) > 1 else {}
    spans = {words("page.whole"): study.overall, **periods}
    grids = []
    if study.overall.n:
        grids += [
            _measures(name, "period", spans, words) for name in ("concentration", "rank_size")
        ]
        grids += [_levels(spans, words), _measures("geography", "period", spans, words)]
        grids += [_measures("groups", "group", study.groups, words), _regions(study.overall, words)]
        grids += [_strength(study.overall, periods, words)]
        grids += [_regions_by("period", periods, words), _regions_by("group", study.groups, words)]
    return [grid for grid in [*grids, *_left_out(study, words)] if grid.rows]


def _verdict(value: Any, words: Wording) -> Any:
    return words("column.yes" if value else "column.no") if isinstance(value, bool) else value


def _measures(name: str, kind: str, patterns: Mapping[str, Pattern], words: Wording) -> Grid:
    keys = _COLUMNS[name].split()

    def cell(pattern: Pattern, key: str) -> Any:
        if key == "first":
            return words.regions(leaders(pattern), limit=2) or None
        return _verdict(attrgetter(_MEASURES[key][0])(pattern), words)

    rows = [[label, *(cell(pattern, key) for key in keys)] for label, pattern in patterns.items()]
    formats: list[Format] = [str if key == "first" else _MEASURES[key][1] for key in keys]
    parts = {_MEASURES[key][0].rpartition(".")[0] for key in keys if key != "first"}
    measured = [getattr(p, part, p) for p in patterns.values() for part in sorted(parts)]
    return Grid(name, headings([kind, *keys], words), rows, [str, *formats], _note(measured, words))


def _note(measured: Sequence[Any], words: Wording) -> str:
    """Why cells are empty, and which results rest on few regions."""

    def texts(field: str) -> list[str]:
        found = {getattr(result, field, None) for result in measured}
        return [words(f"reason.{reason.name}") for reason in Reason if reason in found]

    reasons = words.series(texts("reason"), limit=len(Reason))
    return words.sentences([reasons and words("page.missing", reasons=reasons), *texts("warning")])


def _levels(patterns: Mapping[str, Pattern], words: Wording) -> Grid:
    bounds = next(iter(patterns.values())).levels.bounds
    names = [words("figure.level", level=level) for level in range(1, len(bounds) + 1)]
    ranges = [f"{name} ({text})" for name, text in zip(names, level_ranges(bounds), strict=True)]
    rows = [
        [label, p.levels.not_reached, *p.levels.counts, _verdict(p.levels.pyramid, words)]
        for label, p in patterns.items()
    ]
    header = [*headings(["period", "not_reached"], words), *ranges, words("column.pyramid")]
    return Grid("levels", header, rows, [str, *[amount] * (len(bounds) + 1), str])


def level_ranges(bounds: Sequence[float]) -> list[str]:
    """The top level is open, because a period's mean can exceed the whole span's largest."""
    closed = [f"≤ {amount(bound)}" for bound in bounds[:-1]]
    return [*closed, f"> {amount(bounds[-2] if closed else 0)}"] if bounds else []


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


def _left_out(study: Study, words: Wording) -> list[Grid]:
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
