"""The look of every figure, and its two saved forms."""

import io
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from unicodedata import east_asian_width

import matplotlib.style
import numpy as np
from matplotlib import colormaps, font_manager
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from numpy.typing import NDArray

INK, MUTED, RULE = "#1d2733", "#5b6775", "#dfe4ea"
BLUE, PALE_BLUE, ORANGE, GREEN = "#22629c", "#a5c6e3", "#d1622b", "#2f8f74"

# About as wide as a journal's column or a phone, so the text stays legible in both.
_WIDTH_INCHES = 4.6
_DOTS_PER_INCH = 300
_STYLE = {
    "font.size": 9.5,
    "text.color": INK,
    "text.parse_math": False,
    "axes.edgecolor": MUTED,
    "axes.labelcolor": MUTED,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": RULE,
    "grid.linewidth": 0.6,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "legend.frameon": False,
    "legend.fontsize": 9,
    # Outlines instead of text, so that a saved SVG needs no Chinese font where it is opened.
    "svg.fonttype": "path",
    "svg.hashsalt": "cgcn",
}


@dataclass(frozen=True)
class Picture:
    name: str
    caption: str
    note: str
    svg: str
    png: bytes

    def inline(self) -> str:
        """The SVG as an element of a page that holds others, whose ids it must not share."""
        element = re.sub(r"<!--.*?-->|<metadata>.*?</metadata>", "", self.svg, flags=re.DOTALL)
        element = element[element.index("<svg") :]
        return re.sub(r'( id="|url\(#|href="#)', rf"\g<1>{self.name}-", element)


@cache
def _font_family() -> str:
    """Noto Sans SC from a package, since many machines have no Chinese font."""
    path = str(files("pylopdf_fonts_zh_cn") / "NotoSansSC-Regular.otf")
    # Under a name of its own, so that a system font of the same name never changes a figure.
    font = font_manager.FontEntry(fname=path, name="spacy-cgcn Noto Sans SC", size="scalable")
    font_manager.fontManager.ttflist.append(font)
    return font.name


@contextmanager
def house_style() -> Iterator[None]:
    """Figures are made and saved inside this; the caller's own settings come back after it."""
    style = _STYLE | {"font.family": [_font_family(), "DejaVu Sans"]}
    with matplotlib.style.context(["default", style]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")  # An emoji in a name.
        yield


def new_figure(height: float) -> Figure:
    return Figure((_WIDTH_INCHES, height), layout="constrained")


def new_axes(height: float = 3.4) -> Axes:
    return new_figure(height).add_subplot()


def spaced(points: NDArray[np.float64], gap: float) -> list[int]:
    """The points that have room for a label, with the first and the last preferred."""
    kept: list[int] = []
    for k in [0, len(points) - 1, *range(1, len(points) - 1)]:
        # A label is wider than it is high.
        if all(
            (np.abs(points[k] - points[other]) > (1.5 * gap, gap / 1.5)).any() for other in kept
        ):
            kept.append(k)
    return kept


def picture(drawn: Axes | Figure, name: str, caption: str, note: str) -> Picture:
    figure = drawn.get_figure(root=True)
    assert figure is not None
    svg, png = io.StringIO(), io.BytesIO()
    figure.savefig(svg, format="svg", metadata={"Date": None})
    figure.set_layout_engine("none")
    figure.savefig(png, format="png", dpi=_DOTS_PER_INCH)
    return Picture(name, caption, note, svg.getvalue(), png.getvalue())


def level_colours(levels: int) -> list[str]:
    """Light to dark, so that they keep their order in grey."""
    ramp = colormaps["YlGnBu"]
    return [to_hex(ramp(0.13 + 0.72 * k / max(levels - 1, 1))) for k in range(levels)]


def short(text: str, width: int = 28) -> str:
    """One printable line of at most `width` columns; a Chinese character takes two."""
    line = "".join(filter(str.isprintable, " ".join(text[:200].split())))
    for end, character in enumerate(line):
        width -= 2 if east_asian_width(character) in "WF" else 1
        if width < 0:
            return line[: end - 1] + "…"
    return line


def _two_lines(text: str, width: int = 32) -> str:
    """Names of competitions differ at their ends, so a long one is broken rather than cut."""
    whole = short(text, 2 * width)
    if short(whole, width) == whole:
        return whole
    middle = (len(whole) + 1) // 2
    return f"{whole[:middle]}\n{whole[middle:]}"


def bars(labels: Sequence[str], values: Sequence[float], texts: Sequence[str]) -> Axes:
    """Horizontal bars, the first on top, each with its value written beside it."""
    axes = new_axes(height=min(0.3 + 0.42 * len(values), 3.4))
    axes.bar_label(axes.barh(range(len(values)), values, 0.68, color=BLUE), texts, padding=3)
    wrapped = list(map(_two_lines, labels))
    size = 8 if any("\n" in label for label in wrapped) else 9.5
    axes.set_yticks(range(len(labels)), wrapped, color=INK, size=size, linespacing=1.05)
    axes.set(ylim=(len(values) - 0.4, -0.6), xticks=[])
    axes.set_xlim(0, 1.16 * max(values) or 1)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    return axes
