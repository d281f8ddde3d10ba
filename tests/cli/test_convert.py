import io
import sys
from pathlib import Path

import pytest
from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab

from spacy_cgcn.cli import main
from spacy_cgcn.corpus import read_corpus

SAMPLES = Path(__file__).parents[2] / "assets" / "samples" / "corpus"
MATCH, EQUIPMENT = str(SAMPLES / "match.bmes"), str(SAMPLES / "equipment.jsonl")


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_it_prints_layout_sentences_and_entities(capsys):
    assert main(["convert", MATCH, "new/out.spacy", "--rename", "PER=NAME,LOC=O"]) == 0
    printed = capsys.readouterr().out
    for part in ("BMES; 3 sentences", "NAME       1  '林远舟'", "LOC entities removed: 2"):
        assert part in printed
    labels = [span.label for sentence in read_corpus("new/out.spacy") for span in sentence.spans]
    assert labels == ["NAME", "ORG", "ORG", "ORG"]


def test_the_seed_decides_the_split():
    def dev(seed):
        options = ["--dev", "dev.spacy", "--dev-share", "0.2", "--seed", seed, "--partial"]
        assert main(["convert", EQUIPMENT, "train.spacy", *options]) == 0
        return read_corpus("dev.spacy")

    assert dev("1") == dev("1") != dev("2")
    assert (len(read_corpus("train.spacy")), len(read_corpus("dev.spacy"))) == (32, 8)


def test_a_folder_can_hold_its_own_output():
    Path("a.txt").write_text("云 S-LOC\n", "utf-8")
    assert main(["convert", ".", "all.spacy"]) == main(["convert", ".", "all.spacy"]) == 0
    assert len(read_corpus("all.spacy")) == 1


def test_a_docbin_of_words_becomes_one_of_characters():
    doc = Doc(Vocab(), words=["去", "New", "York"], spaces=[False, True, False])
    doc.set_ents([Span(doc, 1, 3, "LOC")])
    DocBin(docs=[doc]).to_disk("words.spacy")
    assert main(["convert", "words.spacy", "out.spacy"]) == 0
    (doc,) = DocBin().from_disk("out.spacy").get_docs(Vocab())
    assert (doc.text, doc.ents[0].start, doc.ents[0].end) == ("去New York", 1, 9)


def test_the_summary_survives_a_locale_without_chinese(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding="ascii"))
    assert main(["convert", MATCH, "out.spacy"]) == 0
    sys.stdout.flush()
    assert "林远舟" in sys.stdout.buffer.getvalue().decode("utf-8")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["bad.bmes", "out.spacy"], "bad.bmes, line 2: E-ORG follows B-LOC"),
        (["absent.bmes", "out.spacy"], "absent.bmes: no such file"),
        ([MATCH, "bad.bmes"], "ends in .spacy"),
        ([MATCH, "out.spacy", "--dev", "out.spacy"], "named twice"),
        ([MATCH, "out.spacy", "--dev", "bad.bmes/dev.spacy"], "bad.bmes"),
        ([MATCH, "out.spacy", "--dev", "dev.spacy", "--dev-share", "20"], "between 0 and 1"),
        ([MATCH, "out.spacy", "--dev-share", "0.2"], "add --dev"),
        ([MATCH, "out.spacy", "--rename", "NR=PER"], "the labels are: LOC, ORG, PER"),
        ([MATCH, "out.spacy", "--rename", "PER"], "as in NR=PER"),
        ([MATCH, "out.spacy", "--tag-column", "0"], "count columns from 1"),
    ],
)
def test_bad_input_gives_one_line_and_keeps_earlier_output(capsys, arguments, cause):
    Path("bad.bmes").write_text("云 B-LOC\n溪 E-ORG\n的 O\n队 M-ORG\n", "utf-8")
    Path("out.spacy").write_bytes(b"earlier")
    assert main(["convert", *arguments]) == 1
    printed, error = capsys.readouterr()
    assert cause in error
    assert (printed, error.count("\n")) == ("", 1)
    assert Path("out.spacy").read_bytes() == b"earlier"
