"""`cgcn evaluate` from files to page."""

import json
from pathlib import Path

import pytest
import spacy
import toy
from lxml import html
from spacy.cli.evaluate import evaluate as spacy_evaluate
from spacy.tokens import DocBin

from spacy_cgcn.cli import main
from spacy_cgcn.evaluation import evaluate

NAMES = {"青岚队": "TEAM", "松江": "TEAM", "云溪": "LOC", "白沙镇": "LOC", "下雨": "LOC"}
MARKED = [
    "[青岚队|TEAM]来到[白沙镇|LOC]。",
    "[松江|LOC]下雨了",
    "昨天[赤焰队|TEAM]在[云溪市|LOC]获胜！",
]

OLD_PAGE = '<!DOCTYPE html><meta http-equiv="Content-Security-Policy"><title>Evaluation of old'


def counts(row):
    return row["gold"], row["predicted"], row["correct"]


def save(docs, path):
    DocBin(docs=docs).to_disk(path)
    return path


def test_the_command_prints_and_writes_the_figures(write_corpus, write_ruler, tmp_path, capsys):
    corpus, model, out = write_corpus(MARKED), write_ruler(NAMES), tmp_path / "out"
    assert main(["evaluate", str(corpus), "--model", str(model), "-o", str(out)]) == 0
    printed = [line.split()[:5] for line in capsys.readouterr().out.splitlines()]
    assert ["LOC", "3", "33.3", "33.3", "33.3"] in printed
    assert ["all", "5", "40.0", "40.0", "40.0"] in printed
    figures = json.loads((out / "evaluation.json").read_bytes())
    assert figures == evaluate(corpus, model=model)
    matrix = [[1, 1, 1, 0], [0, 1, 0, 1], [1, 0, 0, 0], [1, 0, 0, 0]]
    assert figures["entities"]["confusion"] == {"labels": ["LOC", "TEAM"], "matrix": matrix}

    page = html.parse(out / "evaluation.html")
    assert page.xpath("//section/@id") == ["types", "confusion", "errors"]
    rows = page.xpath("//table[@class='matrix']/tbody/tr")
    assert [[int(cell.text or 0) for cell in row.findall("td")] for row in rows] == matrix
    marks = "//div[@class='{}']//mark/text()"
    assert page.xpath(marks.format("gold")) == ["松江", "云溪市", "赤焰队"]
    assert page.xpath(marks.format("predicted")) == ["松江", "云溪", "下雨"]


def test_a_taggers_scores_are_those_of_spacy_evaluate(tagger, tmp_path):
    nlp = spacy.load(tagger)
    marked = [*toy.MARKED, *(f"{team}的 球迷说，[北岭|LOC]太远" for team in toy.TEAMS)]
    docs = [toy.example(nlp, each).reference for each in marked]
    docs += [toy.example(nlp, each, ["LOC"], rest="missing").reference for each in toy.MARKED]
    corpus = save(docs, tmp_path / "dev.spacy")
    ours = evaluate(corpus, tmp_path, model=tagger)["entities"]
    theirs = spacy_evaluate(str(tagger), corpus)
    assert 0 < ours["total"]["f"] < 1 and ours["unjudged"]
    assert ours["total"]["f"] == pytest.approx(theirs["ents_f"])
    for label, row in theirs["ents_per_type"].items():
        assert {name: ours["per_type"][label][name] for name in row} == pytest.approx(row)
    assert html.parse(tmp_path / "evaluation.html").xpath("//*[@id='confidence']//circle")

    # The table of thresholds promises what the component's own setting gives.
    row = next(row for row in ours["calibration"]["thresholds"] if row["threshold"] == 0.8)
    nlp = spacy.load(tagger, config={"components.cgcn_ner.threshold": 0.8})
    kept = nlp.evaluate(list(spacy.training.Corpus(corpus)(nlp)))
    assert row["predicted"] < ours["total"]["predicted"]
    assert row["f"] == pytest.approx(kept["ents_f"])


def test_seen_means_named_in_training_in_any_script_and_type(write_corpus, write_ruler):
    train = write_corpus(["[青嵐隊|ORG]在白沙镇", "[松江|LOC]很远"], "train.jsonl")
    found = evaluate(write_corpus(MARKED), model=write_ruler(NAMES), train=train)["entities"]
    assert counts(found["seen"]["total"]) == (2, 2, 1)
    assert counts(found["unseen"]["total"]) == (3, 3, 1)


def test_what_would_mislead_is_noted(write_corpus, write_ruler):
    corpus = write_corpus(MARKED)
    notes = "\n".join(evaluate(corpus, model=write_ruler({"松江": "GPE"}), train=corpus)["notes"])
    for part in ("training corpus: 1 of 3", "never predicts: LOC, TEAM", "wrong: GPE", "too few"):
        assert part in notes


def test_nested_spans_are_found_under_the_pipelines_key(write_ruler, tmp_path):
    model = write_ruler({"松江队": "TEAM", "松江": "LOC", "队": "LOC"}, "span_ruler", spans_key="k")
    doc = spacy.blank("zh")("松江队赢了")
    doc.spans["k"] = [doc.char_span(0, 3, "TEAM"), doc.char_span(0, 2, "LOC")]
    found = evaluate(save([doc], tmp_path / "nested.spacy"), model=model)["entities"]
    assert (found["spans_key"], counts(found["total"])) == ("k", (2, 3, 2))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "utf-16"])
def test_tag_columns_score_like_offsets(encoding, write_corpus, write_ruler, tmp_path):
    model, columns = write_ruler(NAMES), tmp_path / "dev.bio"
    columns.write_bytes("松 B-LOC\r\n江 I-LOC\r\n下 O\r\n雨 O\r\n了 O\r\n".encode(encoding))
    expected = evaluate(write_corpus(MARKED[1:2]), model=model)["entities"]
    assert evaluate(columns, model=model)["entities"] == expected


def test_markup_in_texts_and_labels_stays_text(write_ruler, tmp_path):
    markup = '"><script>{x}</script>'
    doc = spacy.blank("zh")(f"{markup}松江{markup}")
    doc.ents = [doc.char_span(0, len(markup) + 2, markup)]
    evaluate(save([doc], tmp_path / "a.spacy"), tmp_path, model=write_ruler({"松江": markup}))
    page = html.parse(tmp_path / "evaluation.html")
    assert page.xpath("//script") == []
    assert page.xpath("//div[@class='gold']//mark//text()") == [f"{markup}松江", markup]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "nothing to evaluate"),
        ("gone.jsonl", "gone.jsonl: no such file"),
        ("ruler", "give it to --model"),
        ("log.jsonl", "give it to --log"),
        ("--model ruler", "no log.jsonl beside it"),
        ("--train corpus.jsonl", "--train needs a corpus"),
        ("corpus.jsonl --model gone", "gone: no such folder"),
        ("corpus.jsonl --model blank:zh", "sets no entities"),
        ("corpus.jsonl --model ruler --spans-key k", "writes no spans k"),
        ("corpus.jsonl --model ruler --train plain.spacy", "plain.spacy: no entities"),
        ("corpus.jsonl --errors -1", "--errors is -1"),
        ("corpus.jsonl --seed -1", "--seed is -1"),
        ("corpus.jsonl -o page.html", "-o takes a folder"),
        ("corpus.jsonl --log log.jsonl", "log.jsonl, line 1"),
        ("plain.spacy --model ruler", "give a labelled corpus"),
        ("cut.spacy --model ruler", "cut.spacy: not a whole .spacy file"),
        ("empty.spacy --model ruler", "empty.spacy: not a whole .spacy file"),
        ("cut.jsonl --model ruler", "cut.jsonl, line 3"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_the_old_page(
    words, message, write_corpus, write_ruler, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    write_ruler(NAMES)
    Path("cut.jsonl").write_bytes(write_corpus(MARKED).read_bytes()[:-9])
    plain = save([spacy.blank("zh")("松江下雨了")], Path("plain.spacy"))
    Path("cut.spacy").write_bytes(plain.read_bytes()[:-9])
    Path("empty.spacy").touch()
    Path("log.jsonl").write_text("E # LOSS\n")
    Path("evaluation.html").write_text(OLD_PAGE)
    assert main(["evaluate", "-o", ".", *words.split()]) == 1
    out, err = capsys.readouterr()
    assert message in err and err.count("\n") == 1 and not out
    assert Path("evaluation.html").read_text() == OLD_PAGE
