"""What the volume goes with: the user's factors, and the distance from the host."""

import numpy as np

from ...spatial import Pattern, Study
from ...spatial.measures.moran import SIGNIFICANCE
from ..drawing import BLUE, INK, ORANGE, PALE_BLUE, Picture, bars, new_axes, short, spaced
from ..wording import Wording, fixed
from .axes import finish, plain_log_ticks

_MOST_BARS = 12
_MOST_CROSSED = 7


def factor_charts(study: Study, words: Wording, volume_name: str) -> list[Picture | None]:
    whole = study.overall
    qs = {name: factor.q for name, factor in whole.factors.items() if factor.q is not None}
    names = sorted(qs, key=lambda name: -qs[name])
    if not names:
        return []
    return [
        _strengths(whole, names[:_MOST_BARS], words),
        _scatter(study, names[0], words, volume_name),
        _interactions(whole, names[:_MOST_CROSSED], words),
    ]


def _strengths(pattern: Pattern, names: list[str], words: Wording) -> Picture:
    factors = [pattern.factors[name] for name in names]
    texts = [f"q = {fixed(factor.q)}, ρ = {fixed(factor.spearman)}" for factor in factors]
    axes = bars(names, [factor.q or 0 for factor in factors], texts)
    axes.set_xlim(0, 2.1 * (factors[0].q or 1))
    for bar, factor in zip(axes.patches, factors, strict=True):
        bar.set_facecolor(BLUE if (factor.p or 0) < SIGNIFICANCE else PALE_BLUE)
    return finish(axes, "factors", words)


def _scatter(study: Study, name: str, words: Wording, volume_name: str) -> Picture:
    values, regions = study.factor_values[name], study.overall.regions
    names = [region for region in regions if region in values]
    points = np.array([(values[region], regions[region].volume) for region in names])
    axes = new_axes()
    axes.plot(*points.T, "o", color=BLUE, markersize=4.5 if len(names) < 60 else 2.5)
    # The largest volumes are named, and then the largest values of the factor.
    order = list(dict.fromkeys([*range(min(8, len(names))), *np.argsort(-points[:, 0])[:4]]))
    for k in (order[at] for at in spaced(points[order] / np.ptp(points, axis=0), 0.08)):
        text = short(words.region(names[k]), 14)
        axes.annotate(text, points[k], (4, 3), textcoords="offset points", size=8)
    axes.set(xlabel=short(name, 50), ylabel=short(volume_name, 40))
    axes.xaxis.set_major_formatter(lambda value, _: f"{value:,.10g}")
    axes.locator_params(axis="x", nbins=5)
    axes.margins(0.1)
    axes.grid()
    return finish(axes, "factor_scatter", words)


def _interactions(pattern: Pattern, names: list[str], words: Wording) -> Picture | None:
    pairs = [pair for pair in pattern.interactions if {pair.first, pair.second} <= set(names)]
    if not pairs:
        return None
    qs = np.full((len(names), len(names)), np.nan)
    np.fill_diagonal(qs, [pattern.factors[name].q or 0 for name in names])
    for pair in pairs:
        column, row = sorted(map(names.index, (pair.first, pair.second)))
        qs[row, column] = pair.q
    axes = new_axes(min(0.6 + 0.6 * len(names), 3.4))
    axes.pcolormesh(qs, cmap="Blues", vmin=0, vmax=1, edgecolors="white", linewidth=2)
    for row, column in np.argwhere(~np.isnan(qs)):
        colour = "white" if qs[row, column] > 0.55 else INK
        text = axes.text(column + 0.5, row + 0.5, fixed(qs[row, column]), color=colour)
        text.set(ha="center", va="center")
    places, numbers = np.arange(len(names)) + 0.5, [f"X{k + 1}" for k in range(len(names))]
    labels = [f"{short(name, 22)}  {n}" for name, n in zip(names, numbers, strict=True)]
    axes.set_xticks(places, numbers, color=INK)
    axes.set_yticks(places, labels, color=INK, size=8.5)
    axes.invert_yaxis()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    return finish(axes, "interactions", words)


def flow_charts(study: Study, words: Wording) -> list[Picture | None]:
    flows = study.overall.flows
    if not flows or flows.decay.slope is None or flows.decay.a is None:
        return []
    fit, points = flows.decay, np.array([(f.km, f.volume) for f in flows.largest if f.km])
    if not len(points):
        return []
    axes, ends = new_axes(), np.array([points[:, 0].min(), points[:, 0].max()])
    axes.loglog(*points.T, "o", color=BLUE, markersize=4 if fit.n < 60 else 2.5, alpha=0.6, mew=0)
    label = words("figure.decay_fit", slope=fixed(fit.slope), r2=fixed(fit.r2))
    line = np.exp(flows.decay.a + flows.decay.slope * np.log(ends))
    axes.plot(ends, line, color=ORANGE, linewidth=1.5, label=label)
    plain_log_ticks(axes.xaxis)
    plain_log_ticks(axes.yaxis)
    axes.set(xlabel=words("column.km"), ylabel=words("column.volume"))
    axes.grid()
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1))
    return [finish(axes, "decay", words, shown=f"{len(points):,}", n=f"{fit.n:,}")]
