"""The evidence that an article's event is a competition that other articles have reported."""

import math
import re
from bisect import bisect_left, insort
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property
from itertools import pairwise
from typing import Any

from ..events.names import Name, parse_name
from ..events.ranking import Features, present
from ..events.sports import CHINESE_NAMES
from ..events.vocabulary import SUMMER_SEASONS, WINTER_SEASONS

# These move from place to place, so two hosts do not show two competitions.
_TRAVELS = re.compile(r"联赛|预选赛|拉力赛|NBA|足协杯|强赛")
# Held once in several years, and written about long before and after.
_GAMES = re.compile(r"[运奥冬青]会?$|运动会|^.{2,5}(?:世界|亚洲|欧洲)杯$")
_MONTH, _LONGEST_PAUSE, _LONGEST_EDITION = 30, 100, 330  # days
_HALF_A_YEAR = timedelta(181)
# Only so many are compared, so that a much reported competition costs no more than another.
_MOST_NAMES, _MOST_SIDES = 12, 8
# 欧洲冠军联赛 and 欧洲联赛 have 0.5, and the same players in the same week.
_LEAST_LIKENESS = 0.6


@dataclass
class Report:
    """What merging needs of a kept article."""

    event: dict[str, Any]
    published: str | None
    reprints: int
    sport: str | None = None

    @cached_property
    def day(self) -> int | None:
        written = self.event["date"] or self.published
        return date.fromisoformat(written[:10]).toordinal() if written else None

    @cached_property
    def names(self) -> list[Name]:
        """The fullest first. A vague one counts only for want of any other."""
        written = (self.event["name"], *self.event["other_names"])
        names = list(dict.fromkeys(_in_season(parse_name(name), self.day) for name in written))
        return ([name for name in names if not name.is_vague] or names)[:_MOST_NAMES]

    @property
    def is_on_games(self) -> bool:
        return any(_GAMES.search(name.spelled) for name in self.names)

    @property
    def people(self) -> list[str]:
        return list(self.event["people"][:_MOST_SIDES])

    @property
    def teams(self) -> list[str]:
        return [team.removesuffix("队") for team in self.event.get("teams", ())[:_MOST_SIDES]]


class Competition:
    def __init__(self) -> None:
        self.members: list[int] = []
        self._names: list[Name] = []
        self._full_names: list[Name] = []
        self._provinces: set[str] = set()
        self._cities: set[str] = set()
        self._sports: set[str | None] = set()
        self._people: set[str] = set()
        self._teams: set[str] = set()
        self._days: list[int] = []  # Sorted

    def add(self, number: int, report: Report) -> None:
        self.members.append(number)
        self._names = list(dict.fromkeys(self._names + report.names))[:_MOST_NAMES]
        self._full_names = list(dict.fromkeys(self._full_names + report.names[:1]))[:_MOST_NAMES]
        self._provinces.update(filter(None, [report.event["province"]]))
        self._cities.update(filter(None, [report.event["city"]]))
        self._sports.update({report.sport} & CHINESE_NAMES.keys())
        self._people.update(report.people)
        self._teams.update(report.teams)
        if report.day:
            insort(self._days, report.day)

    def excludes(self, report: Report) -> bool:
        """What no other evidence outweighs: unlike names, or another sport, host or edition."""
        names, is_games = report.names, _GAMES.search(self._names[0].spelled)
        if not (self._may_be_same_edition(report) or (is_games and self._shares_place(report))):
            return True
        # One stop has many names: 崇礼站 is 云顶站.
        is_together = self._is_together(report)
        is_one_stop = is_together or self._has_the_same_field(report)
        own = replace(names[0], places=frozenset()) if is_one_stop else names[0]
        if any(ours.contradicts(own) for ours in self._full_names) or self.differs_in_scope(report):
            return True
        least = _LEAST_LIKENESS / 2 if is_together else _LEAST_LIKENESS
        is_related = any(_is_related(a, b, least) for a in self._names for b in names)
        if not (is_related or self._is_meant_by(report)):
            return True
        if self._plays_another_sport(report):
            return True
        # One name in one week outweighs a misjudged host.
        is_one = self._pause(report) <= 7 and not names[0].is_vague
        return self._is_elsewhere(report) and not (is_one and self._shares_core(report))

    def differs_in_scope(self, report: Report) -> bool:
        return any(a.differs_in_scope(b) for a in self._full_names for b in report.names)

    def features(self, report: Report) -> Features:
        pairs = [(ours, theirs) for ours in self._names for theirs in report.names]
        full, own = self._names[0], report.names[0]
        province, city = report.event["province"], report.event["city"]
        is_here = city in self._cities or self._shares_place(report)
        # A season, or the run-up to Games, has long pauses.
        pause = 0 if self._travels(report) or _GAMES.search(full.spelled) else self._pause(report)
        cues = present(
            same_core=self._shares_core(report),
            same_spelling=any(a.spelled == b.spelled and not a.is_vague for a, b in pairs),
            elsewhere=self._is_elsewhere(report),
            same_field=self._has_the_same_field(report),
            same_week=self._is_in_the_same_week(report),
            other_markers=all(ours.markers != own.markers for ours in self._full_names),
            meant=self._is_meant_by(report),
            same_place=is_here,
            same_province=province in self._provinces and province != "abroad",
            another_week=pause > 7,
        )
        return dict.fromkeys(cues, 1.0) | {
            "likeness": (max(_likeness(a, b) for a, b in pairs) + _likeness(full, own)) / 2,
            "shared people": math.log1p(len(self._people.intersection(report.people))),
            "shared teams": math.log1p(len(self._teams.intersection(report.teams))),
            "pause": math.log1p(pause / 7),
        }

    def _is_together(self, report: Report) -> bool:
        """In one city, in one week and of one sport, with someone in common."""
        is_there = report.event["city"] in self._cities and report.sport in self._sports
        is_then = self._is_in_the_same_week(report)
        return is_there and is_then and not self._people.isdisjoint(report.people)

    def _is_meant_by(self, report: Report) -> bool:
        """A bare 世界杯 is the 女足世界杯 in which its people or teams play that week."""
        own = report.names[0]
        is_part = own.is_vague and any(ours.adds_only_sport_to(own) for ours in self._names)
        is_shared = self._people & set(report.people) or self._teams & set(report.teams)
        return bool(is_part and is_shared and self._is_in_the_same_week(report))

    def _has_the_same_field(self, report: Report) -> bool:
        """A tour's athletes cannot be at two stops within days."""
        is_then = report.day and self._days and self._pause(report) <= 2
        is_there = not self._is_elsewhere(report)
        return bool(is_then and is_there and len(self._people.intersection(report.people)) > 1)

    def _is_in_the_same_week(self, report: Report) -> bool:
        return bool(report.day and self._days) and self._pause(report) <= 7

    def _is_elsewhere(self, report: Report) -> bool:
        province = report.event["province"]
        differs = province and self._provinces and province not in self._provinces
        return bool(differs and not (self._travels(report) or self._shares_place(report)))

    def _shares_core(self, report: Report) -> bool:
        return any(ours.core == theirs.core for ours in self._names for theirs in report.names)

    def _plays_another_sport(self, report: Report) -> bool:
        """Where a name is specific, it outweighs a misjudged sport."""
        is_known = report.sport in CHINESE_NAMES and self._sports
        is_open = report.names[0].fits_any_sport or self._names[0].fits_any_sport
        return bool(is_open and is_known and report.sport not in self._sports)

    def _travels(self, report: Report) -> bool:
        return bool(_TRAVELS.search(self._names[0].spelled)) or report.names[0].is_games

    def _shares_place(self, report: Report) -> bool:
        return any(ours.places & theirs.places for ours in self._names for theirs in report.names)

    def _pause(self, report: Report) -> int:
        """In days, to the nearest report."""
        if not (report.day and self._days):
            return 0
        at = bisect_left(self._days, report.day)
        return min(abs(day - report.day) for day in self._days[max(at - 1, 0) : at + 1])

    def reports_near(self, report: Report) -> int:
        """Within a month of `report`; all of them, if there are no dates to tell."""
        if not (report.day and self._days):
            return len(self.members)
        first, last = (bisect_left(self._days, report.day + step) for step in (-_MONTH, _MONTH))
        return last - first

    def _may_be_same_edition(self, report: Report) -> bool:
        """A rule, since the labelled articles span too few months to teach it."""
        ours, theirs, day = self._names, report.names, report.day
        if any(_is_same_edition(a, b) for a in ours for b in theirs):
            return True
        if day is None or not self._days:
            return True
        if any(name.years == {date.fromordinal(day).year} for name in ours):
            return not any(name.years for name in theirs)
        first, last = self._days[0], self._days[-1]
        is_within = first <= day <= last or max(day, last) - min(day, first) <= _LONGEST_EDITION
        return is_within and self._pause(report) <= _LONGEST_PAUSE


def _in_season(name: Name, day: int | None) -> Name:
    """A league is written about all year round, so no pause shows where its season ends."""
    if name.years or name.ordinal or not day:
        return name
    if re.search(WINTER_SEASONS, name.spelled):
        year = (date.fromordinal(day) - _HALF_A_YEAR).year
        return replace(name, years=frozenset({year, year + 1}))
    if re.search(SUMMER_SEASONS, name.spelled):
        return replace(name, years=frozenset({date.fromordinal(day).year}))
    return name


def _is_same_edition(one: Name, other: Name) -> bool:
    return bool(one.years & other.years or (one.ordinal and one.ordinal == other.ordinal))


def _is_related(one: Name, other: Name, least: float) -> bool:
    if one.is_vague or other.is_vague:  # 世界杯 is most of 雪车世界杯.
        return one.core == other.core
    return _likeness(one, other) > least


def _likeness(one: Name, other: Name) -> float:
    """Dice's coefficient of their character bigrams; 1 for two forms of one name."""
    if one.core == other.core or one.abbreviates(other) or other.abbreviates(one):
        return 1.0
    ours, theirs = set(pairwise(one.spelled)), set(pairwise(other.spelled))
    return 2 * len(ours & theirs) / (len(ours) + len(theirs) or 1)
