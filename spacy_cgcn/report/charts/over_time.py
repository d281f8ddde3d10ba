"""Change over time: concentration, levels, the centre's track, and the seasons."""

import math
from collections.abc import Mapping

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ...spatial import Pattern, Study
from ...spatial.measures.ellipse import drift
from ..drawing import BLUE, GREEN, INK, ORANGE, Picture, new_axes, new_figure, short, spaced
from ..findings.finding import solid_periods
from ..wording import Wording, fixed
from .axes import BACKING, finish, label_sparsely, legend_above

_MOST_CURVES = 5
_MOST_PANELS = 6
_MARKERS = "os^Dv"


def period_charts(study: Study, words: Wording) -> list[Picture | None]:
    return [
        _track(solid_periods(study.periods), words),
        _season(study.overall, words),
        _trend(study.periods, words),
        _level_curves(study, words),
    ]


def _trend(periods: dict[str, Pattern], words: Wording) -> Picture | None:
    if sum(pattern.rank_size.q is not None for pattern in periods.values()) < 2:
        return None
    lines = {
        "q": ([p.rank_size.q for p in periods.values()], ORANGE, "o"),
        "gini": ([p.gini for p in periods.values()], BLUE, "s"),
        "moran_i": ([p.moran.i for p in periods.values()], GREEN, "^"),
    }
    axes = new_axes()
    for key, (values, colour, marker) in lines.items():
        if any(value is not None for value in values):
            size, label = 4 if len(periods) < 30 else 1.5, words(f"column.{key}")
            axes.plot(np.array(values, float), color=colour, marker=marker, ms=size, label=label)
    label_sparsely(axes, [words.period(label).replace(" – ", "\n– ") for label in periods])
    axes.grid(axis="y")
    legend_above(axes, 3)
    return finish(axes, "trend", words)


def _season(pattern: Pattern, words: Wording) -> Picture | None:
    if pattern.season.r is None:
        return None
    axes = new_axes()
    axes.bar(range(12), pattern.season.shares, 0.75, color=BLUE)
    axes.axhline(1 / 12, color=ORANGE, linestyle="--", linewidth=1)
    axes.set_xticks(range(12), [words.month(k + 1) for k in range(12)], size=8)
    axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.grid(axis="y")
    return finish(axes, "season", words, r=fixed(pattern.season.r))


def _track(periods: Mapping[str, Pattern], words: Wording) -> Picture | None:
    """The centre's path at its own scale, since on the map a short one is a dot."""
    centres = [pattern.ellipse for pattern in periods.values()]
    moves = [move for centre in centres if (move := drift(centres[0], centre))]
    if len(moves) < max(len(centres), 2) or max(moves)[0] < 1:
        return None
    km, bearings = np.transpose(moves)
    points = np.column_stack([km * f(np.radians(bearings)) for f in (np.sin, np.cos)])
    axes = new_axes()
    axes.plot(*points.T, "o", color=ORANGE, markersize=4.5)
    arrow = {"arrowstyle": "-|>", "color": ORANGE, "linewidth": 1, "shrinkA": 3, "shrinkB": 3}
    for start, end in zip(points, points[1:], strict=False):
        axes.annotate("", tuple(end), tuple(start), arrowprops=arrow)
    labels = list(map(words.period, periods))
    sides = np.where(points[:, 0] < points[:, 0].mean(), -1, 1)  # Away from the rest of the path.
    gap = km.max() / 8
    for k in spaced(points + np.outer(sides, (gap, 0)), gap):
        text = axes.annotate(labels[k], points[k], (6 * sides[k], 0), textcoords="offset points")
        text.set(size=8, bbox=BACKING, ha="left" if sides[k] > 0 else "right", va="center")
    axes.set(xlabel=words("figure.east"), ylabel=words("figure.north"))
    axes.set_aspect("equal", adjustable="datalim")
    axes.margins(0.18)
    axes.grid()
    return finish(axes, "centre_track", words)


def _level_curves(study: Study, words: Wording) -> Picture | None:
    """Zheng's Figure 5: regions against level, with a panel for each group and a line a period."""
    labels = list(study.periods) if len(study.periods) > 1 else []
    if len(study.overall.levels.bounds) < 2 or not (labels or study.groups):
        return None
    picks = np.linspace(0, len(labels) - 1, min(len(labels), _MOST_CURVES)).round().astype(int)
    panels = [(words("figure.all_groups") if study.groups else "", study.overall, study.periods)]
    panels += [(n, p, study.group_periods.get(n, {})) for n, p in study.groups.items() if p.total]
    panels = panels[:_MOST_PANELS]
    columns = min(len(panels), 2)
    rows = math.ceil(len(panels) / columns)
    figure = new_figure(3.4 if len(panels) < 3 else 0.9 + 1.7 * rows)
    for k, (title, whole, periods) in enumerate(panels, 1):
        axes = figure.add_subplot(rows, columns, k)
        axes.set_title(short(title, 26), size=9)
        shown = {labels[at]: periods[labels[at]] for at in picks if periods}
        _curves(axes, whole, shown, words)
    figure.supxlabel(words("figure.level_axis"), size=9.5)
    figure.supylabel(words("figure.regions_axis"), size=9.5)
    handles, texts = figure.axes[0].get_legend_handles_labels()
    across = 3 if max(map(len, texts)) < 14 else 2
    figure.legend(handles, texts, loc="outside upper center", ncols=across, fontsize=8)
    return finish(figure, "level_curves", words)


def _curves(axes: Axes, whole: Pattern, periods: Mapping[str, Pattern], words: Wording) -> None:
    levels = range(1, len(whole.levels.counts) + 1)
    axes.plot(levels, whole.levels.counts, "--", color=INK, lw=1.2, label=words("page.whole"))
    colours = colormaps["plasma"](np.linspace(0.05, 0.82, len(periods)))
    for (label, pattern), colour, marker in zip(periods.items(), colours, _MARKERS, strict=False):
        style = {"color": colour, "marker": marker, "ms": 3.5, "lw": 1.1}
        axes.plot(levels, pattern.levels.counts, label=words.period(label), **style)
    axes.set_xticks(levels)
    axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    axes.grid(axis="y")
