"""What each map shows. The page and the saved figures both draw from this."""

from dataclasses import dataclass

from matplotlib.colors import to_rgb

from ..spatial import Pattern, Study
from ..spatial.ellipse import outline
from .basemap import Basemap, Label, Line, project
from .drawing import INK, level_colours
from .grids import level_ranges
from .wording import Wording, amount, percent, probability

NO_DATA = "#dcdfe3"

_WHITE = "#ffffff"
_CLUSTERS = {"HH": "#c4402f", "HL": "#f2b293", "LH": "#aecfe8", "LL": "#2b6cab", "plain": _WHITE}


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
    counted = study.source.aggregate != "mean" and not study.settings.mainland
    absent = words("map.no_rows" if counted else "map.no_data")

    def finish(name: str, note: str, panels: list[Panel], legend: dict[str, str]) -> Map:
        used = {panel.fills.get(region, NO_DATA) for panel in panels for region in basemap.rings}
        # Levels stay in the legend even if empty, as they are the common scale.
        legend = {text: c for text, c in legend.items() if c in used or c not in (NO_DATA, _WHITE)}
        small_print = [
            words("map.no_taiwan") if any("台湾" not in panel.fills for panel in panels) else "",
            words("map.schematic"),
            words("map.credit") if basemap.built_in else "",
        ]
        caption, title = words(f"figure.{name}"), "" if name == "hot_spots" else volume_name
        return Map(
            name, caption, note, panels, title, legend, " · ".join(filter(None, small_print))
        )

    colours = [_WHITE, *level_colours(len(whole.levels.bounds))]
    ranges = [words("map.zero"), *level_ranges(whole.levels.bounds)]
    scale = dict(zip(ranges, colours, strict=True)) | {absent: NO_DATA}
    maps = [finish("map", volume_name, [_levels("", whole, colours, words)], scale)]
    if whole.moran.i is not None or whole.ellipse.major_km is not None:
        legend = {words(f"map.{kind}"): colour for kind, colour in _CLUSTERS.items()}
        legend[words("map.untested")] = NO_DATA
        note = words("figure.hot_spots_note")
        maps.append(finish("hot_spots", note, [_hot_spots(whole, words)], legend))
    if len(study.periods) > 1:
        panels = [_levels(words.period(k), p, colours, words) for k, p in study.periods.items()]
        maps.append(finish("period_maps", words("figure.period_maps_note"), panels, scale))
    return maps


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
