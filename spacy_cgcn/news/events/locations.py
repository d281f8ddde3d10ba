"""The places that an article names, and which units they are."""

import re

from ...chinese.place_values import ORDINARY_WORDS
from ...chinese.places.gazetteer import Place, Strength
from ...chinese.places.resolver import Mention, Unplaced, find_places, locate
from .story import HELD, Story, Stretch

Where = Place | Unplaced

VENUE = re.compile(
    r"(?:[馆场园院湖]|(?<!台)湾|(?<![香贵])港|中心|基地|球会|赛道|大学|学校|中学|景区|度假区|小镇|酒店|大厦|大跳台|水域|校区\)?)$"
)
# The post 中卫 is also a city.
_NO_PLACES = ("SCOM", "STeam", "SPER", "SM", "SJN")


def dateline_place(story: Story) -> Where:
    places = (
        find_places(story.dateline["where"]) if story.dateline and story.dateline["day"] else []
    )
    # The last, since an outlet's own name comes first: 浙江在线杭州.
    if places and story.dateline and places[-1].end == len(story.dateline["where"]):
        return locate(story.dateline["where"][places[-1].start :])
    return Unplaced.UNRESOLVED


def is_sure(text: str, place: Mention) -> bool:
    is_a_word = text[place.start : place.end] in ORDINARY_WORDS
    return place.strength > Strength.BARE_DISTRICT and not is_a_word


def place_spans(story: Story) -> list[Stretch]:
    """The tagger's places, and those after 在 that it missed. Adjacent ones are one address."""
    taken = [span for label in _NO_PLACES for span in story.spans(label)]
    inside = {position for span in taken for position in range(*span)}
    spans = story.spans("SLOC") + [
        Stretch(place.start, place.end)
        for place in find_places(story.text)
        if place.start not in inside and is_sure(story.text, place)
    ]
    joined: list[Stretch] = []
    for span in sorted(spans):
        if joined and span.start <= joined[-1].end:
            span = Stretch(joined[-1].start, max(joined.pop().end, span.end))
        joined.append(span)
    return joined


def place_at(story: Story, span: Stretch) -> Where:
    text = story.read(span)
    where, places = locate(text), find_places(text)
    if places and not find_places(text + story.after(span)[:2]):  # 南京, and then 西路.
        return Unplaced.UNRESOLVED
    is_bare = places and not any(is_sure(text, place) for place in places)
    # 东方体育中心 is not in the county 东方: a bare county counts alone, or with support.
    if is_bare and isinstance(where, Place) and (VENUE.search(text) or places[0].start):
        stem = text[places[0].start : places[0].end]
        support = rf"{where.province}|(?!{stem}){where.city}|{stem}(?:[县市区]|\d|{HELD})"
        if not re.search(support, story.written.replace(text, "")):
            return Unplaced.UNRESOLVED
    if where == Unplaced.AMBIGUOUS and len(places) == 1:
        rest = story.text.replace(text, "")
        named = [p for p in places[0].meanings if p.city and p.city in rest]
        return named[0] if len(named) == 1 else where
    return where
