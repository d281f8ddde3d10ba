"""Putting a report together, and its files in place."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from ..io.console import progress
from ..io.guards import Inputs, check_folder
from ..io.output import staged_folder
from ..io.ownership import found_in
from ..io.tables import write_csv
from ..spatial import Study
from .charts import study_charts
from .drawing import Picture, house_style
from .findings import findings
from .grids import study_grids
from .maps.basemap import lay_out
from .maps.boundaries import built_in_boundaries, read_boundaries
from .maps.layers import study_maps
from .maps.pictures import map_pictures
from .methods import methods, volume_name
from .page import Content, Coverage, render
from .wording import Wording

# Checked before the work. Rarer figures and tables are checked once it is known that they are made.
REPORT = (
    *("report.html", "spatial.json", "figures/", "tables/"),
    *("figures/rank_size.svg", "figures/rank_size.png"),
    *(f"tables/{name}.csv" for name in ("concentration", "rank_size", "levels", "regions")),
)


def _expected(maps: bool) -> tuple[str, ...]:
    return (*REPORT, "figures/map.svg", "figures/map.png") if maps else REPORT


def report_files(folder: Path) -> Iterator[Path]:
    """An earlier report's files. Its page lists the figures and tables that were saved with it."""
    page = found_in(folder / "report.html", rb'<meta name="saved-files" content="([^"]*)"')
    if page:
        yield folder / "report.html"
        names = page[1].decode(errors="replace").split()
        yield from (folder / n for n in names if re.fullmatch(r"(figures|tables)/\w+\.\w+", n))
    if found_in(folder / "spatial.json", rb'\A\{.*"settings": \{.*"e2_threshold"'):
        yield folder / "spatial.json"
        if not (folder / "report.html").exists():  # The page, and so the list, was moved away.
            yield from (folder / "figures", folder / "tables")


def check_report_folder(folder: Path, inputs: Inputs, *, maps: bool = True) -> None:
    """Refuse before the analysis what `write_report` would after it, and guard `inputs`."""
    check_folder(folder, report_files, _expected(maps), inputs)


def write_report(
    study: Study,
    folder: str | Path,
    *,
    language: str = "zh",
    maps: bool = True,
    boundaries: str | Path | None = None,
) -> Path:
    """Write report.html, spatial.json, figures/ and tables/ into `folder`; return the page's path.

    `boundaries` is a GeoJSON file to draw in place of the built-in shapes.
    """
    words = Wording(language, study.settings.level)
    return write(study, Path(folder), words, maps=maps, boundaries=boundaries)


def write(
    study: Study,
    folder: Path,
    words: Wording,
    *,
    maps: bool,
    boundaries: str | Path | None,
    coverage: Coverage | None = None,
) -> Path:
    inputs = [boundaries, study.settings.per, *study.settings.factors]
    with staged_folder(folder, report_files, _expected(maps), inputs) as draft, house_style():
        _save(_compose(study, words, maps, boundaries, coverage), draft)
    return folder / "report.html"


def _compose(
    study: Study,
    words: Wording,
    maps: bool,
    boundaries: str | Path | None,
    coverage: Coverage | None,
) -> Content:
    level, of_news = study.settings.level, coverage is not None
    basemap = source = None
    if maps and level != "custom" and study.overall.total:
        own = boundaries and read_boundaries(Path(boundaries), level)
        ranked = [name for name, region in study.overall.regions.items() if region.volume]
        basemap = lay_out(own or built_in_boundaries(level), level, ranked)
        source = "own" if own else "built_in"
    raw = words("volume.news") if of_news else volume_name(study, words)
    volume = words("volume.rate", volume=raw, per=study.source.per) if study.raw else raw
    return Content(
        study=study,
        words=words,
        volume_name=volume,
        findings=findings(study, words, of_news=of_news),
        methods=methods(study, words, of_news=of_news, boundaries=source),
        charts=study_charts(study, words, volume),
        grids=study_grids(study, words),
        maps=study_maps(study, basemap, words, volume, raw) if basemap else [],
        basemap=basemap,
        coverage=coverage,
    )


def _pictures(content: Content) -> Iterator[Picture]:
    yield from content.coverage.pictures if content.coverage else []
    yield from content.charts
    if content.basemap:
        for shown in content.maps:
            yield from map_pictures(shown, content.basemap, content.words)


def _save(content: Content, folder: Path) -> None:
    (folder / "figures").mkdir()
    for picture in progress(_pictures(content), "drawing", unit="figures"):
        _write_text(folder / "figures" / f"{picture.name}.svg", picture.svg)
        (folder / "figures" / f"{picture.name}.png").write_bytes(picture.png)
    for grid in chain(content.grids, content.coverage.grids if content.coverage else []):
        write_csv(folder / "tables" / f"{grid.name}.csv", grid.header, grid.rows)
    numbers = json.dumps(content.study.to_dict(), ensure_ascii=False, allow_nan=False, indent=1)
    _write_text(folder / "spatial.json", numbers + "\n")
    saved = sorted(path.relative_to(folder).as_posix() for path in folder.glob("*/*"))
    _write_text(folder / "report.html", render(content, saved))


def _write_text(path: Path, text: str) -> None:
    # A file name that is not Unicode, or half an emoji in an article, becomes a question mark.
    path.write_bytes(text.encode(errors="replace"))
