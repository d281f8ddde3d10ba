"""Training curves, from logs that spaCy's own logger wrote and from damaged ones."""

import json
import shutil

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from lxml import html
from spacy.cli.train import train
from spacy.tokens import DocBin

from spacy_cgcn import InputError
from spacy_cgcn.evaluation import evaluate
from spacy_cgcn.evaluation.charts import Axis


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """What `spacy train` leaves of a small classifier."""
    folder = tmp_path_factory.mktemp("run")
    nlp = spacy.blank("zh")
    model = {"@architectures": "spacy.TextCatBOW.v3", "exclusive_classes": True, "length": 64}
    nlp.add_pipe("textcat", config={"model": model | {"ngram_size": 1, "no_output_layer": False}})
    docs = [nlp.make_doc(text) for text in ("球队获胜", "股价下跌")]
    docs[0].cats, docs[1].cats = {"sports": 1, "other": 0}, {"sports": 0, "other": 1}
    DocBin(docs=docs).to_disk(folder / "docs.spacy")
    config = nlp.config
    config["paths"] |= dict.fromkeys(["train", "dev"], str(folder / "docs.spacy"))
    logger = {"@loggers": "spacy.ConsoleLogger.v3", "output_file": str(folder / "log.jsonl")}
    config["training"] |= {"max_steps": 12, "eval_frequency": 4, "logger": logger}
    config.to_disk(folder / "config.cfg")
    train(folder / "config.cfg", folder)
    return folder


def line(step, loss=1.0, f=50.0):
    scores = {"ents_f": f, "speed": 9000.0}
    row = {"epoch": 0, "step": step, "losses": {"ner": loss}, "scores": scores, "score": f / 100}
    return json.dumps(row) + "\n"


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "log.jsonl").write_bytes(text.encode(encoding))
        return evaluate(output=tmp_path, log=tmp_path / "log.jsonl")

    return read


@pytest.mark.parametrize(
    ("option", "name"),
    [("model", ""), ("model", "model-best"), ("log", "log.jsonl"), ("log", "")],
)
def test_a_classifiers_curves_need_no_corpus(option, name, run, tmp_path):
    figures = evaluate(output=tmp_path, **{option: run / name})
    assert [row["step"] for row in figures["training"]["rows"]] == [0, 4, 8, 12]
    assert figures["notes"] == []
    page = html.parse(tmp_path / "evaluation.html")
    assert page.xpath("//figcaption/text()") == ["Dev scores, %", "Loss per step: textcat"]


def test_the_best_step_is_the_one_that_spacy_saved(run):
    training = evaluate(model=run)["training"]
    assert training["rows"][-2]["score"] == training["rows"][-1]["score"]  # A tie
    saved = json.loads((run / "model-best" / "meta.json").read_bytes())["performance"]
    assert 4 * training["best"]["losses"]["textcat"] == pytest.approx(saved["textcat_loss"])


def test_a_log_left_by_an_earlier_run_is_noted(run, tmp_path):
    shutil.copytree(run / "model-best", tmp_path / "model-best")
    log = (run / "log.jsonl").read_text().replace('"cats_score":100.0', '"cats_score":12.0')
    (tmp_path / "log.jsonl").write_text(log)
    for model in (tmp_path, tmp_path / "model-best"):
        assert "another run" in evaluate(model=model)["notes"][0]


def test_losses_are_per_step_and_lines_follow_the_values(read, tmp_path):
    rows = read(line(0, 9) + line(10, 40, 20) + line(30, 40, 80) + line(40, 10, 60))["training"]
    assert [row["losses"]["ner"] for row in rows["rows"]] == [9, 4, 2, 1]
    assert (rows["best"]["step"], rows["best"]["scores"]) == (30, {"ents_f": 0.8})
    drawn = html.parse(tmp_path / "evaluation.html").xpath("//polyline/@points")
    scores, losses = ([float(p.split(",")[1]) for p in points.split()] for points in drawn)
    assert scores[0] > scores[2] > scores[1] and losses == sorted(losses)  # y runs downwards.


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_log_saved_on_windows_reads_the_same(encoding, read):
    text = line(0) + line(10)
    assert read(text.replace("\n", "\r\n\r\n"), encoding) == read(text)


def test_a_killed_or_diverged_run_still_has_curves(read, tmp_path):
    figures = read(line(0) + line(5, 1.7e308) + line(10, float("nan")) + line(20)[:30])
    assert [row["losses"]["ner"] for row in figures["training"]["rows"]] == [1, None, None]
    assert "cut short" in figures["notes"][0]
    assert "NaN" not in (tmp_path / "evaluation.json").read_text()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the log is empty"),
        (line(0) + "oops\n" + line(5), "line 2: not a line of JSON"),
        ("[" * 100_000, "line 1: not a line of JSON"),
        ('{"text": "球"}\n', "line 1: not numbers"),
        (line(0, "high"), "line 1: not numbers"),
        (line(0) + line(5) + line(0), "line 3: the step does not rise"),
        ("{}\n" * 100_001, "limit of 100,000 lines"),
    ],
    ids=range(7),
)
def test_a_bad_log_is_refused(text, message, read):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_bad_log_that_nobody_named_does_not_stop_the_scores(write_corpus, write_ruler):
    model = write_ruler({"松江": "LOC"})
    (model / "log.jsonl").write_text("oops\n")
    figures = evaluate(write_corpus(["[松江|LOC]下雨了"]), model=model)
    assert figures["entities"]["total"]["f"] == 1
    assert "no training curves" in figures["notes"][0]


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False, width=32), min_size=1))
def test_an_axis_holds_its_values(values):
    axis = Axis.around(values, 0, 100)
    assert 2 <= len(axis.ticks) <= 8
    assert all(0 <= axis(value) <= 100 for value in values)
