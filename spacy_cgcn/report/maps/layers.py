"""What each map shows. The page and the saved figures both draw from this."""

from dataclasses import dataclass

from matplotlib.colors import to_rgb

from ...spatial import Pattern, Study
from ...spatial.measures.ellipse import outline
from ..drawing import INK, level_colours
from ..grids import level_ranges
from ..wording import Wording, amount, percent, probability
from .basemap import Basemap, Label, Line, project

NO_DATA = "#dcdfe3"

_WHITE = "#ffffff"
_CLUSTERS = {
    "HH": "#c4402f",
    "HL": "#f2b293",
    "LH": "#aecfe8",
    "LL": "#2b6cab",
    "plain": _WHITE,
    "untested": NO_DATA,
}


@dataclass(frozen=True)
class Panel:
    """`fills` and `tips` cover the regions that have data."""

    title: str
    fills: dict[str, str]
    tips: dict[str, str]
    ellipse: Line | None = None
    centre: Line | None = None

    def label_colours(self, label: Label) -> tuple[str, str]:
        """Of the text, and of the halo that keeps it legible where it crosses a border."""
        ground = self.fills.get(label.ground, NO_DATA) if label.ground else _WHITE
        red, green, blue = to_rgb(ground)
        return _WHITE if 0.3 * red + 0.59 * green + 0.11 * blue < 0.5 else INK, ground


@dataclass(frozen=True)
class Map:
    """One or more panels under one legend, which maps a text to its colour."""

    name: str
    caption: str
    note: str
    panels: list[Panel]
    legend_title: str
    legend: dict[str, str]
    small_print: str


def study_maps(study: Study, basemap: Basemap, words: Wording, volume_name: str) -> list[Map]:
    whole = study.overall
    if not whole.total:
        return []
    colours = [_WHITE, *level_colours(len(whole.levels.bounds))]
    ranges = [words("map.zero"), *level_ranges(whole.levels.bounds)]
    counted = study.source.aggregate != "mean" and not study.settings.mainland
    scale = dict(zip(ranges, colours, strict=True))
    scale[words("map.no_rows" if counted else "map.no_data")] = NO_DATA
    clusters = {words(f"map.{kind}"): colour for kind, colour in _CLUSTERS.items()}

    def make(name: str, patterns: dict[str, Pattern]) -> Map:
        if name == "hot_spots":
            panels, title, legend = [_hot_spots(whole, words)], "", clusters
        else:
            panels = [_levels(words.period(k), p, colours, words) for k, p in patterns.items()]
            title, legend = volume_name, scale
        note = volume_name if name == "map" else words(f"figure.{name}_note")
        keys, small_print = _needed(legend, panels, basemap), _small_print(patterns, basemap, words)
        return Map(name, words(f"figure.{name}"), note, panels, title, keys, small_print)

    maps = [make("map", {"": whole})]
    if whole.moran.i is not None or whole.ellipse.major_km is not None:
        maps.append(make("hot_spots", {"": whole}))
    if len(study.periods) > 1:
        maps.append(make("period_maps", study.periods))
    return maps


def _needed(legend: dict[str, str], panels: list[Panel], basemap: Basemap) -> dict[str, str]:
    """Zero and no data are explained only if drawn. The scale stays whole."""
    used = {panel.fills.get(region, NO_DATA) for panel in panels for region in basemap.rings}
    unused = {NO_DATA, _WHITE} - used
    return {text: colour for text, colour in legend.items() if colour not in unused}


def _small_print(patterns: dict[str, Pattern], basemap: Basemap, words: Wording) -> str:
    lacks_taiwan = any("台湾" not in pattern.regions for pattern in patterns.values())
    notes = {"no_taiwan": lacks_taiwan, "schematic": True, "credit": basemap.built_in}
    return " · ".join(words(f"map.{key}") for key, applies in notes.items() if applies)


def _levels(title: str, pattern: Pattern, colours: list[str], words: Wording) -> Panel:
    fills = {name: colours[region.level] for name, region in pattern.regions.items()}
    tips = {
        name: f"{words.region(name)} {amount(region.volume)} ({percent(region.share or 0)})"
        for name, region in pattern.regions.items()
    }
    return Panel(title, fills, tips)


def _hot_spots(pattern: Pattern, words: Wording) -> Panel:
    tested = {name: r.local_moran for name, r in pattern.regions.items() if r.local_moran}
    fills = {name: _CLUSTERS[local.cluster or "plain"] for name, local in tested.items()}
    tips = {name: f"{words.region(name)} p: {probability(t.p)}" for name, t in tested.items()}
    if (degrees := outline(pattern.ellipse)) is None:
        return Panel("", fills, tips)
    centre = project([degrees[:-1].mean(axis=0)])[0]
    return Panel("", fills, tips, project(degrees), centre)
