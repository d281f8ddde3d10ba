"""The charts of a study. One that has nothing to show is left out."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter

from ..spatial import Pattern, Study
from .drawing import (
    BLUE,
    GREEN,
    INK,
    MUTED,
    ORANGE,
    Picture,
    bars,
    level_colours,
    new_axes,
    picture,
    short,
)
from .grids import level_ranges
from .wording import Wording, amount, fixed, percent

_MOST_BARS = 12
_BACKING = {"facecolor": "white", "edgecolor": "none", "pad": 0.5}  # For text that a line crosses.


def study_charts(study: Study, words: Wording, volume_name: str) -> list[Picture]:
    if not study.overall.total:
        return []
    charts = [
        _strength(study.overall, words),
        _rank_size(study.overall, words, volume_name),
        _pyramid(study.overall, words),
        _trend(study.periods, words),
        _groups(study.groups, words),
    ]
    return list(filter(None, charts))


def _finish(axes: Axes, name: str, words: Wording, **fields: object) -> Picture:
    return picture(axes, name, words(f"figure.{name}", **fields), words(f"figure.{name}_note"))


def _strength(pattern: Pattern, words: Wording) -> Picture:
    top = {name: r.share for name, r in list(pattern.regions.items())[:_MOST_BARS] if r.share}
    shares = list(top.values())
    axes = bars(list(map(words.region, top)), shares, list(map(percent, shares)))
    axes.axvline(1 / pattern.n, color=ORANGE, linestyle="--", linewidth=1)
    for label in axes.texts:
        label.set_bbox(_BACKING)
    return _finish(axes, "strength", words, n=len(top))


def _rank_size(pattern: Pattern, words: Wording, volume_name: str) -> Picture | None:
    fit = pattern.rank_size
    if fit.q is None or fit.a is None:
        return None
    volumes = np.array([region.volume for region in pattern.regions.values()][: fit.n])
    ranks, ends = np.arange(1, fit.n + 1), np.array([1.0, fit.n])
    axes = new_axes()
    axes.loglog(ranks, volumes, "o", color=BLUE, markersize=4.5 if fit.n < 60 else 2.5, zorder=3)
    label = words("figure.fit", q=fixed(fit.q, 3), r2=fixed(fit.r2, 3))
    axes.plot(ends, math.exp(fit.a) * ends**-fit.q, color=ORANGE, linewidth=1.5, label=label)
    zipf = math.exp(np.log(volumes * ranks).mean()) / ends
    axes.plot(ends, zipf, "--", color=MUTED, linewidth=0.9, label=words("figure.zipf"))
    for rank, name in enumerate(list(pattern.regions)[:2], 1):
        text, point = short(words.region(name), 14), (rank, volumes[rank - 1])
        is_above_fit = point[1] > math.exp(fit.a) * rank**-fit.q
        shift = (-5, 6 if is_above_fit else -13)
        axes.annotate(text, point, shift, textcoords="offset points", size=8.5, bbox=_BACKING)
    axes.margins(y=0.1)
    _plain_log_ticks(axes.xaxis)
    _plain_log_ticks(axes.yaxis)
    axes.set(xlabel=words("figure.rank"), ylabel=short(volume_name, 40))
    axes.grid()
    axes.legend(loc="best")
    return _finish(axes, "rank_size", words)


def _plain_log_ticks(axis: Axis) -> None:
    low, high = axis.get_view_interval()
    if high / low < 5:
        axis.set_major_locator(MaxNLocator(5, integer=True))
    else:
        axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high / low < 1000 else (1,)))
    axis.set_major_formatter(lambda value, _: f"{value:,.10g}")
    axis.set_minor_formatter(NullFormatter())


def _pyramid(pattern: Pattern, words: Wording) -> Picture:
    counts, places = np.array(pattern.levels.counts), range(len(pattern.levels.counts))
    axes = new_axes()
    drawn = axes.barh(places, counts, 0.9, -counts / 2, color=level_colours(len(counts)))
    axes.bar_label(drawn, [amount(count) for count in counts], padding=5)
    ranges = level_ranges(pattern.levels.bounds)
    labels = [f"{words('figure.level', level=k + 1)} ({ranges[k]})" for k in places]
    axes.set_yticks(places, labels, color=INK)
    axes.set(xticks=[], xlim=(-0.55 * counts.max(), 0.65 * counts.max()))
    axes.set_ylim(-0.6, max(len(counts), 4) - 0.4)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    return _finish(axes, "pyramid", words)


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
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=3)
    return _finish(axes, "trend", words)


def label_sparsely(axes: Axes, labels: list[str]) -> None:
    """Label as many of the positions 0, 1, 2… as fit along the x axis."""
    longest = max(len(line) for label in labels for line in label.splitlines())
    step = math.ceil(len(labels) / (52 // (longest + 3)))
    axes.set_xticks(range(0, len(labels), step), labels[::step])


def _groups(groups: dict[str, Pattern], words: Wording) -> Picture | None:
    # A competition with one host has the greatest Gini by definition.
    spread = [(p.gini or 0, name) for name, p in groups.items() if p.rank_size.n > 1]
    largest = spread[:_MOST_BARS]
    if len(largest) < 2:
        return None
    ginis, names = zip(*sorted(largest, reverse=True), strict=True)
    axes = bars(names, ginis, [fixed(gini) for gini in ginis])
    return _finish(axes, "groups", words, n=len(names))
