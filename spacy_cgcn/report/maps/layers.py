"""What each map shows. The page and the saved figures both draw from this."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

from matplotlib.colors import to_rgb

from ...spatial import Pattern, Study
from ...spatial.measures.ellipse import outline
from ..drawing import INK, level_colours
from ..findings.finding import solid_periods
from ..scale import level_ranges
from ..wording import Wording, amount, p_value, percent
from .arrows import Stroke, centre_path, flow_arrows
from .basemap import Basemap, Label, Line, project

NO_DATA = "#dcdfe3"

_WHITE, _LAND = "#ffffff", "#eef4f9"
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
    """`fills` and `tips` cover the regions that have data. `captions` label the strokes."""

    title: str
    fills: dict[str, str]
    tips: dict[str, str]
    ellipse: Line | None = None
    centre: Line | None = None
    strokes: list[Stroke] = field(default_factory=list)
    captions: list[Label] = field(default_factory=list)
    named: Collection[str] | None = None

    def labels(self, basemap: Basemap) -> list[Label]:
        """Those of the `named` regions, by default all. A small panel, with a title, has none."""
        shown = [] if self.title else basemap.labels
        return [label for label in shown if self.named is None or label.name in self.named]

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


def study_maps(
    study: Study, basemap: Basemap, words: Wording, volume_name: str, raw_name: str = ""
) -> list[Map]:
    """With rates, `volume_name` is the rate's and `raw_name` that of what was divided."""
    whole = study.overall
    if not whole.total:
        return []

    def make(
        name: str, note: str, panels: list[Panel], legend: dict[str, str], title: str = ""
    ) -> Map:
        keys, small_print = _needed(legend, panels, basemap), _small_print(panels, basemap, words)
        return Map(name, words(f"figure.{name}"), note, panels, title, keys, small_print)

    def levels(
        name: str, note: str, patterns: dict[str, Pattern], pooled: Pattern, title: str
    ) -> Map:
        colours = [_WHITE, *level_colours(len(pooled.levels.bounds))]
        ranges = [words("map.zero"), *level_ranges(pooled, patterns.values())]
        panels = [_levels(words.period(k), p, colours, words) for k, p in patterns.items()]
        return make(name, note, panels, dict(zip(ranges, colours, strict=True)) | lacking, title)

    lacking = {words("map.no_data"): NO_DATA}
    maps = [levels("map", volume_name, {"": whole}, whole, volume_name)]
    if study.raw:
        maps.append(levels("raw_map", raw_name, {"": study.raw}, study.raw, raw_name))
    if whole.moran.i is not None or whole.ellipse.major_km is not None:
        clusters = {words(f"map.{kind}"): colour for kind, colour in _CLUSTERS.items()}
        note = words("figure.hot_spots_note")
        maps.append(make("hot_spots", note, [_hot_spots(whole, words)], clusters))
    if len(study.periods) > 1:
        note = words("figure.period_maps_note")
        maps.append(levels("period_maps", note, study.periods, whole, volume_name))
    plain = Panel(
        "", dict.fromkeys(whole.regions, _LAND), {n: words.region(n) for n in whole.regions}
    )
    path, captions = centre_path(solid_periods(study.periods), words)
    if path:
        panel = replace(plain, strokes=path, captions=captions, named=())
        maps.append(make("centre_path", words("figure.centre_path_note"), [panel], lacking))
    if arrows := flow_arrows(whole, study.settings.level, words):
        note = words("figure.flow_map_note", n=len(arrows))
        panel = replace(plain, strokes=arrows, named={end for a in arrows for end in a.regions})
        maps.append(make("flow_map", note, [panel], lacking))
    return maps


def _needed(legend: dict[str, str], panels: list[Panel], basemap: Basemap) -> dict[str, str]:
    """Zero and no data are explained only if drawn. The scale stays whole."""
    used = {panel.fills.get(region, NO_DATA) for panel in panels for region in basemap.rings}
    unused = {NO_DATA, _WHITE} - used
    return {text: colour for text, colour in legend.items() if colour not in unused}


def _small_print(panels: list[Panel], basemap: Basemap, words: Wording) -> str:
    lacks_taiwan = any("台湾" not in panel.tips for panel in panels)
    notes = {"no_taiwan": lacks_taiwan, "schematic": True, "credit": basemap.built_in}
    return " · ".join(words(f"map.{key}") for key, applies in notes.items() if applies)


def _levels(title: str, pattern: Pattern, colours: list[str], words: Wording) -> Panel:
    fills = {name: colours[region.level] for name, region in pattern.regions.items()}
    tips = {
        name: f"{words.region(name)} {amount(region.volume)}"
        + ("" if region.size else f" ({percent(region.share or 0)})")
        for name, region in pattern.regions.items()
    }
    return Panel(title, fills, tips)


def _hot_spots(pattern: Pattern, words: Wording) -> Panel:
    tested = {name: r.local_moran for name, r in pattern.regions.items() if r.local_moran}
    fills = {name: _CLUSTERS[local.cluster or "plain"] for name, local in tested.items()}
    tips = {name: words.region(name) for name in pattern.regions}
    tips |= {name: f"{tips[name]} {p_value(local.p)}" for name, local in tested.items()}
    if (degrees := outline(pattern.ellipse)) is None:
        return Panel("", fills, tips)
    centre = project([degrees[:-1].mean(axis=0)])[0]
    return Panel("", fills, tips, project(degrees), centre)
