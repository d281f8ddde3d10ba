"""The tables of zones, seasons, factors and flows."""

from collections.abc import Callable, Mapping

from ...spatial import Pattern, Study
from ..wording import Wording, amount, percent, probability
from .grid import THREE, TWO, Grid, headings, missing_note

Parts = list[tuple[str, Pattern]]


def topic_grids(study: Study, spans: Mapping[str, Pattern], words: Wording) -> list[Grid]:
    parts = [*spans.items(), *study.groups.items()]
    return [
        _zones(study, words),
        _season(parts, words),
        _factors(parts, words),
        _interactions(study.overall, words),
        _flow_summary(parts, words),
        _flows(study.overall, words),
    ]


def _zones(study: Study, words: Wording) -> Grid:
    rows = [
        [words(f"zone.{name}"), zone.n, zone.volume, zone.share, zone.size_share, zone.theil]
        for name, zone in study.overall.zones.items()
    ]
    size = words("figure.size_share", size=study.source.per or words("figure.region_count"))
    header = [*headings(["zone", "n", "volume", "zone_share"], words), size, words("column.theil")]
    return Grid("zones", header, rows, [str, amount, amount, percent, percent, THREE])


def _season(parts: Parts, words: Wording) -> Grid:
    rows = [[label, p.season.r, *p.season.shares] for label, p in parts if p.season.shares]
    header = [*headings(["part", "season_r"], words), *(words.month(k + 1) for k in range(12))]
    return Grid("season", header, rows, [str, TWO, *[percent] * 12])


def _factors(parts: Parts, words: Wording) -> Grid:
    found = [(label, name, f) for label, pattern in parts for name, f in pattern.factors.items()]
    rows = [[*labels, f.n, f.spearman, f.spearman_p, f.q, f.p, f.strata] for *labels, f in found]
    keys = ["part", "factor", "n", "spearman", "spearman_p", "detector_q", "detector_p", "strata"]
    formats: list[Callable] = [str, str, amount, THREE, probability, THREE, probability, amount]
    note = missing_note([factor for *_, factor in found], words)
    return Grid("factors", headings(keys, words), rows, formats, note)


def _interactions(pattern: Pattern, words: Wording) -> Grid:
    rows = [
        [pair.first, pair.second, pair.n, pair.strata, pair.q, words(f"interaction.{pair.kind}")]
        for pair in pattern.interactions
    ]
    header = headings(["factor", "other_factor", "n", "strata", "detector_q", "kind"], words)
    return Grid("interactions", header, rows, [str, str, amount, amount, THREE, str])


def _flow_summary(parts: Parts, words: Wording) -> Grid:
    found = [(label, pattern.flows) for label, pattern in parts if pattern.flows]
    rows = [
        [label, f.total, f.home_share, f.decay.n, f.decay.slope, f.decay.se, f.decay.r2, f.decay.p]
        for label, f in found
    ]
    header = headings(["part", "total", "home_share", "away", "slope", "se", "r2", "p"], words)
    formats: list[Callable] = [str, amount, percent, amount, THREE, THREE, THREE, probability]
    note = missing_note([flows.decay for _, flows in found], words)
    return Grid("flow_summary", header, rows, formats, note)


def _flows(pattern: Pattern, words: Wording) -> Grid:
    flows = pattern.flows
    rows = [
        [
            words.region(f.origin),
            words.region(f.destination),
            f.volume,
            f.volume / flows.total,
            f.km,
        ]
        for f in (flows.largest if flows else ())
        if flows
    ]
    header = headings(["origin", "destination", "volume", "zone_share", "km"], words)
    return Grid("flows", header, rows, [str, str, amount, percent, "{:,.0f}".format])
