"""Gathering the articles' results, so that one that is stated many times is listed once."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import chain
from typing import Any

from ...chinese.alphabet import fold
from ...model.results.reading import score_numbers
from ...pipeline.results.records import to_record
from ..aliases import as_squad
from ..events.names import Name, parse_name
from .context import Stated

COLUMNS = (
    "result_id", "event_id", "competition", "sport", "date", "kind", "winner", "loser", "sides",
    "score", "who", "place", "confidence", "articles", "sources", "sentence",
)  # fmt: skip

# Reports on one match appear within this many days, and recall it for so many more.
_NEWS_DAYS, _RECALL_DAYS = 2, 21
# Each key of the index keeps only the entries that used it last.
_BUCKET = 32

Side = frozenset[str]


@dataclass(eq=False)
class Claim:
    """One statement of a result, with each side under its usual name."""

    source: str
    sentence: str
    kind: str
    sides: tuple[Side, ...]
    place: int | None
    score: tuple[int, int] | None  # From the winner's side
    competition: str | None
    event_id: int | None
    sport: str | None
    day: str | None
    names_day: bool
    near: int | None  # The day as an ordinal or, for news, that of publication
    confidence: float
    result_id: int = 0

    @classmethod
    def of(cls, stated: Stated, article: dict[str, Any]) -> "Claim":
        result, ents = stated.result, article["ents"]
        sides = [frozenset(ents[number]["name"] for number in side) for side in result.sides]
        sides = [frozenset(as_squad(name, chain(*sides)) for name in side) for side in sides]
        numbers = None if result.score is None else score_numbers(fold(ents[result.score]["text"]))
        near = stated.day or (article["published"] if stated.is_news else None)
        return cls(
            source=article["source"],
            sentence=article["text"][slice(*stated.sentence)].strip(),
            kind=result.kind,
            sides=tuple(
                sorted(sides, key=sorted, reverse=True) if result.kind == "draw" else sides
            ),
            place=result.place,
            score=numbers and (max(numbers), min(numbers)),
            competition=stated.competition,
            event_id=article["event_id"] if stated.is_of_event else None,
            sport=article["sport"],
            day=stated.day,
            names_day=stated.names_day,
            near=date.fromisoformat(near[:10]).toordinal() if near else None,
            confidence=result.confidence,
        )


@dataclass(eq=False)
class Entry:
    """One result. Its first claim is the fullest."""

    claims: list[Claim] = field(default_factory=list)

    def first(self, name: str) -> Any:
        return next(filter(None, (getattr(claim, name) for claim in self.claims)), None)

    @property
    def dated(self) -> Claim:
        """The claim that best shows when it was: a later article may only recall it."""
        return min(self.claims, key=_trust_in_day)

    def admits(self, claim: Claim) -> bool:
        """Nothing differs, and something ties them: two sides may meet again and again."""
        own, score, dated = self.claims[0], self.first("score"), self.dated
        if not _fits(claim, own) or (claim.score and score and claim.score != score):
            return False
        is_same_competition = self._is_same_competition(claim)
        gap = abs(claim.near - dated.near) if claim.near and dated.near else None
        is_close = gap is not None and gap <= _NEWS_DAYS
        is_same_article = any(claim.source == other.source for other in self.claims)
        is_same_score = bool(claim.score and score and all(claim.sides))
        if is_same_competition is False:  # One of the two may be mistaken.
            return is_same_score and (is_close or is_same_article)
        if is_close or (is_same_article and gap is None):
            return True
        if claim.kind == "placing":
            return bool(is_same_competition)
        # A later article recalls the match, and its own day says nothing of that.
        later = max(claim, dated, key=lambda one: one.near or 0)
        may_recall = gap is None or (gap <= _RECALL_DAYS and not later.names_day)
        return may_recall and (is_same_score or bool(all(claim.sides) and is_same_competition))

    def _is_same_competition(self, claim: Claim) -> bool | None:
        """None if either does not say."""
        event_id, name = self.first("event_id"), self.first("competition")
        if claim.event_id and event_id:
            return bool(claim.event_id == event_id)
        if not (claim.competition and name):
            return None
        one, other = parse_name(claim.competition), parse_name(name)
        return one.core == other.core and not one.contradicts(other)


def _trust_in_day(claim: Claim) -> tuple[bool, bool, bool, int]:
    return not claim.near, not claim.names_day, not claim.day, claim.near or 0


def _fits(claim: Claim, fuller: Claim) -> bool:
    if claim.kind == "draw":
        return set(filter(None, claim.sides)) <= set(fuller.sides)
    return all(not side or side == own for side, own in zip(claim.sides, fuller.sides, strict=True))


def gather(claims: Sequence[Claim], events: dict[int, list[str]]) -> list[Entry]:
    """By competition and day. `events` has the names of each row. Sets each claim's `result_id`."""
    editions = _editions(events)
    index: dict[Hashable, list[Entry]] = defaultdict(list)
    entries = []
    for claim in sorted(claims, key=_fullness):
        if claim.competition and not claim.event_id:
            claim.event_id = editions.get(parse_name(claim.competition))
        found = (entry for key in _keys(claim, sought=True) for entry in index[key][-_BUCKET:])
        entry = next((entry for entry in found if entry.admits(claim)), None)
        if entry is None:
            entries.append(entry := Entry())
            for key in _keys(claim, sought=False):
                index[key].append(entry)
        entry.claims.append(claim)
    entries.sort(key=lambda e: (e.first("event_id") or len(events) + 1, e.dated.day or "9"))
    for result_id, entry in enumerate(entries, 1):
        for claim in entry.claims:
            claim.result_id = result_id
    return entries


def _fullness(claim: Claim) -> tuple[float, ...]:
    lacks = (
        not all(claim.sides),
        not claim.score,
        not claim.names_day,
        not claim.day,
        not claim.event_id,
    )
    return *lacks, claim.near or 0, -claim.confidence


def _keys(claim: Claim, *, sought: bool) -> Iterator[Hashable]:
    """A match with one name is sought by that name, in its article and around its day."""
    if all(claim.sides):
        yield claim.kind, claim.place, claim.sides
    if claim.kind != "placing" and not (sought and all(claim.sides)):
        steps = range(-_NEWS_DAYS, _NEWS_DAYS + 1) if sought else [0]
        days = [claim.near + step for step in steps] if claim.near else []
        for side in filter(None, claim.sides):
            yield from ((claim.kind, side, when) for when in (claim.source, *days))


def _editions(events: dict[int, list[str]]) -> dict[Name, int]:
    """The names that tell an edition, such as 杭州亚运会, and belong to only one row."""
    owners = defaultdict(set)
    for event_id, names in events.items():
        for name in map(parse_name, names):
            if not name.is_vague and (
                name.years or name.ordinal or (name.places and name.is_games)
            ):
                owners[name].add(event_id)
    return {name: min(ids) for name, ids in owners.items() if len(ids) == 1}


def rows(entries: Sequence[Entry], events: dict[int, list[str]]) -> Iterator[list[object]]:
    for result_id, entry in enumerate(entries, 1):
        claim, event_id, score = entry.claims[0], entry.first("event_id"), entry.first("score")
        sides = ["/".join(sorted(side)) for side in claim.sides]
        sources = list(dict.fromkeys(claim.source for claim in entry.claims))
        cells = {
            "result_id": result_id,
            "event_id": event_id,
            "competition": events[event_id][0] if event_id else entry.first("competition"),
            "sport": entry.first("sport"),
            "date": entry.dated.day,
            "kind": claim.kind,
            "score": score and "{}-{}".format(*score),
            "place": claim.place,
            "confidence": round(max(claim.confidence for claim in entry.claims), 4),
            "articles": len(sources),
            "sources": "; ".join(sources),
            "sentence": claim.sentence,
        }
        names = {
            "win": {"winner": sides[0], "loser": sides[-1]},
            "draw": {"sides": "; ".join(filter(None, sides))},
            "placing": {"who": sides[0]},
        }
        yield list(map((cells | names[claim.kind]).get, COLUMNS))


def article_result(stated: Stated, ents: list[dict[str, Any]], result_id: int) -> dict[str, Any]:
    """As `cgcn extract --results` writes it, with its sentence's offsets and its row."""
    record = to_record(stated.result, lambda number: ents[number]["text"])
    return record | stated.sentence._asdict() | {"result_id": result_id}
