"""Analysing a table as it comes."""

from pathlib import Path

from ..settings import Settings
from ..study import Study, require_regions, study
from .indicators import read_indicators
from .layout import Layout, naming
from .reader import Reader


def analyse_table(
    path: str | Path, *, layout: Layout | None = None, settings: Settings | None = None
) -> Study:
    """Analyse a CSV or Excel table that has a column of places."""
    path, layout, settings = Path(path), layout or Layout(), settings or Settings()
    indicators = read_indicators(settings)
    with naming(path):
        records = Reader(path, layout, settings.level).records()
        return require_regions(study(records, settings, indicators))
