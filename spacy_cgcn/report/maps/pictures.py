"""Maps as figures to save. The page draws its own, which share one copy of the boundaries."""

import math
from collections.abc import Iterator
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle
from matplotlib.path import Path
from matplotlib.patheffects import withStroke

from ..drawing import INK, MUTED, Picture, picture, short
from ..wording import Wording
from .basemap import HEIGHT, INSET, WIDTH, Basemap
from .layers import NO_DATA, Map, Panel

_PANELS_PER_SHEET = 16
_SHEET_INCHES = 6.5
_LEGEND_INCHES = 0.85
_POINTS_PER_KM = _SHEET_INCHES * 72 / WIDTH


def map_pictures(shown: Map, basemap: Basemap, words: Wording) -> Iterator[Picture]:
    """More panels than fit a page go on numbered sheets."""
    paths = [
        Path.make_compound_path(*(Path(ring, closed=True) for ring in rings))
        for rings in basemap.rings.values()
    ]
    for sheet, start in enumerate(range(0, len(shown.panels), _PANELS_PER_SHEET), 1):
        panels = shown.panels[start : start + _PANELS_PER_SHEET]
        figure, grid = _sheet(len(panels), columns=min(math.ceil(len(shown.panels) ** 0.5), 4))
        for axes, panel in zip(grid, panels, strict=True):
            _draw(axes, panel, basemap, paths, words)
        _legend(figure, shown, words)
        name = shown.name if sheet == 1 else f"{shown.name}_{sheet}"
        yield picture(figure, name, shown.caption, shown.note)


def _sheet(panels: int, columns: int) -> tuple[Figure, list[Axes]]:
    rows = math.ceil(panels / columns)
    height = rows * _SHEET_INCHES / columns * HEIGHT / WIDTH + _LEGEND_INCHES
    figure = Figure((_SHEET_INCHES, height))
    figure.subplots_adjust(0.01, _LEGEND_INCHES / height, 0.99, 0.99, 0.02, 0.02)
    return figure, [figure.add_subplot(rows, columns, k + 1) for k in range(panels)]


def _draw(axes: Axes, panel: Panel, basemap: Basemap, paths: list[Path], words: Wording) -> None:
    axes.set(xlim=(0, WIDTH), ylim=(HEIGHT, 0), aspect="equal")
    axes.set_axis_off()
    size = axes.get_position().width ** 0.7
    fills = [panel.fills.get(name, NO_DATA) for name in basemap.rings]
    edge: dict[str, Any] = {"edgecolors": INK, "joinstyle": "round", "capstyle": "round"}
    regions = PathCollection(paths, facecolors=fills, linewidths=0.28 * size, **edge)
    axes.add_collection(regions, autolim=False)
    axes.add_collection(LineCollection(basemap.lines, linewidths=size, **edge), autolim=False)
    left, top, width, height = INSET
    axes.add_patch(Rectangle((left, top), width, height, fill=False, ec=MUTED, lw=0.6 * size))
    # In a small panel the name would cover the southernmost islands, so it stands above them.
    baseline = top - 40 if panel.title else top + height - 30
    axes.text(left + width - 20, baseline, words("map.inset"), ha="right", size=6 * size)
    if panel.title:
        axes.text(
            WIDTH * 0.44, 500, panel.title.replace(" – ", "\n– "), ha="center", size=8, va="center"
        )
    _label(axes, panel, basemap, words)
    for stroke in panel.strokes:
        widths = stroke.width * _POINTS_PER_KM
        style: dict[str, Any] = edge | {"edgecolors": stroke.colour, "alpha": stroke.opacity}
        axes.add_collection(LineCollection(stroke.lines, linewidths=widths, **style), autolim=False)
    for caption in panel.captions:
        halo = [withStroke(linewidth=2, foreground="white")]
        axes.text(caption.x, caption.y, caption.name, size=8.5, va="center", path_effects=halo)
    if panel.ellipse is not None and panel.centre is not None:
        axes.plot(*panel.ellipse.T, color=INK, linewidth=1.1)
        axes.plot(*panel.centre, "+", color=INK, markersize=8)


def _label(axes: Axes, panel: Panel, basemap: Basemap, words: Wording) -> None:
    size = 7 if words.language == "zh" else 5.5
    for label in panel.labels(basemap):
        colour, halo = panel.label_colours(label)
        text = axes.text(label.x, label.y, words.region(label.name), ha="center", va="center")
        text.set(size=size, color=colour, path_effects=[withStroke(linewidth=1.4, foreground=halo)])


def _legend(figure: Figure, shown: Map, words: Wording) -> None:
    keys: list[Artist] = [
        Patch(facecolor=colour, edgecolor=MUTED, linewidth=0.4, label=text)
        for text, colour in shown.legend.items()
    ]
    if shown.panels[0].ellipse is not None:
        keys.append(Line2D([], [], color=INK, marker="+", label=words("map.ellipse")))
    height = figure.get_figheight()
    figure.text(0.5, 0.06 / height, shown.small_print, ha="center", size=7, color=MUTED)
    if not keys:
        return
    columns = len(keys) if sum(len(text) + 5 for text in shown.legend) < 80 else 4
    figure.legend(
        # matplotlib fills a legend by columns, and a scale is read by rows.
        handles=[key for column in range(columns) for key in keys[column::columns]],
        title=short(shown.legend_title, 70),
        title_fontsize=8,
        loc="center",
        bbox_to_anchor=(0.5, 0.55 / height),
        ncols=columns,
        fontsize=8,
        columnspacing=1.2,
        handlelength=1.4,
    )
