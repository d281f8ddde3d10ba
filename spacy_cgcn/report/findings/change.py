"""What changes over time: the seasons, the centre, the concentration and the leader."""

from collections.abc import Iterable, Mapping

from ...spatial import Pattern, Study
from ...spatial.measures.ellipse import drift
from ..wording import Wording, fixed, percent
from .finding import Finding, leaders, solid_periods

_NOTICEABLE_KM = 10
# The centre is said to have come back if it ended this much nearer than it went.
_RETURN = 1.5
# Three months with half as much again as the other nine give an R of about 1.6.
_SEASONAL_R = 1.6


def change(study: Study, words: Wording) -> list[Finding]:
    solid = {words.period(label): p for label, p in solid_periods(study.periods).items()}
    path = _path(solid, words) if len(solid) > 1 else ""
    ginis = _ginis(solid, words) if len(solid) > 1 else []
    season, peak = _season(study.overall, words), _peak(study.periods, words)
    is_seasonal = (study.overall.season.r or 0) >= _SEASONAL_R
    when, other = (season, peak) if is_seasonal else (peak, season)
    return [
        Finding("time", [when, path], [other]),
        Finding("time", details=[*ginis, _first_places(study.periods.values(), words)]),
    ]


def _season(pattern: Pattern, words: Wording) -> str:
    r, shares = pattern.season.r, pattern.season.shares
    if r is None:
        return ""
    top = sorted(k for k in sorted(range(12), key=lambda k: -shares[k])[:3] if shares[k])
    return words(
        "finding.seasonal" if r >= _SEASONAL_R else "finding.not_seasonal",
        months=words.series((words.month(k + 1) for k in top), conjoined=True),
        share=percent(sum(shares[k] for k in top)),
        r=fixed(r),
    )


def _peak(periods: Mapping[str, Pattern], words: Wording) -> str:
    if len(periods) < 2:
        return ""
    *_, second, peak = sorted(periods, key=lambda label: periods[label].raw_total)
    is_clear = periods[peak].raw_total > periods[second].raw_total
    return words("finding.peak", period=words.period(peak)) if is_clear else ""


def _path(periods: Mapping[str, Pattern], words: Wording) -> str:
    start, *_, end = periods
    moves = {k: drift(periods[start].ellipse, p.ellipse) or (0, 0) for k, p in periods.items()}
    farthest = max(moves, key=moves.__getitem__)
    if moves[farthest][0] < _NOTICEABLE_KM:
        return ""
    came_back = moves[farthest][0] > _RETURN * moves[end][0]
    km, bearing = moves[farthest if came_back else end]
    direction = words("finding.directions").split()[round(bearing / 45) % 8]
    move = {"start": start, "end": end, "km": f"{km:,.0f}", "direction": direction}
    if came_back:
        return words("finding.excursion", turn=farthest, back=f"{moves[end][0]:,.0f}", **move)
    return words("finding.drift", **move)


def _ginis(periods: Mapping[str, Pattern], words: Wording) -> list[str]:
    ginis = {label: round(pattern.gini or 0, 2) for label, pattern in periods.items()}
    start, *between, end = ginis
    ends = {"start": start, "end": end, "before": fixed(ginis[start]), "after": fixed(ginis[end])}
    low, high = sorted([ginis[start], ginis[end]])
    lowest, highest = (f(between, key=ginis.__getitem__, default=start) for f in (min, max))
    return [
        words("finding.change", **ends),
        words("finding.highest", period=highest, gini=fixed(ginis[highest]))
        * (ginis[highest] > high),
        words("finding.lowest", period=lowest, gini=fixed(ginis[lowest])) * (ginis[lowest] < low),
    ]


def _first_places(periods: Iterable[Pattern], words: Wording) -> str:
    firsts = list(map(leaders, periods))
    sole = [names[0] for names in firsts if len(names) == 1]
    names = words.regions(dict.fromkeys(sole))
    if len(set(sole)) > 1:
        return words("finding.leaders", names=names)
    return words("finding.same_leader", names=names) if len(sole) == len(firsts) > 1 else ""
