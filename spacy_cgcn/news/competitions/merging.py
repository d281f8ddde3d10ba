"""Gathering the articles' event records into competitions, in time linear in their number."""

import math
from collections.abc import Hashable, Mapping, Sequence
from datetime import date
from itertools import combinations, product

from ..events.ranking import Features, Weights, built_in_weights, score
from .matching import Competition, Report

# Each key of the index keeps only the competitions that used it last.
_BUCKET = 8
_SEASON, _WEEK = 100, 7  # days
_LONGEST_SHORT_FORM = 4


def merge(reports: Sequence[Report], weights: Weights | None = None) -> list[list[int]]:
    """The numbers of each competition's reports; the most reported competition first."""
    scorer, index = (weights or built_in_weights())["merging"], Index(reports)
    for number in merging_order(reports):
        index.add(number, _likeliest(index.candidates(reports[number]), reports[number], scorer))
    # Two rows may have been founded before the reports came that use the names of both.
    for competition in sorted(index.competitions, key=lambda one: len(one.members)):
        if larger := _larger_twin(competition, index, reports, scorer):
            index.absorb(competition, larger)
    groups = [sorted(one.members) for one in index.competitions if one.members]
    return sorted(groups, key=lambda g: (-sum(1 + reports[n].reprints for n in g), g[0]))


def _likeliest(
    candidates: dict[Competition | None, Features], report: Report, scorer: Mapping[str, float]
) -> Competition | None:
    """Of those that beat a new competition. 世界杯 rather means the one that fills the news."""
    least = score(candidates[None], scorer)
    merits = {
        one: merit + math.log1p(one.reports_near(report))
        for one, features in candidates.items()
        if one and (merit := score(features, scorer)) > least
    }
    return max(merits, key=merits.__getitem__, default=None)


def _larger_twin(
    competition: Competition, index: "Index", reports: Sequence[Report], scorer: Mapping[str, float]
) -> Competition | None:
    """The one that its founder would join now, unless that excludes another of its reports."""
    founder, *others = (reports[number] for number in competition.members[:_BUCKET])
    twin = _likeliest(index.candidates(founder, instead_of=competition), founder, scorer)
    if twin is None or any(map(twin.excludes, others)):
        return None
    return None if competition.differs_in_scope(reports[twin.members[0]]) else twin


def merging_order(reports: Sequence[Report]) -> list[int]:
    """The most explicit names found the competitions, and the vaguer ones choose among them."""
    return sorted(range(len(reports)), key=lambda number: _vagueness(reports[number]))


def _vagueness(report: Report) -> tuple[bool, bool, bool, bool, int]:
    names = report.names
    return (
        all(len(name.spelled) <= _LONGEST_SHORT_FORM for name in names),
        not any(name.years or name.ordinal for name in names),
        not any(name.places for name in names),
        not report.event["province"],
        report.day or 0,
    )


class Index:
    """The competitions so far, found by name, by short form, by city and by who took part."""

    def __init__(self, reports: Sequence[Report]) -> None:
        self.competitions: list[Competition] = []
        self._reports = reports
        self._buckets: dict[Hashable, tuple[Competition, ...]] = {}
        self._short_forms = {start for report in reports for start in _short_forms(report)}

    def candidates(
        self, report: Report, instead_of: Competition | None = None
    ) -> dict[Competition | None, Features]:
        """None stands for a competition not seen before. No other is smaller than `instead_of`."""
        keys: list[Hashable] = [*_short_forms(report)]
        for name in report.names:
            places = (*sorted(name.places, key=str), "no place") if name.places else ("any place",)
            keys += [(name.core, place) for place in (*places, report.event["province"])]
        keys = [*product(keys, _times_sought(report)), *_meetings(report, 0, -1, 1)]
        found = dict.fromkeys(one for key in keys for one in self._buckets.get(key, ()))
        fewest = len(instead_of.members) if instead_of else 1
        large = (one for one in found if one is not instead_of and len(one.members) >= fewest)
        allowed = [one for one in large if not one.excludes(report)]
        return {None: {"none": 1.0}, **{one: one.features(report) for one in allowed}}

    def add(self, number: int, competition: Competition | None) -> Competition:
        if competition is None:
            competition = Competition()
            self.competitions.append(competition)
        report = self._reports[number]
        competition.add(number, report)
        keys: list[Hashable] = []
        for name in report.names:
            places = (*(name.places or ["no place"]), "any place", report.event["province"])
            keys += [(name.core, place) for place in places]
            keys += self._short_forms.intersection(combinations(name.spelled[:30], 2))
        alone = (competition,)
        for key in (*product(keys, _times_of(report)), *_meetings(report, 0)):
            bucket = self._buckets.setdefault(key, alone)
            if bucket[-1] is not competition:
                others = [one for one in bucket if one is not competition]
                self._buckets[key] = (*others[1 - _BUCKET :], competition)
        return competition

    def absorb(self, smaller: Competition, larger: Competition) -> None:
        numbers, smaller.members = smaller.members, []
        for number in numbers:
            self.add(number, larger)


def _short_forms(report: Report) -> list[tuple[str, ...]]:
    """The first two characters of each name like 广马."""
    names = (name.spelled for name in report.names)
    return [tuple(name[:2]) for name in names if 2 <= len(name) <= _LONGEST_SHORT_FORM]


def _times_of(report: Report) -> list[Hashable]:
    """Under which a competition is filed. Other editions are then never compared."""
    return [*_editions(report), report.day // _SEASON if report.day else "undated", "any time"]


def _times_sought(report: Report) -> list[Hashable]:
    if not report.day:
        return [*_editions(report), "any time"]
    seasons = [report.day // _SEASON + step for step in (0, -1, 1)]
    year = ("year", date.fromordinal(report.day).year)
    return [*_editions(report), year, *seasons, "any time" if report.is_on_games else "undated"]


def _editions(report: Report) -> list[Hashable]:
    years = [("year", year) for name in report.names for year in sorted(name.years)]
    ordinals = [("ordinal", name.ordinal) for name in report.names if name.ordinal]
    return list(dict.fromkeys([*years, *ordinals]))


def _meetings(report: Report, *steps: int) -> list[Hashable]:
    """The city and the first people and teams, in the report's week or so many weeks later."""
    weeks = [report.day // _WEEK + step for step in steps] if report.day else []
    return list(
        product(filter(None, (report.event["city"], *report.people[:3], *report.teams[:2])), weeks)
    )
