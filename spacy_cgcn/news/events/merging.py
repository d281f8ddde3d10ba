"""Gathering the articles' event records into competitions, in time linear in their number."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import combinations

from .matching import Competition, Report
from .ranking import Features, Weights, best, built_in_weights

# Each key of the index keeps only the competitions that used it last.
_BUCKET = 8
_SEASON, _WEEK = 100, 7  # days
_LONGEST_SHORT_FORM = 4


def merge(reports: Sequence[Report], weights: Weights | None = None) -> list[list[int]]:
    """The numbers of each competition's reports; the most reported competition first."""
    scorer, index = (weights or built_in_weights())["merging"], Index(reports)
    for number in merging_order(reports):
        index.add(number, best(index.candidates(reports[number]), scorer))
    groups = [sorted(competition.members) for competition in index.competitions]
    return sorted(groups, key=lambda g: (-sum(1 + reports[n].reprints for n in g), g[0]))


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
        self._buckets: dict[Hashable, dict[Competition, None]] = defaultdict(dict)
        self._short_forms = {start for report in reports for start in _short_forms(report)}

    def candidates(self, report: Report) -> dict[Competition | None, Features]:
        """None stands for a competition not seen before."""
        keys: list[Hashable] = [*_short_forms(report)]
        for name in report.names:
            places = (*sorted(name.places, key=str), "no place") if name.places else ("any place",)
            keys += [(name.core, place) for place in (*places, report.event["province"])]
        keys += [key for step in (0, -1, 1) for key in _timed_keys(report, keys, step)]
        found = dict.fromkeys(one for key in keys for one in self._buckets.get(key, ()))
        allowed = [one for one in found if not one.excludes(report)]
        allowed.sort(key=lambda one: -len(one.members))  # A tie goes to the most reported.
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
        for key in (*keys, *_timed_keys(report, keys, 0)):
            bucket = self._buckets[key]
            bucket.pop(competition, None)
            bucket[competition] = None
            if len(bucket) > _BUCKET:
                del bucket[next(iter(bucket))]
        return competition


def _short_forms(report: Report) -> list[tuple[str, ...]]:
    """The first two characters of each name like 广马."""
    names = (name.spelled for name in report.names)
    return [tuple(name[:2]) for name in names if 2 <= len(name) <= _LONGEST_SHORT_FORM]


def _timed_keys(report: Report, keys: list[Hashable], step: int) -> Iterator[Hashable]:
    """Keys for the report's own season and week, or `step` of those later."""
    if report.day:
        yield from ((key, report.day // _SEASON + step) for key in keys)
        present = filter(None, (report.event["city"], *report.people[:3]))
        yield from ((one, report.day // _WEEK + step) for one in present)
