"""The evidence for names that the tagger missed or cut short: a small meet, or an unusual sport."""

import re
from collections.abc import Iterator, Mapping

from .names import EDITION
from .ranking import Features, best, present
from .story import HELD, Story, Stretch

_END = re.compile(
    "(?:(?<![决参本该完观办])赛|(?<![领起开])跑|运动会|大会|马拉松|[节站])(?![事季场程制后前道])"
)
_LONGEST, _SHORTEST, _PAST_THE_LEAD = 45, 3, 200  # characters
# A slogan in quotation marks is part of a name, and may hold any word and any comma.
_CLAUSE = re.compile(r"(?:“[^“”\n。,;:!?]*[,;:!?][^“”\n。]*”|[^,。;:!?\n])*\Z")
_QUOTATION = re.compile("“[^”]*”")
_FUNCTION_WORD = re.compile(
    r"[ 、的了在于是将和与及为等由个]|[本此这该各每][次届场站项]|(?<=\d)日|[举主承][办行]|参加"
)
_HELD = re.compile(HELD)
_LABELS = ("SCOM", "SLOC", "SPER", "SORG", "STeam", "SLevel", "SN", "SM")


def untagged_names(story: Story, weights: Mapping[str, float]) -> list[Stretch]:
    """Of two that overlap, the longer."""
    found = (best(span_candidates(story, end), weights) for end in name_ends(story))
    kept: list[Stretch] = []
    for span in sorted(filter(None, found), key=lambda span: span.start - span.end):
        if not any(map(span.overlaps, kept)):
            kept.append(span)
    return kept


def name_ends(story: Story) -> Iterator[int]:
    """Where a name can end in the opening, outside those that are tagged."""
    for found in _END.finditer(story.text, 0, story.lead.end + _PAST_THE_LEAD):
        if not any(span.holds(found.end() - 1) for span in story.spans("SCOM")):
            yield found.end()


def span_candidates(story: Story, end: int) -> dict[Stretch | None, Features]:
    """A name may start anywhere in its clause. None stands for words that are no name."""
    clause = _CLAUSE.search(story.text, max(end - _LONGEST, 0), end)
    first = clause.start() if clause else end
    reach = Stretch(first - 1, end)
    ents = [(label, s) for label in _LABELS for s in story.spans(label) if s.overlaps(reach)]
    candidates: dict[Stretch | None, Features] = {None: dict.fromkeys(_end_cues(story, end), 1.0)}
    for start in range(first, end - _SHORTEST + 1):
        span = Stretch(start, end)
        cues = [*_span_cues(story, span), *_entity_cues(span, ents), *story.opening_edge(start)]
        candidates[span] = dict.fromkeys([*cues, *present(clause=start == first)], 1.0)
    return candidates


def _end_cues(story: Story, end: int) -> list[str]:
    held = _HELD.search(story.after(Stretch(end, end)))
    cues = present(
        none=True,
        held=held,
        held_next=held and held.end() <= 8,
        far=end > story.body_start + 150,
        nothing_tagged=not any(span.start < story.lead.end for span in story.spans("SCOM")),
    )
    return [*cues, story.zone(end - 1), *story.closing_edge(end)]


def _span_cues(story: Story, span: Stretch) -> list[str]:
    text, name, earlier = story.text, story.read(span), max(span.start - 1, 0)
    words = _FUNCTION_WORD.findall(_QUOTATION.sub("", name))
    copies = text.count(name) if len(name) > 5 else 1
    cues = present(
        wordy=words,
        unbalanced=name.count("“") != name.count("”") or name.count("(") != name.count(")"),
        at_edition=EDITION.match(text, span.start),
        repeated=copies > 1,
        longest_repeat=copies > 1 and text.count(text[earlier : span.end]) < copies,
    )
    return [*cues, f"length {min(len(name) // 3, 6)}", *(f"has {word}" for word in words)]


def _entity_cues(span: Stretch, ents: list[tuple[str, Stretch]]) -> Iterator[str]:
    for label, (start, end) in ents:
        if end == span.start:
            yield f"follows {label}"
        elif start >= span.start:
            yield f"{'opens with' if start == span.start else 'has'} {label}"
        elif end > span.start:
            yield f"cuts {label}"
