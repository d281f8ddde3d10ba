"""The sentences that open the report, written from the numbers."""

import math

from ..spatial import Pattern, Study
from ..spatial.measures.ellipse import drift
from ..spatial.measures.moran import SIGNIFICANCE
from ..spatial.reasons import Reason
from .wording import Wording, amount, fixed, percent

_ENOUGH_REGIONS = 10
_FAIR_FIT = 0.8
_STRAY_SHARE = 0.1
_NOTICEABLE_KM = 10


def findings(study: Study, words: Wording, *, of_news: bool) -> list[str]:
    """Short paragraphs, each on one question. What could not be measured is passed over."""
    paragraphs = [
        *_distribution(study, words),
        _change(study.periods, words),
        _groups(study.groups, words),
        _left_out(study, words, "finding.news_left_out" if of_news else "finding.left_out"),
    ]
    return [words.sentences(sentences) for sentences in paragraphs if any(sentences)]


def _distribution(study: Study, words: Wording) -> list[list[str]]:
    whole = study.overall
    if not whole.total:
        return [[words("finding.nothing")]]
    name, first = next(iter(whole.regions.items()))
    if whole.rank_size.n == 1:
        return [[words("finding.alone", first=words.region(name), volume=amount(first.volume))]]
    if len(leaders(whole)) == whole.n:
        return [[words("finding.equal", n=whole.n, volume=amount(first.volume))]]
    return [
        _leaders(whole, words),
        _primacy(whole, words),
        _slope(whole, words),
        _evenness(whole, words),
        _clustering(whole, study.settings.shuffles, words),
    ]


def leaders(pattern: Pattern) -> list[str]:
    top = max((region.volume for region in pattern.regions.values()), default=0)
    return [name for name, r in pattern.regions.items() if top and math.isclose(r.volume, top)]


def _leaders(pattern: Pattern, words: Wording) -> list[str]:
    top = {name: r.share for name, r in list(pattern.regions.items())[:3] if r.share}
    (_, *following), shares = top, list(top.values())
    tied, positive = leaders(pattern), pattern.rank_size.n
    return [
        words(
            "finding.tie" if len(tied) > 1 else "finding.leader",
            first=words.regions(tied),
            share=percent(shares[0]),
            next=words.regions(following),
        ),
        words("finding.top_three", n=pattern.n, share=percent(sum(shares))) if positive > 3 else "",
        words("finding.few", n=positive) if positive < _ENOUGH_REGIONS else "",
    ]


def _primacy(pattern: Pattern, words: Wording) -> list[str]:
    primacy = pattern.primacy
    first = words(f"finding.{'' if primacy.dominant else 'not_'}dominant", e2=fixed(primacy.e2))
    known = {"E4": primacy.e4, "E11": primacy.e11}
    ratios = words.series(f"{name} = {fixed(value)}" for name, value in known.items() if value)
    reading = "finding.over_concentrated" if primacy.over_concentrated else "finding.moderate"
    return [first, words(reading, ratios=ratios) if ratios else ""]


def _slope(pattern: Pattern, words: Wording) -> list[str]:
    fit = pattern.rank_size
    if not fit.q or fit.reason is Reason.ALL_EQUAL:
        return []
    kind = "low" if fit.q < 0.9 else "near" if fit.q <= 1.1 else "high"
    numbers = {"q": fixed(fit.q), "r2": fixed(fit.r2), "d": fixed(fit.fractal_dimension)}
    verdict = "rejected" if pattern.gabaix_ibragimov.zipf_rejected else "kept"
    return [
        words(f"finding.slope_{kind}", **numbers),
        words(f"finding.zipf_{verdict}"),
        words("finding.poor_fit") if (fit.r2 or 0) < _FAIR_FIT else "",
    ]


def _evenness(pattern: Pattern, words: Wording) -> list[str]:
    gini, levels = pattern.gini or 0, pattern.levels
    kind = "low" if gini < 0.3 else "middle" if gini <= 0.4 else "high"
    counts = words.series(map(str, levels.counts), limit=len(levels.counts))
    shape = words("finding.pyramid" if levels.pyramid else "finding.no_pyramid", counts=counts)
    return [words(f"finding.gini_{kind}", gini=fixed(gini)), shape if levels.counts[1:] else ""]


def _clustering(pattern: Pattern, shuffles: int, words: Wording) -> list[str]:
    moran = pattern.moran
    if moran.i is None or moran.p is None or moran.expected is None:
        return []
    if abs(moran.p - SIGNIFICANCE) < 2 * math.sqrt(SIGNIFICANCE * (1 - SIGNIFICANCE) / shuffles):
        kind = "borderline"
    elif moran.p > SIGNIFICANCE:
        kind = "random"
    else:
        kind = "clustered" if moran.i > moran.expected else "dispersed"
    hot = [n for n, r in pattern.regions.items() if r.local_moran and r.local_moran.cluster == "HH"]
    return [
        words(f"finding.{kind}", i=fixed(moran.i), p=f"{moran.p:#.2g}"),
        words("finding.hot", names=words.regions(hot)) if hot else "",
    ]


def _change(periods: dict[str, Pattern], words: Wording) -> list[str]:
    reached = {words.period(label): p for label, p in periods.items() if p.total and p.n > 1}
    if len(reached) < 2:
        return []
    *_, second, peak = sorted(reached, key=lambda label: reached[label].total)
    largest = reached[peak].total
    # A period with a few stray rows is concentrated for that reason alone.
    solid = [
        (label, pattern)
        for label, pattern in reached.items()
        if pattern.total > _STRAY_SHARE * largest and pattern.rank_size.n > 2
    ]
    return [
        words("finding.peak", period=peak) if largest > reached[second].total else "",
        *(_first_to_last(solid, words) if solid[1:] else []),
        _first_places(list(periods.values()), words),
    ]


def _first_to_last(periods: list[tuple[str, Pattern]], words: Wording) -> list[str]:
    (start, before), (end, after) = periods[0], periods[-1]
    ginis = {"before": fixed(before.gini), "after": fixed(after.gini)}
    km, bearing = drift(before.ellipse, after.ellipse) or (0, 0)
    direction = words("finding.directions").split()[round(bearing / 45) % 8]
    return [
        words("finding.change", start=start, end=end, **ginis),
        words("finding.drift", km=f"{km:,.0f}", direction=direction) * (km >= _NOTICEABLE_KM),
    ]


def _first_places(periods: list[Pattern], words: Wording) -> str:
    sole = [names[0] for names in map(leaders, periods) if len(names) == 1]
    names = words.regions(dict.fromkeys(sole))
    if len(set(sole)) > 1:
        return words("finding.leaders", names=names)
    return words("finding.same_leader", names=names) if len(sole) == len(periods) else ""


def _groups(groups: dict[str, Pattern], words: Wording) -> list[str]:
    # A group of a few rows is concentrated for that reason alone.
    ginis = {name: p.gini or 0 for name, p in groups.items() if p.rank_size.n >= _ENOUGH_REGIONS}
    if len(set(ginis.values())) < 2:
        return []
    least, *_, most = sorted(ginis, key=ginis.__getitem__)
    extremes = {"most": most, "high": fixed(ginis[most]), "least": least}
    return [words("finding.groups", n=len(ginis), low=fixed(ginis[least]), **extremes)]


def _left_out(study: Study, words: Wording, key: str) -> list[str]:
    parts = [
        words(f"{key}_part", kind=words(f"apart.{kind}"), rows=amount(part.rows))
        for kind, part in study.left_out.items()
    ]
    source = study.source
    rows = source.rows - source.rows_used
    cautions = {"nested": source.nested_provinces, "averaged": source.averaged_provinces}
    return [
        words(key, rows=amount(rows), parts=words.series(parts, len(parts))) if parts else "",
        *(words(f"finding.{k}", names=words.regions(v)) for k, v in cautions.items() if v),
    ]
