"""Who leads and by how much: shares, ranks, levels and groups."""

import math

import numpy as np

from ...spatial import Pattern, Study
from ..drawing import BLUE, INK, MUTED, ORANGE, Picture, bars, level_colours, new_axes, short
from ..findings.finding import overall_rate
from ..scale import level_ranges
from ..wording import Wording, amount, fixed, percent
from .axes import BACKING, finish, plain_log_ticks

_MOST_BARS = 12


def rank_charts(study: Study, words: Wording, volume_name: str) -> list[Picture | None]:
    whole = study.overall
    return [
        _rates(whole, words, volume_name) if study.raw else None,
        _strength(study.raw or whole, words),
        _rank_size(whole, words, volume_name),
        _pyramid(whole, words),
        _groups(study.groups, words),
    ]


def _rates(pattern: Pattern, words: Wording, volume_name: str) -> Picture:
    top = {name: r.volume for name, r in list(pattern.regions.items())[:_MOST_BARS] if r.volume}
    axes = bars(list(map(words.region, top)), list(top.values()), list(map(amount, top.values())))
    axes.axvline(overall_rate(pattern), color=ORANGE, linestyle="--", linewidth=1)
    for label in axes.texts:
        label.set_bbox(BACKING)
    return finish(axes, "rates", words, n=len(top), rate=volume_name)


def _strength(pattern: Pattern, words: Wording) -> Picture:
    top = {name: r.share for name, r in list(pattern.regions.items())[:_MOST_BARS] if r.share}
    shares = list(top.values())
    axes = bars(list(map(words.region, top)), shares, list(map(percent, shares)))
    axes.axvline(1 / pattern.n, color=ORANGE, linestyle="--", linewidth=1)
    for label in axes.texts:
        label.set_bbox(BACKING)
    return finish(axes, "strength", words, n=len(top))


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
        axes.annotate(text, point, shift, textcoords="offset points", size=8.5, bbox=BACKING)
    axes.margins(y=0.1)
    plain_log_ticks(axes.xaxis)
    plain_log_ticks(axes.yaxis)
    axes.set(xlabel=words("figure.rank"), ylabel=short(volume_name, 40))
    axes.grid()
    axes.legend(loc="best")
    return finish(axes, "rank_size", words)


def _pyramid(pattern: Pattern, words: Wording) -> Picture:
    counts, places = np.array(pattern.levels.counts), range(len(pattern.levels.counts))
    axes = new_axes()
    drawn = axes.barh(places, counts, 0.9, -counts / 2, color=level_colours(len(counts)))
    axes.bar_label(drawn, [amount(count) for count in counts], padding=5)
    ranges = level_ranges(pattern)
    labels = [f"{words('figure.level', level=k + 1)} ({ranges[k]})" for k in places]
    axes.set_yticks(places, labels, color=INK)
    axes.set(xticks=[], xlim=(-0.55 * counts.max(), 0.65 * counts.max()))
    axes.set_ylim(-0.6, max(len(counts), 4) - 0.4)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    return finish(axes, "pyramid", words)


def _groups(groups: dict[str, Pattern], words: Wording) -> Picture | None:
    # A competition with one host has the greatest Gini by definition.
    spread = [(p.gini or 0, name) for name, p in groups.items() if p.rank_size.n > 1]
    largest = spread[:_MOST_BARS]
    if len(largest) < 2:
        return None
    ginis, names = zip(*sorted(largest, reverse=True), strict=True)
    axes = bars(names, ginis, [fixed(gini) for gini in ginis])
    return finish(axes, "groups", words, n=len(names))
