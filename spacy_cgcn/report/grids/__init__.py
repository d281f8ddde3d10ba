"""The report's tables. One that has no rows is left out."""

from ...spatial import Study
from ..wording import Wording
from .by_region import left_out_grids, region_grids
from .by_topic import topic_grids
from .grid import Grid, headings
from .measured import measure_grids

__all__ = ["Grid", "headings", "study_grids"]


def study_grids(study: Study, words: Wording) -> list[Grid]:
    periods = {words.period(label): pattern for label, pattern in study.periods.items()}
    periods = periods if len(periods) > 1 else {}
    spans = {words("page.whole"): study.overall, **periods}
    grids = []
    if study.overall.n:
        grids += measure_grids(study, spans, words) + region_grids(study, periods, words)
        grids += topic_grids(study, spans, words)
    return [grid for grid in [*grids, *left_out_grids(study, words)] if grid.rows]
