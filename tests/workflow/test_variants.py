"""Sentences with other names in them, for teachers to score."""

import re

import numpy as np
import toy

from spacy_cgcn.model.passages import Entities, Passages
from spacy_cgcn.workflow.distillation.variants import Variants

PLACES = [f"{a}{b}市" for a in "云白松临望青" for b in "溪沙江川海"]
TEAMS = [f"{a}{b}队" for a in "赤飞苍玄银" for b in "焰羽狼虎鹰"]


def write(marked, characters):
    texts, spans = zip(*map(toy.parse, marked), strict=True)
    passages = Passages.filled(texts, 0)
    rows = [
        (offset + start, offset + end, ["LOC", "TEAM", "DATE"].index(label), 1)
        for offset, own in zip(passages.starts, spans, strict=True)
        for start, end, label in own
    ]
    variants = Variants()
    variants.learn(passages, Entities(*np.array(rows).T) if rows else Entities.none())
    return variants.write(characters)


def test_names_give_way_to_others_of_their_type_and_the_rest_stays():
    pairs = list(zip(TEAMS, PLACES[::2], strict=False))
    marked = [f"昨天[{team}|TEAM]来到[{place}|LOC]。" for team, place in pairs]
    written = write(marked, 1000)
    assert written == write(marked, 1000)
    assert 1000 - len(written[0]) < sum(map(len, written)) <= 1000
    assert len(set(written) - {toy.parse(line)[0] for line in marked}) == len(written)
    found = [re.fullmatch("昨天(..队)来到(..市)。", text).groups() for text in written]
    teams, places = map(set, zip(*found, strict=True))
    assert teams <= set(TEAMS)
    assert set(PLACES[::2]) < places <= set(PLACES)  # Some are spliced from two.


def test_sentences_with_rare_names_are_varied_most_and_those_with_only_numbers_never():
    marked = [f"他在[{place}|LOC]住{day}天" for day, place in enumerate(PLACES[1:])]
    marked += [f"[{PLACES[0]}|LOC]下了{day}天雨" for day in range(len(marked))]
    marked += [f"[{day}日|DATE]放假" for day in range(1, 30)]
    written = write(marked, 2000)
    assert not any("放假" in text for text in written)
    assert sum("住" in text for text in written) > 5 * sum("雨" in text for text in written)


def test_it_stops_when_nothing_new_can_be_written():
    assert write(["下雨了"], 10_000) == write(["[松江|LOC]下雨了"], 10_000) == []
