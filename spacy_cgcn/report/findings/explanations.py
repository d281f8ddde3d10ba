"""Why here: differences between the zones, what goes with the volume, and where it flows."""

from ...spatial import Study
from ...spatial.measures.factors import Factor
from ...spatial.measures.flows import Decay
from ...spatial.measures.moran import SIGNIFICANCE
from ..wording import Wording, amount, fixed, p_value, percent
from .finding import Finding

_FACTORS_NAMED = 3


def zones(study: Study, words: Wording) -> list[Finding]:
    whole = study.overall
    theil = whole.theil
    spread = words("finding.cv", cv=fixed(whole.cv), theil=fixed(theil.total, 3))
    if len(whole.zones) < 2 or not theil.total:
        return [Finding("ranks", details=[spread])]
    name, zone = max(whole.zones.items(), key=lambda item: item[1].share)
    largest = words(
        "finding.zone_by_size" if study.raw else "finding.zone",
        zone=words(f"zone.{name}"),
        share=percent(zone.share),
        size=percent(zone.size_share),
        per=study.source.per,
    )
    between = min((theil.between or 0) / theil.total, 1)
    key = "finding.theil_between" if between > 0.5 else "finding.theil_within"
    split = words(key, share=f"{max(between, 1 - between):.0%}")
    fifth = words("finding.fifth_zone") if "other" in whole.zones else ""
    return [Finding("zones", [largest, split], [spread, fifth])]


def factors(study: Study, words: Wording) -> list[Finding]:
    measured = [(name, f) for name, f in study.overall.factors.items() if f.q is not None]
    if not measured:
        return [
            Finding("factors", details=[words("finding.no_factors") * bool(study.factor_values)])
        ]
    first, *others = sorted(measured, key=lambda item: -(item[1].q or 0))
    pairs = [
        words(
            f"finding.interaction_{'none' if pair.kind == 'none' else 'more'}",
            first=pair.first,
            second=pair.second,
            q=fixed(pair.q),
            strata=pair.strata,
            n=pair.n,
        )
        for pair in study.overall.interactions[:1]
    ]
    headline = [_factor(*first, words), words("finding.not_causes")]
    details = [_factor(*other, words) for other in others[: _FACTORS_NAMED - 1]]
    return [Finding("factors", headline), Finding("factors", details=[*details, *pairs])]


def _factor(name: str, factor: Factor, words: Wording) -> str:
    if (factor.spearman_p or 0) >= SIGNIFICANCE:
        direction = "unrelated"
    else:
        direction = "rising" if (factor.spearman or 0) > 0 else "falling"
    verdict = "explains" if (factor.p or 0) < SIGNIFICANCE else "may_explain"
    numbers = {"share": f"{factor.q:.0%}", "q": fixed(factor.q), "p": p_value(factor.p or 0)}
    rho = fixed(factor.spearman)
    return words(f"finding.{direction}", name=name, rho=rho) + words(
        f"finding.{verdict}", **numbers
    )


def flows(study: Study, words: Wording, *, of_news: bool) -> list[Finding]:
    moving = study.overall.flows
    if not moving:
        return []
    if moving.home_share is None:
        return [Finding("flows", details=[words("finding.no_flows")])]
    home = words(
        "finding.news_home" if of_news else "finding.home",
        share=percent(moving.home_share),
        total=amount(moving.total),
    )
    away = [
        words("finding.flow", route=route(f.origin, f.destination, words), volume=amount(f.volume))
        for f in moving.largest
        if f.origin != f.destination
    ]
    largest = words("finding.flows", flows=words.series(away[:3], conjoined=True)) if away else ""
    return [Finding("flows", [home, _decay(moving.decay, words)], [largest])]


def route(origin: str, destination: str, words: Wording) -> str:
    return f"{words.region(origin)} → {words.region(destination)}"


def _decay(decay: Decay, words: Wording) -> str:
    if decay.slope is None or decay.p is None:
        return ""
    kind = "no_decay" if decay.p >= SIGNIFICANCE else "decay" if decay.slope < 0 else "growth"
    change = f"{abs(2 ** min(decay.slope, 100) - 1):.0%}"
    return words(f"finding.{kind}", change=change, slope=fixed(decay.slope), p=p_value(decay.p))
