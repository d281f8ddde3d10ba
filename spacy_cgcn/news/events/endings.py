"""The evidence for where a competition's name ends. The tagger keeps a stage apart, but
某某联赛总决赛 and 世预赛36强赛 can be names of their own."""

import re

from .ranking import Features, present
from .story import HELD, Story
from .subject import Mention

_LONGEST_TAIL = 24
_TAIL = re.compile(rf"(?:(?!{HELD})[^ ,。;:!?\n在于的将中上日])*")
_LAST = "赛站段会"
_NUMBER = re.compile(r"\d+|[一二三四五六七八九十]+")


def ending_candidates(story: Story, mention: Mention) -> dict[str, Features]:
    """The name as it is, and run on to each character with which a name can end."""
    start, end = mention.span
    reach = _TAIL.match(story.text, end, end + _LONGEST_TAIL).end()  # type: ignore[union-attr]
    last = story.text[start + len(mention.written) - 1]
    candidates = {mention.written: {"as it is": 1.0, "whole": float(last in _LAST + "杯松")}}
    for stop in range(end + 1, reach + 1):
        if story.text[stop - 1] in _LAST:
            tail = story.text[start + len(mention.written) : stop]
            shape, after = _NUMBER.sub("0", tail), story.text[stop : stop + 2]
            cues = present(
                joint=tail[0] == "暨",
                short=len(shape) <= 5,
                repeated=story.text.count(tail) > 1,
                in_title=story.text[end - 2 : stop] in story.title,
                ends_a_word=after[:1] not in _LAST + "事区",
                of_one_discipline=re.search("[男女单双团米级组]|项目", tail),
            )
            cues += [f"starts {shape[:2]}", f"ends {shape[-2:]}", f"ends {shape[-3:]}"]
            candidates[story.written[start:stop]] = dict.fromkeys([*cues, f">{after[:1]}"], 1.0)
    return candidates
