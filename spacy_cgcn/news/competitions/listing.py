"""The rows of events.csv, one for each competition."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from ..events.names import parse_name
from .matching import Report

COLUMNS = (
    "event_id", "name", "other_names", "province", "city", "first_date", "last_date", "articles",
    "reprints", "venue", "teams", "people", "sport",
)  # fmt: skip

_LISTED = 20
# A name, host or sport that fewer of a competition's articles give is likely a mistake.
_LEAST_SHARE = 0.1


def rows(reports: Sequence[Report], groups: list[list[int]]) -> Iterator[list[object]]:
    for event_id, group in enumerate(groups, 1):
        events = [reports[number].event for number in group]
        name, *other_names = names_of(events)
        province = _province(name, [event["province"] for event in events])
        local = [event for event in events if event["province"] == province]
        city = _majority([event["city"] for event in local])
        days = sorted(filter(None, (event["date"] for event in events))) or [None]
        is_one_place = province or not any(event["province"] for event in events)
        yield [
            *(event_id, name, "; ".join(other_names[:_LISTED]), province, city, days[0], days[-1]),
            *(len(events), sum(reports[number].reprints for number in group)),
            next(iter(_commonest([e["venue"] for e in local])), None) if is_one_place else None,
            "; ".join(_commonest([team for event in events for team in event["teams"]])),
            "; ".join(_commonest([person for event in events for person in event["people"]])),
            _sport(name, [reports[number].sport for number in group]),
        ]


def names_of(events: list[dict[str, Any]]) -> list[str]:
    """The commonest first, among those that tell the edition and the place."""
    counts = Counter(name for event in events for name in (event["name"], *event["other_names"]))
    main = Counter(event["name"] for event in events)

    def merit(written: str) -> float:
        name = parse_name(written)
        return main[written] * (1 + 4 * bool(name.years or name.ordinal)) * (1 + bool(name.places))

    usual = [name for name in main if main[name] >= _LEAST_SHARE * len(events)] or list(main)
    best = max([name for name in usual if not parse_name(name).is_vague] or usual, key=merit)
    others = (name for name, _ in counts.most_common() if not parse_name(name).is_vague)
    return [best, *(name for name in others if name != best)]


def _sport(name: str, sports: list[str | None]) -> str | None:
    """Games have reports on many sports, or on one of their many."""
    if parse_name(name).is_games and not parse_name(name).is_qualifier:
        return "winter" if "冬" in name else "multi"
    sport = next(iter(_commonest(sports)), None)
    return sport if sports.count(sport) >= _LEAST_SHARE * len(sports) else None


def _commonest(values: list[str | None]) -> list[str]:
    return [value for value, _ in Counter(filter(None, values)).most_common(_LISTED)]


def _province(name: str, provinces: list[str | None]) -> str | None:
    """One placed match does not place its league: there, the unplaced reports count against."""
    province, parsed = _majority(provinces), parse_name(name)
    if provinces.count(province) < _LEAST_SHARE * len(provinces):
        return None
    is_foreign = province == "abroad" and not parsed.is_domestic
    is_league = "联赛" in parsed.spelled and not parsed.places and not is_foreign
    return None if is_league and 3 * provinces.count(province) < 2 * len(provinces) else province


def _majority(values: list[str | None]) -> str | None:
    """What two thirds of those who name a place agree on."""
    counts = Counter(filter(None, values))
    return next((value for value, n in counts.items() if 3 * n >= 2 * counts.total()), None)
