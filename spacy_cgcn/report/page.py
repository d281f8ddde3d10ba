"""The page: everything inline, and every text of the user's escaped."""

import base64
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from ..spatial import Pattern, Study
from .drawing import Picture
from .findings import Findings
from .grids import Grid
from .maps import basemap as frame
from .maps.layers import NO_DATA, Map
from .wording import Wording, amount, fixed

_MOST_ROWS = 400
# The figures of each section, in order, and its tables. The other tables stand together.
_SECTIONS = {
    "maps": ("map raw_map hot_spots", ""),
    "ranks": ("rates strength rank_size pyramid groups", ""),
    "zones": ("zones theil", "zones"),
    "time": ("period_maps centre_path centre_track season trend level_curves", "season"),
    "factors": ("factors factor_scatter interactions", "factors interactions"),
    "flows": ("flow_map decay", "flow_summary flows"),
}


@dataclass(frozen=True)
class Section:
    name: str
    paragraphs: Sequence[str] = ()
    figures: Sequence[Picture | Map] = ()
    grids: Sequence[Grid] = ()


@dataclass(frozen=True)
class Coverage:
    """What a report on news adds. `events` is the data that the page's script shows."""

    opening: str
    pictures: list[Picture]
    grids: list[Grid]
    events: dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Content:
    study: Study
    words: Wording
    volume_name: str
    findings: Findings
    methods: dict[str, str]
    charts: list[Picture]
    grids: list[Grid]
    maps: list[Map] = field(default_factory=list)
    basemap: frame.Basemap | None = None
    coverage: Coverage | None = None


def render(content: Content, saved: list[str]) -> str:
    """`saved` are the figures and tables beside the page, listed for the next run to replace."""
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    script = (files(__package__) / "templates" / "events.js").read_text("utf-8")
    return environment.get_template("page.html").render(
        vars(content),
        saved=saved,
        sections=_sections(content),
        subtitle=_subtitle(content),
        tiles=_tiles(content.study.overall, content.words),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        frame=frame,
        no_data=NO_DATA,
        text_format=str,
        most_rows=_MOST_ROWS,
        version=version("spacy-cgcn"),
    )


def _sections(content: Content) -> list[Section]:
    figures: dict[str, Picture | Map] = {chart.name: chart for chart in content.charts}
    figures |= {shown.name: shown for shown in content.maps}
    grids = {grid.name: grid for grid in content.grids if grid.formats}
    sections = [
        Section(
            name,
            content.findings.sections.get(name, []),
            [figures[key] for key in own_figures.split() if key in figures],
            [grids.pop(key) for key in own_grids.split() if key in grids],
        )
        for name, (own_figures, own_grids) in _SECTIONS.items()
    ]
    sections = [s for s in sections if s.paragraphs or s.figures or s.grids]
    if content.coverage:
        sections += [Section("coverage", figures=content.coverage.pictures), Section("events")]
    return [*sections, Section("tables", grids=list(grids.values()))] if grids else sections


def _subtitle(content: Content) -> str:
    source, words = content.study.source, content.words
    first, last = (words.period(day or "") for day in (source.first_date, source.last_date))
    dates = words("page.dates", first=first, last=last)
    regions = words("page.regions", n=amount(content.study.overall.n))
    parts = [source.name, content.volume_name, dates if source.first_date else "", regions]
    return " · ".join(filter(None, parts))


def _tiles(pattern: Pattern, words: Wording) -> dict[str, str]:
    values = {
        "e2": pattern.primacy.e2,
        "q": pattern.rank_size.q,
        "fractal_dimension": pattern.rank_size.fractal_dimension,
        "gini": pattern.gini if pattern.n > 1 else None,
        "moran": pattern.moran.i,
    }
    return {words(f"tile.{k}"): fixed(value) for k, value in values.items() if value is not None}
