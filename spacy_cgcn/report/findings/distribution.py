"""Who leads, how steeply the others follow, and whether neighbours are alike."""

import math

from ...spatial import Pattern, Study
from ...spatial.measures.moran import SIGNIFICANCE
from ...spatial.reasons import Reason
from ..wording import Wording, amount, fixed, p_value, percent
from .finding import Finding, leaders, overall_rate, solid_periods

_ENOUGH_REGIONS = 10
_FAIR_FIT = 0.8


def nothing_to_compare(whole: Pattern, words: Wording) -> str:
    if not whole.total:
        return words("finding.nothing")
    name, first = next(iter(whole.regions.items()))
    if whole.rank_size.n == 1:
        return words("finding.alone", first=words.region(name), volume=amount(first.raw))
    if len(leaders(whole)) == whole.n:
        return words("finding.equal", n=whole.n, volume=amount(first.volume))
    return ""


def ranking(study: Study, words: Wording) -> list[Finding]:
    whole, positive = study.overall, study.overall.rank_size.n
    first = [_top_rates(whole, words)] if study.raw else _leaders(whole, words)
    raw = words("finding.raw_leader", names=words.regions(leaders(study.raw))) if study.raw else ""
    few = words("finding.few", n=positive) if positive < _ENOUGH_REGIONS else ""
    gini, levels = _evenness(whole, words)
    return [
        Finding("ranks", [*first, gini, few, raw]),
        Finding("ranks", details=[*_primacy(whole, words), *_slope(whole, words), levels]),
        Finding("ranks", details=_groups(study.groups, words)),
    ]


def _top_rates(rates: Pattern, words: Wording) -> str:
    first, *following = [name for name, r in list(rates.regions.items())[:3] if r.volume]
    rate = amount(rates.regions[first].volume)
    names = {"first": words.region(first), "next": words.regions(following)}
    return words("finding.top_rate", rate=rate, overall=amount(overall_rate(rates)), **names)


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


def clustering(study: Study, words: Wording) -> list[Finding]:
    whole, periods = study.overall, solid_periods(study.periods)
    if not (kind := _autocorrelation(whole, study.settings.shuffles)):
        return []
    numbers = {"i": fixed(whole.moran.i), "p": p_value(whole.moran.p or 0)}
    overall = words(f"finding.{kind}", **numbers)
    alike = [words.period(k) for k, p in periods.items() if _is_clustered(p) and len(periods) > 1]
    counts = {"k": len(alike), "n": len(periods), "periods": words.series(alike)}
    in_periods = words("finding.clustered_periods", **counts) if alike else ""
    hot = [n for n, r in whole.regions.items() if r.local_moran and r.local_moran.cluster == "HH"]
    spots = words("finding.hot", names=words.regions(hot)) if hot else ""
    # Periods that cluster in different places cancel out in the whole, so they come first.
    if kind != "clustered" and 2 * len(alike) >= len(periods) > 1:
        return [Finding("maps", [in_periods, words(f"finding.pooled_{kind}", **numbers)], [spots])]
    return [Finding("maps", [overall, spots], [in_periods])]


def _is_clustered(pattern: Pattern) -> bool:
    moran = pattern.moran
    return (moran.p or 1) < SIGNIFICANCE and (moran.i or 0) > (moran.expected or 0)


def _autocorrelation(pattern: Pattern, shuffles: int) -> str | None:
    if (p := pattern.moran.p) is None:
        return None
    # Within two standard errors of the permutation test, another seed could give another verdict.
    if abs(p - SIGNIFICANCE) < 2 * math.sqrt(SIGNIFICANCE * (1 - SIGNIFICANCE) / shuffles):
        return "borderline"
    return "random" if p > SIGNIFICANCE else "clustered" if _is_clustered(pattern) else "dispersed"


def _groups(groups: dict[str, Pattern], words: Wording) -> list[str]:
    # A group of a few rows is concentrated for that reason alone.
    ginis = {name: p.gini or 0 for name, p in groups.items() if p.rank_size.n >= _ENOUGH_REGIONS}
    if len(set(ginis.values())) < 2:
        return []
    least, *_, most = sorted(ginis, key=ginis.__getitem__)
    extremes = {"most": most, "high": fixed(ginis[most]), "least": least}
    return [words("finding.groups", n=len(ginis), low=fixed(ginis[least]), **extremes)]
