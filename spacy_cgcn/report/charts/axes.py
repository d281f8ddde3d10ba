"""Ticks, labels and captions that several charts share."""

import math

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter

from ..drawing import Picture, picture
from ..wording import Wording

BACKING = {"facecolor": "white", "edgecolor": "none", "pad": 0.5}  # For text that a line crosses.


def finish(drawn: Axes | Figure, name: str, words: Wording, **fields: object) -> Picture:
    caption, note = (words(f"figure.{key}", **fields) for key in (name, f"{name}_note"))
    return picture(drawn, name, caption, note)


def legend_above(axes: Axes, columns: int) -> None:
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=columns, columnspacing=1.2)


def plain_log_ticks(axis: Axis) -> None:
    low, high = axis.get_view_interval()
    if high / low < 5:
        axis.set_major_locator(MaxNLocator(5, integer=high - low > 5))
    else:
        axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high / low < 1000 else (1,)))
    axis.set_major_formatter(lambda value, _: f"{value:,.10g}")
    axis.set_minor_formatter(NullFormatter())


def label_sparsely(axes: Axes, labels: list[str]) -> None:
    """Label as many of the positions 0, 1, 2… as fit along the x axis."""
    longest = max(len(line) for label in labels for line in label.splitlines())
    step = math.ceil(len(labels) / (52 // (longest + 3)))
    axes.set_xticks(range(0, len(labels), step), labels[::step])
