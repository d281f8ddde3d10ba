"""The page: everything inline, and every text of the user's escaped."""

import base64
import hashlib
from dataclasses import dataclass, field
from importlib.metadata import version
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from ..spatial import Pattern, Study
from .drawing import Picture
from .grids import Grid
from .maps import basemap as frame
from .maps.layers import NO_DATA, Map
from .wording import Wording, amount, fixed

_MOST_ROWS = 400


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
    findings: list[str]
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
