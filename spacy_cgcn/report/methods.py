"""The report's account of its data and methods, with their caveats."""

from ..spatial import Study
from ..spatial.geography import BRIDGES
from .wording import Wording, amount, percent


def volume_name(study: Study, words: Wording) -> str:
    source = study.source
    first, *others = source.values or [""]
    name = words("volume.several", first=first, n=len(source.values)) if others else first
    return words(f"volume.{source.aggregate}", name=name)


def methods(
    study: Study, words: Wording, *, of_news: bool, boundaries: str | None
) -> dict[str, str]:
    """Paragraphs by heading. `boundaries` is the key of the maps' source; None without maps."""
    settings = study.settings
    topics = {
        "data": [words("method.news") if of_news else _table(study, words), *_data(study, words)],
        "strength": [words("method.strength", e2=settings.e2_threshold, e4=settings.e4_threshold)],
        "rank_size": [words("method.rank_size")],
        "levels": [words("method.levels")],
        "gini": [words("method.gini")],
        "theil": [words("method.theil"), words("method.zones") * bool(study.overall.zones)],
    }
    if study.source.per:
        topics["rates"] = [words("method.rates", per=_dated(study, study.source.per, words))]
    if study.overall.season.r is not None:
        topics["season"] = [words("method.season")]
    if study.overall.factors:
        names = words.series((_dated(study, name, words) for name in study.overall.factors), 30)
        topics["factors"] = [words("method.factors", names=names, classes=settings.classes)]
    if study.overall.flows:
        ends = {"origin": study.source.origin, "rows": amount(study.source.rows_without_flow)}
        topics["flows"] = [
            words("method.news_flows" if of_news else "method.table_flows", **ends),
            words("method.flows"),
        ]
    if settings.level != "custom" or study.overall.moran.i is not None:
        topics["moran"] = _moran(study, words)
    if study.overall.ellipse.lon is not None:
        topics["ellipse"] = [words("method.ellipse")]
    if boundaries:
        topics["maps"] = [words("method.maps"), words(f"method.{boundaries}")]
    return {words(f"method.{key}_title"): words.sentences(text) for key, text in topics.items()}


def _dated(study: Study, name: str, words: Wording) -> str:
    year = study.source.indicator_years[name]
    return words("method.dated", name=name, year=year) if year else name


def _table(study: Study, words: Wording) -> str:
    source = study.source
    rows = {"rows": amount(source.rows), "used": amount(source.rows_used)}
    return words("method.data", region=source.region, volume=volume_name(study, words), **rows)


def _data(study: Study, words: Wording) -> list[str]:
    source = study.source
    notes = [words("method.absent_zero" if source.absent_is_zero else "method.absent")]
    if unused := [name for name, role in source.other_columns.items() if role == "number"]:
        notes.insert(0, words("method.unused", names=words.series(unused)))
    if source.blank_cells:
        share = percent(source.blank_cells / source.rows_used / len(source.values))
        key = "method.blanks_skipped" if source.blanks_skipped else "method.blanks_zero"
        notes.append(words(key, cells=amount(source.blank_cells), share=share))
    if source.undated_rows:
        notes.append(words("method.undated", rows=amount(source.undated_rows)))
    if len(study.periods) > 1:
        notes.append(words("method.partial"))
    if source.groups_found > len(study.groups):
        notes.append(words("method.groups", found=source.groups_found, shown=len(study.groups)))
    if len(study.periods) > 1 and len(study.groups) > len(study.group_periods):
        notes.append(words("method.crossed", n=len(study.group_periods)))
    return notes


def _moran(study: Study, words: Wording) -> list[str]:
    settings, isolated = study.settings, study.overall.moran.isolated
    pairs = ("–".join(map(words.region, pair)) for pair in BRIDGES.get(settings.level, []))
    key = "method.bridges" if settings.bridges else "method.no_bridges"
    return [
        words("method.moran", shuffles=amount(settings.shuffles), seed=settings.seed),
        words("method.fdr" if settings.fdr else "method.no_fdr"),
        words(key, pairs=words.series(pairs)) if settings.level in BRIDGES else "",
        words("method.isolated", names=words.regions(isolated, 40)) if isolated else "",
    ]
