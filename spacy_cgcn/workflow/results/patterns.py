"""Training sentences from patterns, whose notation is given at the head of their file."""

import re
from collections.abc import Iterator
from pathlib import Path
from random import Random

from ...corpus.sentence import Sentence, Span
from ...errors import InputError
from ...model.results.statement import Result
from .docbins import Labelled

PATTERNS = Path("assets/results_patterns.txt")

_DRAWS_EACH = 6
_CHOICE = re.compile(r"\{([^{}]*)\}")
_SLOT = re.compile("[A-Z]")
_RESULT = re.compile(r"([A-Z]*)(?:([>=])([A-Z]*)|#(\d+))")
_LABELS = {"PQR": "SPER", "TUV": "STeam", "SZKN": "SN", "XY": "SCOM", "L": "SLOC", "W": "STime"}
_SCORES = ((1, 0), (2, 1), (3, 1), (4, 2), (21, 17), (102, 95))


def drawn_sentences(path: Path, chance: Random) -> Iterator[Labelled]:
    """A few different sentences of each pattern."""
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        if line and not line.startswith("#"):
            try:
                drawn = [_draw(line, chance) for _ in range(_DRAWS_EACH)]
            except (ValueError, KeyError):
                raise InputError("not a pattern; restore this file", path, number) from None
            yield from dict(drawn).items()


def _draw(line: str, chance: Random) -> Labelled:
    pattern, results = line.rsplit(" ", 1)
    chosen = _CHOICE.sub(lambda choice: chance.choice(choice[1].split("|")), pattern)
    labels = dict.fromkeys("ABCDEF", chance.choice(["SPER", "STeam"]))
    labels |= {letter: label for letters, label in _LABELS.items() for letter in letters}
    text, done = "", 0
    spans: list[Span] = []
    numbers: dict[str, int] = {}  # Of each letter's last mention
    for slot in _SLOT.finditer(chosen):
        letter, text = slot[0], text + chosen[done : slot.start()]
        name = _score(letter, chance) if labels[letter] == "SN" else letter
        numbers[letter] = len(spans)
        spans.append(Span(len(text), len(text) + len(name), labels[letter]))
        text, done = text + name, slot.end()
    return Sentence(text + chosen[done:], tuple(spans)), _results(results, numbers)


def _score(letter: str, chance: Random) -> str:
    high, low = chance.choice(_SCORES)
    orders = {"S": [(high, low)], "Z": [(low, high)], "K": [(low, low)]}
    first, second = chance.choice(orders.get(letter, [(high, low), (low, high), (low, low)]))
    return f"{first}{chance.choice('比-:')}{second}"


def _results(written: str, numbers: dict[str, int]) -> list[Result]:
    score = next((numbers[letter] for letter in "SZK" if letter in numbers), None)
    results = []
    for one in written.split(",") if written != "-" else ():
        if not (found := _RESULT.fullmatch(one)):
            raise ValueError(one)
        first, second = (tuple(numbers[letter] for letter in found[n] or "") for n in (1, 3))
        if found[4]:
            results.append(Result("placing", (first,), None, numbers.get("X"), int(found[4])))
        else:
            kind = "win" if found[2] == ">" else "draw"
            results.append(Result(kind, (first, second), score, numbers.get("X")))
            score = None
    return results
