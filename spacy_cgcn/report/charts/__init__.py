"""The charts of a study. One that has nothing to show is left out."""

from ...spatial import Study
from ..drawing import Picture
from ..wording import Wording
from .associations import factor_charts, flow_charts
from .over_time import period_charts
from .ranks import rank_charts
from .zones import zone_charts


def study_charts(study: Study, words: Wording, volume_name: str) -> list[Picture]:
    if not study.overall.total:
        return []
    charts = [
        *rank_charts(study, words, volume_name),
        *zone_charts(study, words),
        *period_charts(study, words),
        *factor_charts(study, words, volume_name),
        *flow_charts(study, words),
    ]
    return list(filter(None, charts))
