"""Entities marked inside the text: YEDDA's [@南京#LOC*] and Boson's {{location:南京}}."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..reader_state import Fault, Reading, filled_lines, quote
from ..sentence import Sentence, Span
from .offsets import without_overlaps


class Markup(NamedTuple):
    name: str
    entity: re.Pattern[str]
    tags: re.Pattern[str]  # Has the groups open and close, and the label in one of them.


_MARKUPS = (
    Markup(
        "YEDDA",
        re.compile(r"\[[@$].{1,200}?#[^#*\[\]]{1,40}\*\]"),
        re.compile(r"(?P<open>\[[@$])|(?P<close>#(?P<label>[^#*\[\]]{1,40})\*\])"),
    ),
    Markup(
        "Boson",
        re.compile(r"\{\{\w{1,40}:.{1,200}?\}\}"),
        re.compile(r"(?P<open>\{\{(?P<label>\w{1,40}):)|(?P<close>\}\})"),
    ),
)


def find_markup(text: str) -> Markup | None:
    return next((markup for markup in _MARKUPS if markup.entity.search(text, 0, 1_000_000)), None)


def read_inline(text: str, markup: Markup, reading: Reading) -> Iterator[Sentence]:
    reading.layout = f"{markup.name} markup"
    for number, line in filled_lines(text):
        with reading.sentence():
            yield _sentence(line.strip(), markup, number, reading)


def _sentence(line: str, markup: Markup, number: int, reading: Reading) -> Sentence:
    text, position = "", 0
    spans: list[Span] = []
    opened: list[tuple[int, re.Match[str]]] = []
    for tag in markup.tags.finditer(line):
        text, position = text + line[position : tag.start()], tag.end()
        if tag["open"]:
            opened.append((len(text), tag))
        elif opened:
            start, opening = opened.pop()
            if opening[0] == "[$":
                reading.note("YEDDA's recommendations kept as entities", number)
            covered = text[start:]
            if not covered.strip():
                raise Fault(f"{quote(opening[0] + covered + tag[0])} marks no text", number)
            start += len(covered) - len(covered.lstrip())
            label = (tag["label"] or opening["label"]).strip()
            spans.append(Span(start, start + len(covered.strip()), label))
        elif tag["label"]:
            raise Fault(f"{quote(tag[0])} closes an entity that is not open", number)
        else:
            text += tag[0]
    if opened:
        raise Fault(f"{quote(line[opened[0][1].start() :])} is never closed", number)
    text += line[position:]
    return Sentence(text, without_overlaps(spans, text, number, reading))
