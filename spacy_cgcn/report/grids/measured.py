"""The tables with a row of measures for each period or group."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import Any

from ...spatial import Pattern, Study
from ..findings.finding import leaders
from ..scale import level_ranges
from ..wording import Wording, amount, probability
from .grid import ONE, THREE, TWO, Format, Grid, headings, missing_note

Patterns = Mapping[Any, Pattern]  # under the tuple of cells that begins the row

# For each column of measures: where a Pattern keeps it, and how the page writes it.
_MEASURES: dict[str, tuple[str, Format]] = {
    "n": ("n", amount),
    "total": ("total", amount),
    "gini": ("gini", THREE),
    "hhi": ("hhi", THREE),
    "effective_regions": ("effective_regions", ONE),
    **{name: (f"primacy.{name}", TWO) for name in ("e2", "e4", "e11")},
    **{name: (f"primacy.{name}", str) for name in ("dominant", "over_concentrated")},
    **{name: (f"rank_size.{name}", THREE) for name in ("q", "ci_low", "ci_high", "a", "r2", "se")},
    "fit.n": ("rank_size.n", amount),
    "zeros_dropped": ("rank_size.zeros_dropped", amount),
    "t": ("rank_size.t", TWO),
    "p": ("rank_size.p", probability),
    "fractal_dimension": ("rank_size.fractal_dimension", THREE),
    "zeta": ("gabaix_ibragimov.zeta", THREE),
    "zeta_se": ("gabaix_ibragimov.se", THREE),
    "zipf_rejected": ("gabaix_ibragimov.zipf_rejected", str),
    "cv": ("cv", THREE),
    "theil": ("theil.total", THREE),
    **{name: (f"theil.{name}", THREE) for name in ("between", "within")},
    "moran.n": ("moran.n", amount),
    "moran_i": ("moran.i", THREE),
    "expected": ("moran.expected", THREE),
    "moran_p": ("moran.p", probability),
    **{name: (f"ellipse.{name}", TWO) for name in ("lon", "lat")},
    **{name: (f"ellipse.{name}", ONE) for name in ("major_km", "minor_km", "azimuth")},
}
_COLUMNS = {
    "concentration": "first n total e2 e4 e11 dominant over_concentrated gini hhi "
    "effective_regions",
    "rank_size": "fit.n zeros_dropped q ci_low ci_high a r2 se t p fractal_dimension zeta zeta_se "
    "zipf_rejected",
    "geography": "moran.n moran_i expected moran_p lon lat major_km minor_km azimuth",
    "inequality": "n gini cv theil between within",
    "groups": "first n total e2 e4 e11 q r2 t p fractal_dimension gini cv theil moran_i moran_p",
    "groups_by_period": "first n total e2 e4 e11 q r2 fractal_dimension gini cv theil moran_i",
    "all_by_group_and_period": " ".join(["first", *(key for key in _MEASURES if "." not in key)]),
}


def measure_grids(study: Study, spans: Mapping[str, Pattern], words: Wording) -> list[Grid]:
    """`spans` are the whole and the periods, under their written labels."""
    by_span = {(label,): pattern for label, pattern in spans.items()}
    groups = {(name,): pattern for name, pattern in study.groups.items()}
    crossed = {
        (name, words.period(label)): pattern
        for name, own in study.group_periods.items()
        for label, pattern in own.items()
    }
    # A group's levels over the whole span stand above those of its periods.
    grouped = {}
    for name, pattern in study.groups.items():
        grouped[name, words("page.whole")] = pattern
        grouped |= {key: own for key, own in crossed.items() if key[0] == name}
    everything = _measures("all_by_group_and_period", ["group", "period"], grouped, words)
    return [
        *(_measures(name, ["period"], by_span, words) for name in ("concentration", "rank_size")),
        _levels("levels", ["period"], by_span, level_ranges(study.overall, spans.values()), words),
        *(_measures(name, ["period"], by_span, words) for name in ("geography", "inequality")),
        _measures("groups", ["group"], groups, words),
        _measures("groups_by_period", ["group", "period"], crossed, words),
        _levels("levels_by_group", ["group", "period"], grouped, [], words),
        replace(everything, formats=()),
    ]


def _verdict(value: Any, words: Wording) -> Any:
    return words("column.yes" if value else "column.no") if isinstance(value, bool) else value


def _measures(name: str, kinds: list[str], patterns: Patterns, words: Wording) -> Grid:
    keys = _COLUMNS[name].split()

    def cell(pattern: Pattern, key: str) -> Any:
        if key == "first":
            return words.regions(leaders(pattern), limit=2) or None
        return _verdict(attrgetter(_MEASURES[key][0])(pattern), words)

    rows = [[*labels, *(cell(p, key) for key in keys)] for labels, p in patterns.items()]
    formats: list[Format] = [str if key == "first" else _MEASURES[key][1] for key in keys]
    parts = {_MEASURES[key][0].rpartition(".")[0] for key in keys if key != "first"}
    measured = [getattr(p, part, p) for p in patterns.values() for part in sorted(parts)]
    header, note = headings([*kinds, *keys], words), missing_note(measured, words)
    return Grid(name, header, rows, [*[str] * len(kinds), *formats], note)


def _levels(
    name: str, kinds: list[str], patterns: Patterns, ranges: Sequence[str], words: Wording
) -> Grid:
    """Groups have breaks of their own, so their table has no `ranges`, and can have gaps."""
    width = max((len(pattern.levels.counts) for pattern in patterns.values()), default=0)
    names = [words("figure.level", level=level) for level in range(1, width + 1)]
    names = [f"{n} ({text})" for n, text in zip(names, ranges, strict=True)] if ranges else names
    rows = []
    for labels, pattern in patterns.items():
        levels = pattern.levels
        counts = [*levels.counts, *[None] * (width - len(levels.counts))]
        rows.append([*labels, levels.not_reached, *counts, _verdict(levels.pyramid, words)])
    header = [*headings([*kinds, "not_reached"], words), *names, words("column.pyramid")]
    return Grid(name, header, rows, [*[str] * len(kinds), *[amount] * (width + 1), str])
