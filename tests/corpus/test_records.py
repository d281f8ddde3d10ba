import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_cgcn import InputError
from spacy_cgcn.corpus import Sentence

TEXT = "我去云溪市"
PLAIN = [Sentence(TEXT, ((2, 5, "LOC"),))]
GOOD = {"text": TEXT, "label": [[2, 5, "LOC"]]}


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def quoted(start, end, text=TEXT):
    return {"text": text, "spans": [{"start": start, "end": end, "label": "LOC", "text": "云溪市"}]}


def task(*annotations):
    return {"data": {"news": TEXT}, "annotations": list(annotations)}


def annotation(start, **fields):
    value = {"start": start, "end": 5, "labels": ["LOC"]}
    return {"result": [{"type": "labels", "value": value}], **fields}


@pytest.mark.parametrize(
    "record",
    [
        GOOD,
        {"data": TEXT, "labels": [["2", 5.0, "LOC"]]},
        {"Text": TEXT, "Entities": [{"Start": 2, "End": 5, "Type": "LOC"}], "label": ["旅行"]},
        {"text": TEXT, "ents": [{"start": 2, "end": 5, "label": "LOC", "confidence": 0.9}]},
        [TEXT, {"entities": [[2, 5, "LOC"]]}],
        {"tokens": ["我", "去", "云溪市"], "ner_tags": ["O", "O", "B-LOC"]},
        task(annotation(2), annotation(2), annotation(0, was_cancelled=True)),
        task(annotation(2, ground_truth=True), annotation(3)),
    ],
)
def test_related_forms_as_lines_as_an_array_and_indented(read, record):
    assert read(lines(record)) == PLAIN
    assert read(json.dumps([record, record])) == PLAIN * 2
    assert read(json.dumps([record], indent=2)) == read(json.dumps(record, indent=2)) == PLAIN


def test_the_summary_shows_an_end_that_is_one_short(read):
    content = lines({"text": TEXT, "label": [[2, 4, "LOC"]]})
    assert "LOC       1  '云溪'" in read(content).summary()
    assert read(content, inclusive_ends=True) == PLAIN


def test_offsets_that_miss_their_text_stop_with_the_likely_cause(read):
    with pytest.raises(InputError, match="line 2: 2:4 covers '云溪', not .*--inclusive-ends"):
        read(lines(GOOD, quoted(2, 4)))
    corpus = read(lines(quoted(0, 3)), on_error="repair")
    assert corpus == PLAIN
    assert "entities moved to their text: 1" in corpus.notes[0]


def test_overlaps_stop_and_repeats_are_counted(read):
    content = lines({"text": TEXT, "label": [[1, 3, "ORG"], [2, 5, "LOC"]]})
    with pytest.raises(InputError, match="line 1: ORG '去云' overlaps LOC '云溪市'"):
        read(content)
    assert read(content, on_error="repair") == PLAIN
    corpus = read(lines({"text": TEXT, "label": GOOD["label"] * 2}))
    assert corpus == PLAIN
    assert "marked twice kept once: 1" in corpus.notes[0]


def test_only_accepted_prodigy_answers_count(read):
    corpus = read(lines(*({**quoted(2, 5), "answer": a} for a in ("reject", "accept", "ignore"))))
    assert corpus == PLAIN
    assert "rejected or ignored answers left out: 2 (first at line 1)" in corpus.notes[0]
    binary = read(lines({**quoted(2, 5), "answer": "accept", "_view_id": "ner"}))
    assert binary[0].unknown == ((0, 2),)


def test_texts_that_nobody_annotated_are_not_read_as_empty(read):
    corpus = read(lines(task(), task(annotation(2)), {"text": TEXT}))
    assert corpus == PLAIN
    assert "nobody has annotated left out: 2" in corpus.notes[0]


def test_unknown_stretches(read):
    assert read(lines(GOOD), partial=True)[0].unknown == ((0, 2),)
    assert read(lines({"text": TEXT, "label": [[0, 1, "?"]]})) == [Sentence(TEXT, (), ((0, 1),))]
    assert read(lines(GOOD), rename={"LOC": "?"}) == [Sentence(TEXT, (), ((2, 5),))]


def test_likely_slips_are_kept_and_pointed_out(read):
    corpus = read(lines({"text": "云溪 青岚", "label": [[0, 3, "LOC"], [3, 5, "loc"]]}))
    assert corpus[0].spans == ((0, 3, "LOC"), (3, 5, "loc"))
    assert "whitespace" in corpus.notes[0]
    assert "LOC and loc" in corpus.notes[1]


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        (json.dumps({"text": TEXT, "label": [[2, 9, "LOC"]]}), "no stretch of the text"),
        (json.dumps({"text": TEXT, "label": [[2, 2, "LOC"]]}), "--inclusive-ends"),
        (json.dumps({"text": TEXT, "label": [[-1, 2, "LOC"]]}), "not a whole number"),
        (json.dumps({"text": TEXT, "label": [[2, 5, ""]]}), "not one label"),
        (json.dumps({"text": TEXT, "label": [[2, 5]]}), "not an entity"),
        (json.dumps({"text": "\ud83c", "label": []}), "half of a character"),
        (json.dumps({"text": TEXT, "tags": ["O"]}), "1 tags for 5 tokens"),
        (json.dumps(task(annotation(2), annotation(3))), "2 annotations that disagree"),
        ('{"text": "云溪', "not valid JSON"),
        pytest.param('{"text": ' + "[" * 100_000, "nested too deeply", id="deep"),
    ],
)
def test_a_faulty_record_stops_or_is_skipped(read, line, complaint):
    content = f"{lines(GOOD)}\n{line}\n"
    with pytest.raises(InputError, match=f"line 3: .*{complaint}"):
        read(content)
    assert read(content, on_error="skip") == PLAIN


def test_faults_in_an_array_name_the_line_of_their_record(read):
    content = f"[\n{json.dumps(GOOD)},\n\n{json.dumps(quoted(0, 3))}\n]"
    with pytest.raises(InputError, match="line 4: 0:3 covers"):
        read(content)
    with pytest.raises(InputError, match="cut short"):
        read(content[:-1], on_error="stop")
    assert read(content[:-9], on_error="skip") == PLAIN


KEYS = "text data label spans annotations result value start end answer tokens tags".split()  # noqa: SIM905
VALUES = st.recursive(
    st.sampled_from([None, True, 0, 2, -1, 1.5, "", "云溪", "accept", "B-LOC"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=12,
)


@given(st.lists(st.dictionaries(st.sampled_from(KEYS), VALUES, max_size=3), max_size=5))
def test_any_json_is_read_or_refused_in_one_line(read, records):
    content = lines(*({"text": TEXT, **record} for record in records))
    try:
        corpus = read(content, on_error="repair")
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert all(0 <= start < end <= len(s.text) for s in corpus for start, end, _ in s.spans)
