"""The evidence for a competition's proper name: which mention has it, and where it starts and
ends. The tagger keeps a stage or a person apart, but 某某联赛总决赛 and 某某中国行 are names."""

import math
import re
from collections.abc import Iterator
from itertools import product

from .names import EDITION
from .ranking import Features, present
from .sports import SPORT_WORD
from .story import HELD, Story, Stretch
from .subject import Mention, Subject

_MOST_MENTIONS = 4
_REACH = 28  # characters, to either side
_TAIL = re.compile(
    rf"(?:(?!{HELD})(?:[^ ,。;:!?\n在于的将中上日]|中(?=[国学])|上(?=海)|日(?=本)))*"
)
_HEAD = re.compile(r"[^ ,。;:!?\n在于的了]*$")
_BEFORE_A_NAME = re.compile(r"举[办行]|参加|[出征备]战|开展|\d日[晚夜]?|[暨·]")
_AFTER_A_NAME = re.compile(rf"$|[ :(在于将的中上]|\d+[日月]|[今昨近][天日晚]|正式|{HELD}")
_LAST = "赛站段会"
_NUMBER = re.compile(r"\d+|[一二三四五六七八九十]+")
_PAIRS = ("“”", "‘’", "()", "《》")


def name_candidates(story: Story, subject: Subject) -> dict[str, Features]:
    """The fullest mentions as they are, and then each cut or run on wherever a name can be."""
    distinct = {mention.written: mention for mention in reversed(subject.mentions)}
    mentions = sorted(distinct.values(), key=subject.mentions.index)[:_MOST_MENTIONS]
    whole: dict[str, Features] = {}
    changed: dict[str, Features] = {}
    for mention in mentions:
        own = _mention_features(story, subject, mention)
        sides = product(_starts(story, mention), _ends(story, mention))
        for (start, opening), (end, closing) in sides:
            if end - start < 2:
                continue
            span = Stretch(start, end)
            cues = [*opening, *closing, *_span_cues(story, span)]
            features = own | dict.fromkeys([*cues, *present(wider=span == mention.wider)], 1.0)
            kind = whole if span == mention.span else changed
            kind.setdefault(story.written[start:end], features)
    return whole | {name: features for name, features in changed.items() if name not in whole}


def _mention_features(story: Story, subject: Subject, mention: Mention) -> Features:
    body = [m.span for m in subject.mentions if m.span.start >= story.body_start]
    cues = present(
        fullest=mention is subject.mentions[0],
        first_in_body=body and mention.written == story.written[slice(*min(body))],
        edition=mention.name.years or mention.name.ordinal,
        vague=mention.name.is_vague,
        guessed=mention.is_guessed,
    )
    return dict.fromkeys([*cues, story.zone(mention.span.start)], 1.0) | {
        "length": math.log(len(mention.written)),
        "doubt": story.doubt(mention.span),
    }


def _span_cues(story: Story, span: Stretch) -> list[str]:
    text, after = story.read(span), story.after(span)
    copies = [Stretch(*found.span()) for found in re.finditer(re.escape(text), story.text)][:8]
    return [
        *present(
            unbalanced=any(text.count(pair[0]) != text.count(pair[1]) for pair in _PAIRS),
            repeated=len(copies) > 1,
            ends_here=_AFTER_A_NAME.match(after),
            ends_somewhere=any(_AFTER_A_NAME.match(story.after(copy)) for copy in copies),
        ),
        *story.opening_edge(span.start),
        *story.closing_edge(span.end),
    ]


def _starts(story: Story, mention: Mention) -> Iterator[tuple[int, list[str]]]:
    span = mention.span
    yield span.start, ["starts as it is"]
    head = _HEAD.search(story.text, max(span.start - _REACH, 0), span.start)
    first = head.start() if head else span.start
    marks = {
        "clause": [first],
        "wider": [mention.wider.start] if mention.wider else [],
        "verb": [found.end() for found in _BEFORE_A_NAME.finditer(story.text, first, span.end)],
        "edition": [found.start() for found in EDITION.finditer(story.text, first, span.end)],
        "quote": [n for n in range(first, span.start) if story.text[n] in "“‘《"],
    }
    for label in ("SCOM", "SLOC", "SPER", "SORG"):
        marks[label] = [s.start for s in story.spans(label) if first <= s.start < span.start]
    for start in sorted({n for found in marks.values() for n in found} - {span.start}):
        way = "earlier" if start < span.start else "later"
        cues = [f"{way} {kind}" for kind, found in marks.items() if start in found]
        if way == "earlier":
            added = story.text[start : span.start]
            cues += [f"adds {_NUMBER.sub('0', added)[-1]}", f"adds {min(len(added) // 3, 4)}"]
        yield start, [way, *cues]


def _ends(story: Story, mention: Mention) -> Iterator[tuple[int, list[str]]]:
    start, end = mention.span
    yield end, ["ends as it is"]
    if (joint := story.text.find("暨", start, end)) > 0:
        yield joint, ["cut at the joint"]
    if mention.name.is_games and story.text[end : end + 1] != "暨":
        return  # What follows is one of their sports, or the torch relay.
    reach = _TAIL.match(story.text, end, end + _REACH).end()  # type: ignore[union-attr]
    wider = mention.wider.end if mention.wider else end
    names = {other.end for other in story.spans("SCOM")}
    for stop in range(end + 1, max(reach, wider) + 1):
        if story.text[stop - 1] in _LAST or stop in names or stop == wider:
            tail = story.text[end:stop]
            shape = _NUMBER.sub("0", tail)
            cues = present(
                adds_a_sport=SPORT_WORD.search(tail),
                had_ended=story.text[end - 1] in "赛会松站",
                joint=tail[0] == "暨",
                short=len(shape) <= 5,
                ends_wider=stop == wider,
                to_a_name=stop in names,
            )
            cues += [f"starts {shape[:2]}", f"ends {shape[-2:]}", f"ends {shape[-3:]}"]
            cues.append(f"{story.text[end - 1]} and {shape[:2]}")
            yield stop, cues
