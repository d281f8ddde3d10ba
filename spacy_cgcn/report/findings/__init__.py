"""The report's sentences, written from the numbers. What could not be measured is passed over."""

from dataclasses import dataclass

from ...spatial import Study
from ...spatial.regions import UNPLACED
from ..wording import Wording, amount, percent
from .change import change
from .distribution import clustering, nothing_to_compare, ranking
from .explanations import factors, flows, zones
from .finding import Finding


@dataclass(frozen=True)
class Findings:
    """`headlines` pair a section with a sentence or two. `sections` have their paragraphs."""

    warning: str
    headlines: list[tuple[str, str]]
    sections: dict[str, list[str]]
    left_out: str


def findings(study: Study, words: Wording, *, of_news: bool) -> Findings:
    if verdict := nothing_to_compare(study.overall, words):
        found = [Finding("", [verdict]), *flows(study, words, of_news=of_news)]
    else:
        found = [
            *ranking(study, words),
            *flows(study, words, of_news=of_news),
            *factors(study, words),
            *zones(study, words),
            *clustering(study, words),
            *change(study, words),
        ]
    sections: dict[str, list[str]] = {}
    for finding in found:
        if paragraph := words.sentences([*finding.headline, *finding.details]):
            sections.setdefault(finding.section, []).append(paragraph)
    prefix = "finding.news_" if of_news else "finding."
    return Findings(
        warning=_warning(study, words, prefix),
        headlines=[(f.section, words.sentences(f.headline)) for f in found if any(f.headline)],
        sections=sections,
        left_out=_left_out(study, words, prefix),
    )


def _parts(study: Study, words: Wording, prefix: str, *, unplaced_only: bool) -> str:
    parts = [
        words(f"{prefix}left_out_part", kind=words(f"apart.{kind}"), rows=amount(part.rows))
        for kind, part in study.left_out.items()
        if kind in UNPLACED or not unplaced_only
    ]
    return words.series(parts, len(parts))


def _warning(study: Study, words: Wording, prefix: str) -> str:
    source = study.source
    if not source.mostly_unplaced:
        return ""
    rows = source.rows_used + source.rows_unplaced
    return words(
        f"{prefix}under_half",
        used=amount(source.rows_used),
        rows=amount(rows),
        share=percent(source.rows_used / rows),
        parts=_parts(study, words, prefix, unplaced_only=True),
    )


def _left_out(study: Study, words: Wording, prefix: str) -> str:
    source = study.source
    rows = source.rows - source.rows_used
    if not rows or (source.mostly_unplaced and rows == source.rows_unplaced):
        return ""
    parts = _parts(study, words, prefix, unplaced_only=False)
    return words(f"{prefix}left_out", rows=amount(rows), parts=parts)
