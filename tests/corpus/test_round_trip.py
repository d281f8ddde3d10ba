"""Entities out equal entities in. The writers here share no code with the readers."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_cgcn import InputError
from spacy_cgcn.corpus import Sentence, Span, convert, read_corpus
from spacy_cgcn.corpus.split import split_off

VISIBLE = "云溪市青岚队，。Ｑ２O0B1#/-?*,;\"'[{<🏀𠮷"
SPACES = " \u3000\xa0"
CONTROLS = "\t\r\n\x00\x85\u2028\ufeff\u200d"
LABELS = ["LOC", "PER.NAM", "WORK_OF_ART", "creative-work", "球队"]
SCHEMES = {"BIO": "BIIB", "BMES": "BMES", "BIOES": "BIES", "BILUO": "BILU"}


def corpora(characters):
    pieces = st.tuples(st.text(characters, min_size=1, max_size=4), st.sampled_from(["", *LABELS]))
    # A file of a line or two could be any layout, so each corpus opens with a plain sentence.
    opening = [("青岚队", "ORG"), ("在主场获胜", "")]
    rest = st.lists(st.lists(pieces, min_size=1, max_size=5), max_size=4)
    return rest.map(lambda drawn: [join(sentence) for sentence in [opening, *drawn]])


def join(pieces):
    text, spans = "", []
    for piece, label in pieces:
        if label:
            spans.append(Span(len(text), len(text) + len(piece), label))
        text += piece
    return Sentence(text, tuple(spans))


def tags_of(sentence, scheme):
    begin, inside, last, single = SCHEMES[scheme]
    tags = ["O"] * len(sentence.text)
    for start, end, label in sentence.spans:
        letters = begin + inside * (end - start - 2) + last if end - start > 1 else single
        tags[start:end] = [f"{letter}-{label}" for letter in letters]
    return tags


def as_columns(tagged, separator=" "):
    rows = ([f"{c}{separator}{t}\n" for c, t in zip(*pair, strict=True)] for pair in tagged)
    return "\n".join(map("".join, rows))


def as_doccano(sentence):
    return {"text": sentence.text, "label": sentence.spans}


def as_cluener(sentence):
    label = {}
    for start, end, name in sentence.spans:
        label.setdefault(name, {}).setdefault(sentence.text[start:end], []).append([start, end - 1])
    return {"text": sentence.text, "label": label}


def as_label_studio(sentence):
    values = [
        {"start": start, "end": end, "text": sentence.text[start:end], "labels": [label]}
        for start, end, label in sentence.spans
    ]
    result = [{"type": "labels", "value": value} for value in values]
    return {"data": {"text": sentence.text}, "annotations": [{"result": result}]}


def as_json_lines(records):
    return "\n".join(json.dumps(record, ensure_ascii=False) for record in records)


@pytest.mark.parametrize("scheme", SCHEMES)
@given(corpus=corpora(VISIBLE + SPACES), separator=st.sampled_from(" \t"))
def test_columns(read, scheme, corpus, separator):
    assert read(as_columns([(s.text, tags_of(s, scheme)) for s in corpus], separator)) == corpus


@pytest.mark.parametrize("write", [as_doccano, as_cluener, as_label_studio])
@given(corpus=corpora(VISIBLE + SPACES + CONTROLS))
def test_json(read, write, corpus):
    # The other two quote each entity's text, which tells what their offsets count.
    offsets = "characters" if write is as_doccano else None
    assert read(as_json_lines(map(write, corpus)), offsets=offsets) == corpus


@given(corpora(VISIBLE))
def test_utf16_offsets(read, corpus):
    def units(text):
        return len(text.encode("utf-16-le")) // 2

    records = [
        {
            "text": s.text,
            "label": [[units(s.text[:a]), units(s.text[:b]), c] for a, b, c in s.spans],
        }
        for s in corpus
    ]
    assert read(as_json_lines(records), utf16=True) == corpus


@given(corpora(VISIBLE))
def test_slash_tagged(read, corpus):
    def pieces(sentence):
        parts = sorted([*sentence.spans, *((start, end, "o") for start, end in sentence.gaps())])
        return " ".join(f"{sentence.text[start:end]}/{label}" for start, end, label in parts)

    assert read("\n".join(map(pieces, corpus))) == corpus


@given(st.lists(st.sampled_from(["O", *(f"{p}-{n}" for p in "BMES" for n in "XY")]), min_size=1))
def test_any_tags_are_read_as_written_or_the_user_is_told(read, tags):
    well_formed = ("云溪市" * len(tags), ["B-X", "M-X", "E-X"] * len(tags))
    content = as_columns([well_formed, ("队" * len(tags), tags)])
    repaired = read(content, on_error="repair")
    if tags_of(repaired[1], "BMES") == tags:
        assert not repaired.notes
        assert read(content) == repaired
    else:
        assert "repaired" in repaired.notes[0]
        with pytest.raises(InputError, match=r"line \d+"):
            read(content)


@given(corpus=corpora(VISIBLE + SPACES + CONTROLS), partial=st.booleans())
def test_the_docbin_has_a_token_for_each_character(tmp_path_factory, corpus, partial):
    source = tmp_path_factory.getbasetemp() / "round_trip.jsonl"
    source.write_bytes(as_json_lines(map(as_doccano, corpus)).encode())
    output = source.with_suffix(".spacy")
    converted = convert(source, output, partial=partial, offsets="characters")
    for doc, sentence in zip(DocBin().from_disk(output).get_docs(Vocab()), corpus, strict=True):
        assert doc.text == sentence.text
        assert [token.text for token in doc] == list(sentence.text)
        assert tuple((e.start_char, e.end_char, e.label_) for e in doc.ents) == sentence.spans
        assert {token.ent_iob_ for token in doc if not token.ent_type} <= {"" if partial else "O"}
    with pytest.warns(UserWarning, match="renamed"):
        assert read_corpus(output, rename={"ORG": "ORG"}) == converted


@given(st.lists(st.text("云1１ ", max_size=3)), st.floats(0.01, 0.99), st.integers(0, 9))
def test_a_split_loses_nothing_and_shares_nothing(texts, share, seed):
    sentences = [Sentence(text) for text in ["青", "岚", *texts]]
    rest, part = split_off(sentences, share, seed=seed)
    assert sorted(s.text for s in rest + part) == sorted(s.text for s in sentences)
    sides = [{s.text.replace("１", "1").replace(" ", "") for s in side} for side in (rest, part)]
    assert all(sides)
    assert not sides[0] & sides[1]
    assert split_off(sentences, share, seed=seed) == (rest, part)
