"""The arithmetic, against spaCy's scorer, SciPy's bootstrap and sums done by hand."""

from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import bootstrap
from spacy.scorer import get_ner_prf
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import filter_spans

from spacy_cgcn.evaluation.calibration import calibration
from spacy_cgcn.evaluation.judging import Target, judge
from spacy_cgcn.evaluation.mistakes import confusion, worst_errors
from spacy_cgcn.evaluation.outcomes import Entity, match
from spacy_cgcn.evaluation.scores import score

TEXT = "甲乙丙丁戊己庚辛壬癸"
SPANS = st.lists(
    st.tuples(st.integers(0, 7), st.integers(1, 3), st.sampled_from("AB")).map(
        lambda drawn: (drawn[0], drawn[0] + drawn[1], drawn[2])
    ),
    max_size=5,
    unique=True,
)


@pytest.fixture(scope="module")
def nlp():
    return spacy.blank("zh")


def with_entities(doc, spans, unknown=()):
    ents = filter_spans([Span(doc, s, e, label) for s, e, label in spans if e <= len(doc)])
    free = set(range(len(doc))) - {token.i for span in ents for token in span}
    doc.set_ents(ents, missing=[doc[i : i + 1] for i in unknown if i in free])
    return doc


def judged(gold, predicted, text=TEXT):
    return match(text, [Entity(*span) for span in gold], [Entity(*s) for s in predicted], [])


@given(
    texts=st.lists(st.tuples(SPANS, SPANS, st.sets(st.integers(0, 9), max_size=3)), max_size=4),
    words=st.sampled_from([list(TEXT), ["甲乙", "丙", "丁戊己", "庚", "辛壬", "癸"]]),
)
def test_scores_are_spacys_with_any_tokens_and_unknown_text(nlp, texts, words):
    examples = [
        Example(
            with_entities(nlp.make_doc(TEXT), predicted),
            with_entities(Doc(nlp.vocab, words, [False] * len(words)), gold, unknown),
        )
        for gold, predicted, unknown in [*texts, ([(0, 1, "A")], [], ())]
    ]
    nlp.pipe = lambda _: (example.predicted for example in examples)
    references = [example.reference for example in examples]
    ours = score(list(judge(nlp, references, Target.of(nlp, None), Path("c"), [])), None, 0)
    theirs = get_ner_prf(examples)
    for measure in "prf":
        assert ours["total"][measure] == pytest.approx(theirs[f"ents_{measure}"])
        for label, row in ours["per_type"].items():
            assert row[measure] == pytest.approx(theirs["ents_per_type"][label][measure])


def test_intervals_are_scipys_over_whole_texts():
    # A text is all right or all wrong, so drawing entities would give half this width.
    is_right = np.random.default_rng(0).random(200) < 0.7
    spans = [(start, start + 1, "A") for start in range(4)]
    texts = [judged(spans, spans if right else []) for right in is_right]
    total = score(texts, None, 0)["total"]
    recall = bootstrap([is_right], np.mean, method="percentile", random_state=0)
    low, high = recall.confidence_interval
    assert total["r_interval"] == pytest.approx([low, high], abs=0.011)
    assert total["f_interval"] == pytest.approx([2 * r / (1 + r) for r in (low, high)], abs=0.011)
    assert total["p_interval"] is None  # Every resample gives 100%, which proves nothing.
    assert score(texts, None, 0)["total"] == total != score(texts, None, 1)["total"]


def test_one_text_has_no_interval():
    assert score([judged([(0, 1, "A")], [])], None, 0)["total"]["r_interval"] is None


@pytest.mark.parametrize(
    ("gold", "predicted", "kinds"),
    [
        ([(0, 2, "A")], [(0, 2, "B")], ["wrong_type"]),
        ([(0, 4, "A")], [(0, 2, "A"), (2, 4, "B")], ["wrong_span"]),
        ([(0, 2, "A")], [(2, 4, "A")], ["missed", "spurious"]),
        ([(0, 4, "A"), (1, 2, "B")], [(0, 4, "A")], ["missed"]),
    ],
)
def test_kinds_of_error(gold, predicted, kinds):
    assert [error.kind for error in judged(gold, predicted).errors] == kinds


@given(st.lists(st.tuples(SPANS, SPANS), max_size=4))
def test_the_matrix_accounts_for_every_entity_once_even_if_nested(texts):
    matrix = np.array(confusion([judged(*pair) for pair in texts], ["A", "B"])["matrix"])
    gold = Counter(span[2] for spans, _ in texts for span in spans)
    predicted = Counter(span[2] for _, spans in texts for span in spans)
    correct = Counter(span[2] for one, other in texts for span in set(one) & set(other))
    for found, counts in [(matrix.sum(1), gold), (matrix.sum(0), predicted)]:
        assert found[:2].tolist() == [counts["A"], counts["B"]]
    assert matrix.diagonal().tolist() == [correct["A"], correct["B"], 0, 0]


def test_the_worst_errors_are_the_repeated_then_the_confident():
    drawn = [(0, 0.5), (1, 0.9), (2, 0.1), (2, 0.2), (3, 0.3)]
    texts = [judged([], [(start, start + 1, "A", sureness)]) for start, sureness in drawn]
    spurious = worst_errors(texts, 3)["spurious"]
    assert spurious["count"] == 5
    shown = [(e["predicted"][0]["text"], e["times"], e["text_number"]) for e in spurious["worst"]]
    assert shown == [("丙", 2, 4), ("乙", 1, 2), ("甲", 1, 1)]


@given(*[st.text("文𠮷", max_size=60) | st.text("文。\n ", max_size=9)] * 2)
def test_an_excerpt_is_the_errors_own_sentence(before, after):
    text = f"{before}甲乙{after}"
    texts = [judged([(len(before), len(before) + 2, "A")], [], text)]
    (error,) = worst_errors(texts, 1)["missed"]["worst"]
    sentence, (entity,) = error["sentence"], error["gold"]
    assert sentence[entity["start"] : entity["end"]] == "甲乙"
    assert sentence.strip("…") in text
    assert "。" not in sentence[:-1] and "\n" not in sentence and len(sentence) <= 84


def test_calibration_by_hand():
    predicted = [(0, 1, "A", 1.0), (1, 2, "A", 0.9), (2, 3, "A", 0.95), (3, 4, "A", 0.55)]
    gold = [(0, 1, "A"), (1, 2, "A"), (3, 4, "A"), (6, 7, "A"), (8, 9, "A")]
    found = calibration([judged(gold, predicted)], len(gold))
    assert [(row["from"], row["predicted"]) for row in found["bins"]] == [(0.5, 1), (0.9, 3)]
    assert found["expected_error"] == pytest.approx((0.45 + 3 * (0.95 - 2 / 3)) / 4)
    row = next(row for row in found["thresholds"] if row["threshold"] == 0.9)
    assert [row[name] for name in "prf"] == pytest.approx([2 / 3, 2 / 5, 1 / 2])
    assert calibration([judged(gold, gold)], len(gold)) is None
