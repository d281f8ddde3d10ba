"""From the articles' event records to one row for each competition."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any, NamedTuple

from .names import Name, parse_name

COLUMNS = (
    "event_id", "name", "other_names", "province", "city", "first_date", "last_date", "articles",
    "reprints", "venue", "teams", "people",
)  # fmt: skip

# These move from place to place, so two hosts do not show two competitions.
_TRAVELS = re.compile(r"联赛|预选赛|拉力赛|NBA|足协杯|强赛")
# Held once in several years, and written about long before and after.
_GAMES = re.compile(r"[运奥冬青]会?$|运动会|^.{2,5}(?:世界|亚洲|欧洲)杯$")
_LONGEST_PAUSE, _LONGEST_EDITION = 100, 330  # days
_WEEK = 7
_LISTED = 20


class Report(NamedTuple):
    """What merging needs of a kept article."""

    event: dict[str, Any]
    published: str | None
    reprints: int

    @property
    def day(self) -> int | None:
        written = self.event["date"] or self.published
        return date.fromisoformat(written[:10]).toordinal() if written else None

    @property
    def names(self) -> list[Name]:
        """The fullest first. A vague one counts only for want of any other."""
        names = [parse_name(name) for name in (self.event["name"], *self.event["other_names"])]
        return [name for name in names if not name.is_vague] or names


class _Competition:
    def __init__(self) -> None:
        self.members: list[int] = []
        self.names: dict[Name, None] = {}
        self.full_names: dict[Name, None] = {}
        self.hosts: set[tuple[str, str | None]] = set()
        self.days: tuple[int, int] | None = None

    def add(self, number: int, report: Report) -> None:
        self.members.append(number)
        self.names.update(dict.fromkeys(report.names))
        self.full_names[report.names[0]] = None
        if report.event["province"]:
            self.hosts.add((report.event["province"], report.event["city"]))
        if day := report.day:
            self.days = (min(day, *self.days or [day]), max(day, *self.days or [day]))

    def pause(self, day: int | None) -> int:
        return max(self.days[0] - day, day - self.days[1], 0) if day and self.days else 0

    def shares_host(self, report: Report) -> bool:
        province, city = report.event["province"], report.event["city"]
        return any(p == province and (c == city or not c or not city) for p, c in self.hosts)

    def admits(self, report: Report) -> bool:
        names, full = report.names, next(iter(self.names))
        if any(ours.contradicts(names[0]) for ours in self.full_names):
            return False
        if any(ours.differs_in_scope(theirs) for ours in self.full_names for theirs in names):
            return False
        if self._coincides(report):
            return True
        same_place = any(a.places & b.places for a in self.names for b in names)
        same_host = same_place or self.shares_host(report)
        if not any(_match(a, b, same_host) for a in self.names for b in names):
            return False
        is_elsewhere = report.event["province"] and self.hosts and not same_host
        is_games = bool(_GAMES.search(full.spelled))
        if is_elsewhere and not (_TRAVELS.search(full.spelled) or names[0].is_games):
            return False
        return (is_games and same_place) or self._same_edition(report)

    def _coincides(self, report: Report) -> bool:
        """One city, one week and nearly one name: outlets add a sponsor or drop a discipline."""
        host, theirs = (report.event["province"], report.event["city"]), report.names[0]
        return (
            bool(host[1] and host in self.hosts and self.days and report.day)
            and self.pause(report.day) <= _WEEK
            and any(_resembles(ours, theirs) for ours in self.full_names)
        )

    def _same_edition(self, report: Report) -> bool:
        ours, theirs = self.names, report.names
        if any(
            a.years & b.years or a.ordinal and a.ordinal == b.ordinal for a in ours for b in theirs
        ):
            return True
        day = report.day
        if day is None or self.days is None:
            return True
        if any(name.years == {date.fromordinal(day).year} for name in ours):
            return not any(name.years for name in theirs)
        length = max(day, self.days[1]) - min(day, self.days[0])
        return self.pause(day) <= _LONGEST_PAUSE and (
            not self.pause(day) or length <= _LONGEST_EDITION
        )


def _resembles(one: Name, other: Name) -> bool:
    fewer, more = sorted((set(one.core), set(other.core)), key=len)
    is_specific = len(fewer) >= 5 and not (one.is_generic or other.is_generic)
    return is_specific and one.markers == other.markers and len(fewer - more) <= len(fewer) // 6


def _match(one: Name, other: Name, same_host: bool) -> bool:
    if one.core == other.core:
        return same_host or not one.is_generic or one.spelled == other.spelled
    return one.abbreviates(other) or other.abbreviates(one)


def merge(reports: Sequence[Report]) -> list[list[int]]:
    """The numbers of each competition's reports; the most reported competition first."""
    competitions: list[_Competition] = []
    by_core: dict[str, set[int]] = defaultdict(set)
    by_letter: dict[str, set[int]] = defaultdict(set)
    by_city: dict[str | None, set[int]] = defaultdict(set)
    # The most explicit names found the competitions, and the vaguer ones then choose among them.
    for number in sorted(range(len(reports)), key=lambda n: _vagueness(reports[n])):
        report = reports[number]
        candidates = {k for name in report.names for k in _similar(name, by_core, by_letter)}
        city, day = report.event["city"], report.day
        candidates.update(k for k in by_city[city] if competitions[k].pause(day) <= _WEEK)
        fitting = [k for k in sorted(candidates) if competitions[k].admits(report)]
        if not fitting:
            fitting.append(len(competitions))
            competitions.append(_Competition())
        chosen = min(fitting, key=lambda k: _distance(competitions[k], report))
        competitions[chosen].add(number, report)
        if city:
            by_city[city].add(chosen)
        for name in report.names:
            by_core[name.core].add(chosen)
            for letter in name.spelled:
                by_letter[letter].add(chosen)
    groups = [sorted(competition.members) for competition in competitions]
    return sorted(groups, key=lambda g: (-sum(1 + reports[n].reprints for n in g), g[0]))


def _vagueness(report: Report) -> tuple[bool, bool, bool, bool, int]:
    names = report.names
    return (
        all(len(name.spelled) <= 4 for name in names),
        not any(name.years or name.ordinal for name in names),
        not any(name.places for name in names),
        not report.event["province"],
        report.day or 0,
    )


def _similar(name: Name, by_core: dict[str, set[int]], by_letter: dict[str, set[int]]) -> set[int]:
    if not 2 <= len(name.spelled) <= 4:
        return by_core[name.core]
    return by_core[name.core] | set.intersection(*(by_letter[c] for c in name.spelled[:2]))


def _distance(competition: _Competition, report: Report) -> tuple[bool, int, int]:
    pause = competition.pause(report.day)
    return not competition.shares_host(report), pause // _WEEK, -len(competition.members)


def rows(reports: Sequence[Report], groups: list[list[int]]) -> Iterator[list[object]]:
    """The rows of events.csv."""
    for event_id, group in enumerate(groups, 1):
        events = [reports[number].event for number in group]
        name, *other_names = _names(events)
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
        ]


def _names(events: list[dict[str, Any]]) -> list[str]:
    """The commonest first, among those that tell the edition and the place."""
    counts = Counter(name for event in events for name in (event["name"], *event["other_names"]))
    main = Counter(event["name"] for event in events)

    def merit(written: str) -> float:
        name = parse_name(written)
        return main[written] * (1 + 4 * bool(name.years or name.ordinal)) * (1 + bool(name.places))

    best = max([name for name in main if not parse_name(name).is_vague] or main, key=merit)
    others = (name for name, _ in counts.most_common() if not parse_name(name).is_vague)
    return [best, *(name for name in others if name != best)]


def _commonest(values: list[str | None]) -> list[str]:
    return [value for value, _ in Counter(filter(None, values)).most_common(_LISTED)]


def _province(name: str, provinces: list[str | None]) -> str | None:
    """One placed match does not place its league: there, the unplaced reports count against."""
    province, parsed = _majority(provinces), parse_name(name)
    is_league = "联赛" in parsed.spelled and not parsed.places and province != "abroad"
    return None if is_league and 3 * provinces.count(province) < 2 * len(provinces) else province


def _majority(values: list[str | None]) -> str | None:
    """What two thirds of those who name a place agree on."""
    counts = Counter(filter(None, values))
    return next((value for value, n in counts.items() if 3 * n >= 2 * counts.total()), None)
