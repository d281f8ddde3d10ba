"""Results in their public form, and `doc._.results`."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from spacy.tokens import Doc, Span

from ...chinese.alphabet import fold
from ...model.results.statement import Result, Statement

Record = dict[str, Any]

# Where spaCy keeps an extension's value. Spans stand there as offsets, so that `DocBin` and
# other processes can carry them.
_RESULTS: Any = ("._.", "results", None, None)
_FIELDS = {
    "win": ("winner", "loser", "score", "competition"),
    "draw": ("sides", "score", "competition"),
    "placing": ("who", "place", "competition"),
}


def to_record(result: Result, entity: Callable[[int], Any]) -> Record:
    """`entity` gives what stands for an entity's number: its span, or its text."""
    sides = [list(map(entity, side)) for side in result.sides]
    score, competition = (n if n is None else entity(n) for n in (result.score, result.competition))
    values = {"winner": sides[0], "loser": sides[-1], "sides": sides, "who": sides[0]}
    fields: Record = values | {"score": score, "competition": competition, "place": result.place}
    record = {name: fields[name] for name in _FIELDS[result.kind]}
    return {"kind": result.kind, **record, "confidence": round(result.confidence, 4)}


def from_record(record: Mapping[str, Any], number: Callable[[Any], int]) -> Result:
    kind = record.get("kind")
    if kind not in _FIELDS:
        raise ValueError(f"a result's kind is {kind!r}; give win, draw or placing")
    if missing := [name for name in _FIELDS[kind] if name not in {*record, "score", "competition"}]:
        raise ValueError(f"a {kind} lacks {missing[0]!r}; give {', '.join(_FIELDS[kind])}")
    sides = tuple(tuple(map(number, side)) for side in sides_of(record))
    details = (record.get("score"), record.get("competition"))
    score, competition = (None if detail is None else number(detail) for detail in details)
    return Result(kind, sides, score, competition, record.get("place"), record.get("confidence", 1))


def sides_of(record: Mapping[str, Any]) -> list[Any]:
    """The winner first."""
    if record["kind"] == "win":
        return [record["winner"], record["loser"]]
    return list(record["sides"]) if record["kind"] == "draw" else [record["who"]]


def register_results() -> None:
    """An extension of this name that the user has registered is left in place."""
    if not Doc.has_extension("results"):
        Doc.set_extension("results", getter=get_results, setter=set_results)


def has_results(doc: Doc) -> bool:
    """Whether they have been set, even to none."""
    return doc.user_data.get(_RESULTS) is not None


def get_results(doc: Doc) -> list[Record]:
    def span(start: int, end: int, label: str) -> Span | None:
        return doc.char_span(start, end, label, alignment_mode="expand")

    return [_converted(record, lambda e: span(*e)) for record in doc.user_data.get(_RESULTS) or ()]


def set_results(doc: Doc, records: Iterable[Mapping[str, Any]]) -> None:
    doc.user_data[_RESULTS] = [_converted(record, _offsets) for record in records]


def statement_of(doc: Doc, *, labelled: bool = False) -> Statement:
    """The whole document, with its entities and, if `labelled`, its results."""
    entities = list(map(_offsets, doc.ents))
    numbers = {entity[:2]: number for number, entity in enumerate(entities)}

    def number(entity: tuple[int, int, str]) -> int:
        if (found := numbers.get((entity[0], entity[1]))) is None:
            text = doc.text[entity[0] : entity[1]]
            raise ValueError(f"{text!r} is in doc._.results but not in doc.ents; add it there")
        return found

    stored = doc.user_data.get(_RESULTS) or () if labelled else ()
    return Statement(fold(doc.text), entities, [from_record(record, number) for record in stored])


def _offsets(span: Span) -> tuple[int, int, str]:
    return span.start_char, span.end_char, span.label_


def _converted(record: Mapping[str, Any], convert: Callable[[Any], Any]) -> Record:
    entities: list[Any] = []

    def number(entity: Any) -> int:
        entities.append(convert(entity))
        return len(entities) - 1

    return to_record(from_record(record, number), entities.__getitem__)
