"""A sentence as the network reads it: each name is one symbol, so that no name is remembered."""

import re
from collections import defaultdict
from collections.abc import Sequence
from enum import IntEnum
from itertools import chain, combinations
from typing import NamedTuple

import numpy as np

from ...chinese.numerals import NUMERAL, whole_number
from .cues import KINDS, OUTCOMES, find_cues, find_ranks
from .statement import Entity

_NAMES = ("SPER", "STeam", "SCOM", "STime", "SLOC", "SORG", "SM")
# Folded text has no control characters, so these stand for nothing else.
_UNNAMED, _PAIR = "\x01", "\x02"
_NAME_SYMBOLS = dict(zip(_NAMES, map(chr, range(0x0E, 0x15)), strict=True))
_SCORE_SYMBOLS = "".join(map(chr, range(0x15, 0x1B)))
SYMBOLS = _UNNAMED + _PAIR + "".join(_NAME_SYMBOLS.values()) + _SCORE_SYMBOLS

SCORE = re.compile(rf"(\d{{1,3}}|{NUMERAL}) ?[-—–:∶比~]{{1,2}} ?(\d{{1,3}}|{NUMERAL})")
_LIST_GAP = re.compile(
    r"[军牌名位\d一二两]?|[军牌名位]?(?:\([^()]*\))?(?:[、和与及/]|以及)[^,;获得]{0,10}"
)


class Role(IntEnum):
    UNNAMED = 1  # The side that the sentence does not name. 0 is padding.
    SIDE = 2
    OUTCOME = 3
    SCORE = 4
    RANK = 5
    COMPETITION = 6


_ROLES = {"SPER": Role.SIDE, "STeam": Role.SIDE, "SN": Role.SCORE, "SCOM": Role.COMPETITION}


class Node(NamedTuple):
    """What a result can be made of."""

    role: Role
    position: int  # among the symbols
    entities: tuple[int, ...] = ()  # A side has two, if it is written A/B.
    name: str = ""
    place: int = 0
    turn: int = 0  # In a list of sides or of ranks: 甲、乙分获冠亚军
    listed: int = 1  # The length of that list


class Reading(NamedTuple):
    symbols: str
    kinds: list[int]  # of each symbol's cue
    nodes: list[Node]  # The unnamed side is the first.

    def having(self, *roles: Role) -> list[int]:
        return [number for number, node in enumerate(self.nodes) if node.role in roles]

    def same_names(self) -> np.ndarray:
        """Which nodes are one side, or one node: (nodes, nodes)."""
        same = np.eye(len(self.nodes), dtype=bool)
        for i, j in combinations(self.having(Role.SIDE), 2):
            same[i, j] = same[j, i] = is_same_name(self.nodes[i].name, self.nodes[j].name)
        return same

    @property
    def may_state_result(self) -> bool:
        return bool(self.having(Role.SIDE) and self.having(Role.OUTCOME, Role.SCORE, Role.RANK))


def read(text: str, entities: Sequence[Entity]) -> Reading:
    """`text` is folded, and `entities` are in order."""
    symbols, nodes = _with_symbols(text, entities)
    kinds = [0] * len(symbols)
    for start, end, kind in find_cues(symbols):
        kinds[start:end] = [KINDS.index(kind)] * (end - start)
        if kind in OUTCOMES:
            nodes.append(Node(Role.OUTCOME, end - 1))
    for position, place in find_ranks(symbols):
        if KINDS[kinds[position]] not in ("tally", "streak"):
            kinds[position] = KINDS.index("first") + min(place, 4) - 1
        nodes.append(Node(Role.RANK, position, place=place))
    nodes.sort(key=lambda node: node.position)
    return Reading(re.sub(r"\d", "0", symbols), kinds, _with_turns(symbols, nodes))


def _with_symbols(text: str, entities: Sequence[Entity]) -> tuple[str, list[Node]]:
    symbols, nodes, done = _UNNAMED, [Node(Role.UNNAMED, 0)], 0
    for number, (start, end, label) in enumerate(entities):
        name, last = text[start:end], nodes[-1]
        symbol = _score_symbol(name) if label == "SN" else _NAME_SYMBOLS.get(label)
        if symbol is None:
            continue
        is_after_person = symbols[-1] in (_PAIR, _NAME_SYMBOLS["SPER"])
        if label == "SPER" and is_after_person and text[done:start].strip() == "/":
            nodes[-1] = last._replace(entities=(*last.entities, number), name=f"{last.name}/{name}")
            symbols = symbols[:-1] + _PAIR
        else:
            symbols += text[done:start] + symbol
            if role := _ROLES.get(label):
                nodes.append(Node(role, len(symbols) - 1, (number,), name))
        done = end
    return symbols + text[done:], nodes


def score_numbers(text: str) -> tuple[int, int] | None:
    found = SCORE.search(text)
    first, second = map(whole_number, found.groups()) if found else (None, None)
    return None if first is None or second is None else (first, second)


def _score_symbol(text: str) -> str | None:
    """By who is ahead, and by whether it could be the score of one game of a racket sport."""
    if not (numbers := score_numbers(text)):
        return None
    first, second = numbers
    return _SCORE_SYMBOLS[(first > second) + 2 * (first < second) + 3 * (11 <= max(numbers) < 45)]


def _with_turns(symbols: str, nodes: list[Node]) -> list[Node]:
    """People are listed apart from their teams: 甲队的张三、乙队的李四."""
    lists: dict[str, list[list[int]]] = defaultdict(list)
    for number, node in enumerate(nodes):
        if node.role in (Role.SIDE, Role.RANK):
            runs = lists[symbols[node.position] if node.role == Role.SIDE else "rank"]
            since = nodes[runs[-1][-1]].position + 1 if runs else 0
            if not (runs and _LIST_GAP.fullmatch(symbols[since : node.position])):
                runs.append([])
            runs[-1].append(number)
    for run in chain.from_iterable(lists.values()):
        for turn, number in enumerate(run):
            nodes[number] = nodes[number]._replace(turn=turn, listed=len(run))
    return nodes


def is_same_name(one: str, other: str) -> bool:
    """As 恒大 and 广州恒大队 are."""
    one, other = one.removesuffix("队"), other.removesuffix("队")
    return one == other or (min(len(one), len(other)) > 1 and (one in other or other in one))
