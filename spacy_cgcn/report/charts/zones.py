"""The zones' shares, and Theil's index split between and within them."""

import numpy as np

from ...spatial import Study
from ..drawing import BLUE, INK, ORANGE, PALE_BLUE, Picture, new_axes, short
from ..findings.finding import solid_periods
from ..wording import Wording, percent
from .axes import finish, label_sparsely, legend_above


def zone_charts(study: Study, words: Wording) -> list[Picture | None]:
    return [_zones(study, words), _theil(study, words)] if len(study.overall.zones) > 1 else []


def _zones(study: Study, words: Wording) -> Picture:
    zones, axes = study.overall.zones, new_axes()
    size = short(study.source.per, 24) if study.source.per else words("figure.region_count")
    places = np.arange(len(zones))
    for shift, field, colour, label in (
        (-0.19, "share", BLUE, words("figure.share")),
        (0.19, "size_share", PALE_BLUE, words("figure.size_share", size=size)),
    ):
        shares = [getattr(zone, field) for zone in zones.values()]
        drawn = axes.barh(places + shift, shares, 0.36, color=colour, label=label)
        axes.bar_label(drawn, list(map(percent, shares)), padding=3, size=8.5)
    axes.set_yticks(places, [words(f"zone.{name}") for name in zones], color=INK)
    axes.set(ylim=(len(zones) - 0.45, -0.55), xticks=[])
    axes.margins(x=0.16)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    legend_above(axes, 1)
    return finish(axes, "zones", words)


def _theil(study: Study, words: Wording) -> Picture:
    periods = solid_periods(study.periods) if len(study.periods) > 1 else {}
    patterns = {words("figure.whole"): study.overall}
    patterns |= {words.period(label).replace(" – ", "\n– "): p for label, p in periods.items()}
    between, within = np.array(
        [(pattern.theil.between or 0, pattern.theil.within or 0) for pattern in patterns.values()]
    ).T
    axes, places = new_axes(), range(len(patterns))
    axes.bar(places, between, 0.7, color=ORANGE, label=words("column.between"))
    axes.bar(places, within, 0.7, between, color=BLUE, label=words("column.within"))
    label_sparsely(axes, list(patterns))
    spare = max(4 - len(patterns), 0) / 2
    axes.set_xlim(-0.7 - spare, len(patterns) - 0.3 + spare)
    axes.grid(axis="y")
    legend_above(axes, 2)
    return finish(axes, "theil", words)
