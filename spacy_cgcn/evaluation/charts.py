"""Where the lines and points of the page's charts go; templates/parts.html draws them as SVG."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

_LEFT, _RIGHT, _TOP, _BOTTOM = 46, 400, 12, 222  # Of the plot, in a picture of 420 by 262
_MOST_LINES = 8
_MOST_POINTS = 1000

Points = list[tuple[float, float]]


@dataclass(frozen=True)
class Axis:
    """Round ticks that enclose the values, laid out from `first` to `last` in the picture."""

    ticks: list[float]
    first: float
    last: float

    @classmethod
    def around(cls, values: Sequence[float], first: float, last: float) -> "Axis":
        low, high = min(values), max(values)
        rough = high / 5 - low / 5 if high - low > 1e-9 * abs(high) else abs(high) / 50 or 1
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(size * power for size in (1, 2, 5, 10) if size * power >= rough * 0.999)
        top = math.ceil(high / step - 1e-9)
        bottom = math.floor(low / step + 1e-9)
        if bottom == top:
            bottom, top = (bottom - 1, top) if top else (0, 1)
        return cls([number * step for number in range(bottom, top + 1)], first, last)

    def __call__(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(self.first + share * (self.last - self.first), 1)


@dataclass(frozen=True)
class Chart:
    title: str
    x: Axis
    y: Axis
    lines: dict[str, Points]


def reliability_chart() -> Chart:
    x, y = Axis.around([0, 1], _LEFT, _RIGHT), Axis.around([0, 100], _BOTTOM, _TOP)
    return Chart("Share correct, by confidence", x, y, {})


def training_charts(rows: list[dict[str, Any]]) -> list[Chart]:
    """The dev scores in one chart, and a chart for each component's loss."""
    if len(rows) > 2 and rows[0]["step"] == 0:
        rows = rows[1:]  # The untrained model's loss would dwarf the others.
    rows = rows[:: -math.ceil(len(rows) / _MOST_POINTS)][::-1]
    # A classifier's micro precision, recall and F1 are one line under three names.
    alike: dict[tuple, list[str]] = {}
    for name, points in _series(rows, "scores", 100).items():
        alike.setdefault(tuple(points), []).append(name)
    scores = {" = ".join(names): list(points) for points, names in alike.items()}
    steps = Axis.around([0, max(rows[-1]["step"], 5)], _LEFT, _RIGHT)

    def chart(title: str, lines: dict[str, Points], *shown: float) -> Chart:
        values = [value for points in lines.values() for _, value in points]
        return Chart(title, steps, Axis.around([*shown, *values], _BOTTOM, _TOP), lines)

    charts = [chart("Dev scores, %", dict(list(scores.items())[:_MOST_LINES]))] if scores else []
    losses = _series(rows, "losses", 1)
    return charts + [chart(f"Loss per step: {name}", {name: losses[name]}, 0) for name in losses]


def _series(rows: list[dict[str, Any]], group: str, scale: float) -> dict[str, Points]:
    series: dict[str, Points] = {}
    for row in rows:
        for name, value in row[group].items():
            if value is not None:
                series.setdefault(name, []).append((row["step"], value * scale))
    # spaCy logs 0 for what it does not measure, such as the loss of a frozen component.
    measured = {name: points for name, points in series.items() if any(y for _, y in points)}
    return measured or series
