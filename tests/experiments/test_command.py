import json
import shutil
from pathlib import Path

import pytest
import toy

from spacy_cgcn.corpus import Sentence
from spacy_cgcn.corpus.docbin import write_docbin
from spacy_cgcn.workflow.__main__ import main
from spacy_cgcn.workflow.experiments import trials
from spacy_cgcn.workflow.experiments.results import read_results

RESULTS = Path("mine.jsonl")


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).parents[2] / "configs", tmp_path / "configs")
    monkeypatch.chdir(tmp_path)
    sentences = [Sentence(text, tuple(spans)) for text, spans in map(toy.parse, toy.MARKED)]
    Path("corpus/toy").mkdir(parents=True)
    for first, split in enumerate(("train", "dev", "test")):
        write_docbin(sentences[first::3], Path(f"corpus/toy/{split}.spacy"))


def run(table, *flags):
    settings = ["--table", table, "--corpora=toy", "--epochs=2", f"--results={RESULTS}"]
    return main(["experiments", *settings, *flags])


def test_a_stopped_command_goes_on_and_tables_share_runs(monkeypatch):
    train, calls = trials._train_and_score, []

    def stop_at_the_second(*arguments, **settings):
        calls.append(settings)
        if len(calls) == 2:
            raise KeyboardInterrupt
        return train(*arguments, **settings)

    monkeypatch.setattr(trials, "_train_and_score", stop_at_the_second)
    assert run("lstm_layers") == 130
    before = RESULTS.read_text()
    assert run("lstm_layers") == run("lstm_layers") == run("features") == 0
    results = read_results(RESULTS)
    assert RESULTS.read_text().startswith(before)
    assert [r.variant for r in results] == ["1", "2", "3", "Word vectors", "Char-CNN", "Char-GCN"]
    assert len(calls) == 6 and results[0][3:] == results[-1][3:]
    assert {"precision", "recall", "f1", "loss", "seconds_per_epoch"} < set(json.loads(before))
    assert "One BiLSTM layer beats two | toy" in Path("mine.md").read_text("utf-8")


def test_spacys_ner_gets_the_same_budget(monkeypatch):
    table = trials.TABLES["frameworks"]
    monkeypatch.setitem(table.__dict__, "variants", {"spaCy's ner": None})
    assert run("frameworks") == 0
    (result,) = read_results(RESULTS)
    assert result.epochs == 2 and result.loss > 0


@pytest.mark.parametrize(
    ("flag", "cause"),
    [("--corpora=nosuch", "nosuch"), ("--corpora=ontonotes", "LDC"), ("--epochs=-1", "above 0")],
)
def test_a_mistake_gets_one_line(flag, cause, capsys):
    assert run("graph", flag) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line and not RESULTS.exists()


def test_the_users_page_beside_the_results_is_not_replaced(capsys):
    Path("mine.md").write_text("My notes")
    assert run("graph") == 1
    assert "mine.md: would be replaced" in capsys.readouterr().err
    assert Path("mine.md").read_text() == "My notes" and not RESULTS.exists()


def test_a_cut_line_is_named(capsys):
    RESULTS.write_text('\n{"table": "gra')
    assert run("graph") == 1
    assert "mine.jsonl, line 2" in capsys.readouterr().err
