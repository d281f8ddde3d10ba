"""The value of an entity: an ISO date, a number, an amount or a place. None rather than a guess."""

from datetime import date
from itertools import pairwise
from typing import Any

from . import amounts
from .alphabet import fold
from .dates.mentions import date_value

# Characters that are read on each side of an entity.
CONTEXT_BEFORE, CONTEXT_AFTER = 200, 40

_LONGEST = 60
_DATES = {"DATE", "TIME", "STime"}
_PLACES = {"GPE", "LOC", "SLOC"}
_NUMBERS = {
    "CARDINAL": amounts.read_count,
    "ORDINAL": amounts.read_ordinal,
    "PERCENT": amounts.read_percentage,
    "QUANTITY": amounts.read_measurement,
}


def entity_value(text: str, start: int, end: int, label: str, published: str | None = None) -> Any:
    """The value of `text[start:end]`, fit for JSON. `published` is in ISO 8601."""
    if label not in {*_DATES, *_PLACES, *_NUMBERS, "MONEY"} or not 0 < end - start <= _LONGEST:
        return None
    first = max(start - CONTEXT_BEFORE, 0)
    written = text[first : end + CONTEXT_AFTER].encode(errors="replace").decode()
    context = fold(written)
    before, after = context[: start - first], context[end - first :]
    # White space inside an entity is a wrapped line, or a gap between digits and characters.
    phrase = "".join(context[start - first : end - first].split())
    if label in _DATES:
        today = date.fromisoformat(published[:10]) if published else None
        return date_value(before, phrase, after, today)
    if label in _PLACES:
        from .place_values import place_value

        return place_value(before, phrase, after, label)
    if _joins_numbers(context[start - first : end - first]) or _is_part(before, phrase, after):
        return None
    if label == "MONEY":
        return amounts.read_money(phrase, context, is_mainland=_is_simplified(written, context))
    return _NUMBERS[label](phrase)


def _joins_numbers(phrase: str) -> bool:
    words = phrase.split(" ")
    return any(a[-1:].isdecimal() and b[:1].isdecimal() for a, b in pairwise(words))


def _is_part(before: str, phrase: str, after: str) -> bool:
    """Only a bare number can go on: after 5万元, 多 starts another word."""
    ends_in_number = amounts.read_count(phrase[-1:]) is not None
    return amounts.is_cut_off(before, after if ends_in_number else "")


def _is_simplified(written: str, folded: str) -> bool:
    return not any(
        a != b and "\u4e00" <= a <= "\u9fff" for a, b in zip(written, folded, strict=True)
    )
