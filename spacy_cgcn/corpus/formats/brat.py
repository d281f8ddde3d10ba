"""brat's stand-off pairs: the text in a.txt, and its entities in a.ann."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from ...io.decoding import read_text
from ...io.files import exists
from ..reader_state import Fault, NotACorpus, Reading, filled_lines, quote, sample_lines
from ..sentence import Sentence, Span
from .offsets import choose_units, place_entities
from .units import UNITS, Standoff

_ANNOTATION = re.compile(r"([TREAMN#]\d+|\*)\s")
_ENTITY = re.compile(r"(T\d+)\s+(\S+)\s+(\d{1,12} \d{1,12}(?:;\d{1,12} \d{1,12})*)(?:\s(.*))?")
_TRIGGER = re.compile(r"E\d+\s+[^\s:]+:(T\d+)")


def find_pair(path: Path) -> tuple[Path, Path] | None:
    """The text and the annotations, given either. YEDDA's files end in .ann too."""
    if path.suffix.lower() not in (".txt", ".ann"):
        return None
    text, annotations = path.with_suffix(".txt"), path.with_suffix(".ann")
    if not exists(annotations):
        return None
    lines = sample_lines(read_text(annotations))
    if 2 * sum(bool(_ANNOTATION.match(line)) for line in lines) < len(lines):
        return None
    if not exists(text):
        raise NotACorpus("brat annotations with no text", f"put {text.name} beside it", path)
    if not lines:  # brat makes this file for every text, also one that was never opened.
        raise NotACorpus("nobody has annotated it in brat", "label it first", path)
    return text, annotations


def read_brat(text_file: Path, reading: Reading) -> Iterator[Sentence]:
    """A sentence for each line of the text. `reading.path` is the file of annotations."""
    reading.layout = f"brat annotations of {text_file.name}"
    text, lines = read_text(text_file), list(filled_lines(read_text(reading.path)))
    triggers = {found[1] for _, line in lines if (found := _TRIGGER.match(line))}
    with reading.sentence():
        parsed = (_entity(line, number, text, triggers, reading) for number, line in lines)
        entities = _without_bom(list(filter(None, parsed)), text)
        units = choose_units([(text, entities)], list(UNITS), reading)
        yield from _by_line(place_entities(text, entities, units, 1, reading))


def _entity(
    line: str, number: int, text: str, triggers: set[str], reading: Reading
) -> Standoff | None:
    if not line.startswith("T") or line.split()[0] in triggers:
        reading.note("relations, events and attributes that are not used", number)
        return None
    if not (found := _ENTITY.fullmatch(line)):
        raise Fault(f"{quote(line)} is not like 'T1⇥LOC 4 6⇥南京'", number)
    offsets = [int(offset) for offset in re.split("[ ;]", found[3])]
    start, end, covered = offsets[0], offsets[-1], found[4]
    if len(offsets) > 2:
        # brat splits an entity that runs over a line break.
        if any(text[a:b].strip() for a, b in list(pairwise(offsets))[1::2]):
            problem = f"{quote(covered)} has a gap"
            reading.repair(problem, number, done="entities with gaps left out")
            return None
        covered = (
            None
            if "".join(text[start:end].split()) == "".join((covered or "").split())
            else covered
        )
    elif covered is not None and text[start:end] != covered:
        # An editor may have added or stripped spaces at the end of the line.
        covered = (
            text[start:end] if text[start:end].strip() == covered.strip() else covered.rstrip()
        )
    return Standoff(start, end, found[2], text[start:end] if covered is None else covered, number)


def _without_bom(entities: list[Standoff], text: str) -> list[Standoff]:
    """brat counts the BOM that Notepad writes, which is not part of the text here."""
    shifted = [e._replace(start=e.start - 1, end=e.end - 1) for e in entities]
    fit = [all(text[e.start : e.end] == e.covered for e in one) for one in (entities, shifted)]
    return shifted if fit == [False, True] else entities


def _by_line(document: Sentence) -> Iterator[Sentence]:
    spans, starts = document.spans, [span.start for span in document.spans]
    start = None
    for line in re.finditer(r"[^\r\n]+", document.text):
        start, end = line.start() if start is None else start, line.end()
        inside = spans[bisect_left(starts, start) : bisect_left(starts, end)]
        if inside and inside[-1].end > end and document.text[end : inside[-1].end].strip():
            continue  # The last entity runs on into the next line.
        if document.text[start:end].strip():
            yield Sentence(
                document.text[start:end],
                tuple(Span(a - start, min(b, end) - start, label) for a, b, label in inside),
                tuple(
                    (max(a, start) - start, min(b, end) - start)
                    for a, b in document.unknown
                    if a < end and b > start
                ),
            )
        start = None
