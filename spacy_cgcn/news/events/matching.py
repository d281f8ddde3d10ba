"""The evidence that an article's event is a competition that other articles have reported."""

import math
import re
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from itertools import pairwise
from typing import Any

from .names import Name, parse_name
from .ranking import Features, present
from .sports import CHINESE_NAMES

# These move from place to place, so two hosts do not show two competitions.
_TRAVELS = re.compile(r"联赛|预选赛|拉力赛|NBA|足协杯|强赛")
# Held once in several years, and written about long before and after.
_GAMES = re.compile(r"[运奥冬青]会?$|运动会|^.{2,5}(?:世界|亚洲|欧洲)杯$")
_LONGEST_PAUSE, _LONGEST_EDITION = 100, 330  # days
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
        names = list(dict.fromkeys(map(parse_name, written)))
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
        self._days: tuple[int, int] | None = None

    def add(self, number: int, report: Report) -> None:
        self.members.append(number)
        self._names = list(dict.fromkeys(self._names + report.names))[:_MOST_NAMES]
        self._full_names = list(dict.fromkeys(self._full_names + report.names[:1]))[:_MOST_NAMES]
        self._provinces.update(filter(None, [report.event["province"]]))
        self._cities.update(filter(None, [report.event["city"]]))
        self._sports.update({report.sport} & CHINESE_NAMES.keys())
        self._people.update(report.people)
        self._teams.update(report.teams)
        if day := report.day:
            self._days = (min(day, *self._days or [day]), max(day, *self._days or [day]))

    def excludes(self, report: Report) -> bool:
        """What no other evidence outweighs: unlike names, or another sport, host or edition."""
        names, is_games = report.names, _GAMES.search(self._names[0].spelled)
        if not (self._may_be_same_edition(report) or (is_games and self._shares_place(report))):
            return True
        # One stop has many names: 崇礼站 is 云顶站.
        is_together = self._is_together(report)
        own = replace(names[0], places=frozenset()) if is_together else names[0]
        if any(ours.contradicts(own) for ours in self._full_names):
            return True
        if any(ours.differs_in_scope(theirs) for ours in self._full_names for theirs in names):
            return True
        least = _LEAST_LIKENESS / 2 if is_together else _LEAST_LIKENESS
        if not any(_is_related(ours, theirs, least) for ours in self._names for theirs in names):
            return True
        if self._plays_another_sport(report):
            return True
        province = report.event["province"]
        is_elsewhere = province and self._provinces and province not in self._provinces
        return bool(is_elsewhere and not (self._travels(report) or self._shares_place(report)))

    def features(self, report: Report) -> Features:
        pairs = [(ours, theirs) for ours in self._names for theirs in report.names]
        full, own = self._names[0], report.names[0]
        province, city = report.event["province"], report.event["city"]
        is_here = city in self._cities or self._shares_place(report)
        # A season, or the run-up to Games, has long pauses.
        pause = 0 if self._travels(report) or _GAMES.search(full.spelled) else self._pause(report)
        cues = present(
            same_core=any(a.core == b.core for a, b in pairs),
            other_markers=all(ours.markers != own.markers for ours in self._full_names),
            same_place=is_here,
            same_province=province in self._provinces and province != "abroad",
            together=self._is_together(report),
            another_week=pause > 7,
        )
        return dict.fromkeys(cues, 1.0) | {
            "likeness": max(_likeness(a, b) for a, b in pairs),
            "likeness of the fullest": _likeness(full, own),
            "shared people": math.log1p(len(self._people.intersection(report.people))),
            "shared teams": math.log1p(len(self._teams.intersection(report.teams))),
            "pause": math.log1p(pause / 7),
        }

    def _is_together(self, report: Report) -> bool:
        """In one city, in one week and of one sport, with someone in common."""
        is_there = report.event["city"] in self._cities and report.sport in self._sports
        is_then = report.day and self._days and self._pause(report) <= 7
        return bool(is_there and is_then and self._people.intersection(report.people))

    def _plays_another_sport(self, report: Report) -> bool:
        """Each sport has its 世界杯. Where a name is specific, it outweighs a misjudged sport."""
        is_known = report.sport in CHINESE_NAMES and self._sports
        is_vague = report.names[0].is_vague or self._names[0].is_vague
        return bool(is_vague and is_known and report.sport not in self._sports)

    def _travels(self, report: Report) -> bool:
        return bool(_TRAVELS.search(self._names[0].spelled)) or report.names[0].is_games

    def _shares_place(self, report: Report) -> bool:
        return any(ours.places & theirs.places for ours in self._names for theirs in report.names)

    def _pause(self, report: Report) -> int:
        if not (report.day and self._days):
            return 0
        return max(self._days[0] - report.day, report.day - self._days[1], 0)

    def _may_be_same_edition(self, report: Report) -> bool:
        """A rule, since the labelled articles span too few months to teach it."""
        ours, theirs, day = self._names, report.names, report.day
        if any(
            a.years & b.years or a.ordinal and a.ordinal == b.ordinal for a in ours for b in theirs
        ):
            return True
        if day is None or self._days is None:
            return True
        if any(name.years == {date.fromordinal(day).year} for name in ours):
            return not any(name.years for name in theirs)
        pause, length = self._pause(report), max(day, self._days[1]) - min(day, self._days[0])
        return not pause or (pause <= _LONGEST_PAUSE and length <= _LONGEST_EDITION)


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
