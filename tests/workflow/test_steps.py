"""project.yml through weasel, with each step run in this process."""

import shutil
from pathlib import Path

import pytest
from spacy.tokens import DocBin
from spacy.vocab import Vocab
from weasel.cli import run as weasel
from weasel.util import commands, load_project_config

from spacy_cgcn.workflow import steps
from spacy_cgcn.workflow.__main__ import main
from spacy_cgcn.workflow.events import steps as event_steps
from spacy_cgcn.workflow.experiments import steps as experiment_steps
from spacy_cgcn.workflow.results import steps as result_steps
from spacy_cgcn.workflow.screen import steps as screen_steps
from spacy_cgcn.workflow.transfer import fits_general

PROJECT = Path(__file__).parents[2] / "project.yml"


@pytest.fixture(params=["posix", "windows"])
def run(request, tmp_path, monkeypatch):
    def run_step(words, capture):
        assert words[1:3] == ["-m", "spacy_cgcn.workflow"]
        assert main(words[3:]) == 0

    def run(command, **variables):
        overrides = {f"vars.{name}": value for name, value in variables.items()}
        weasel.project_run(tmp_path, command, overrides=overrides)

    shutil.copy(PROJECT, tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(commands, "is_windows", request.param == "windows")
    monkeypatch.setattr(weasel, "run_command", run_step)
    return run


def texts(split):
    return {doc.text for doc in DocBin().from_disk(f"corpus/mine/{split}.spacy").get_docs(Vocab())}


def test_renaming_or_changing_a_file_converts_again(run):
    own = Path("Li's 语料 (new)")
    own.mkdir()
    for name, characters in {"a": "云溪青岚", "b": "东南西北", "dev": "山"}.items():
        (own / f"{name}.bmes").write_text("".join(f"{c} S-LOC\n\n" for c in characters), "utf-8")

    def convert():
        for command in ("fetch", "convert"):
            run(command, corpus="mine", source=str(own))

    convert()
    assert texts("train") & set("东南西北")
    (own / "b.bmes").rename(own / "test.bmes")
    convert()
    assert (texts("train"), texts("test")) == (set("云溪青岚"), set("东南西北"))
    (own / "dev.bmes").write_text("海 S-LOC\n", "utf-8")
    convert()
    assert texts("dev") == {"海"}


@pytest.mark.parametrize("path", ["my files/新 语料", "C:/Users/Li Na/text"])
def test_every_command_gets_its_paths_as_they_were_given(run, monkeypatch, path):
    seen = {}
    for family in (steps, event_steps, result_steps, screen_steps, experiment_steps):
        for name in family.STEPS:
            monkeypatch.setitem(family.STEPS, name, lambda args: seen.update({args.step: args}))
    paths = "source config char_vectors word_vectors unlabelled classes results"
    overrides = {f"vars.{name}": path for name in paths.split()}
    project = load_project_config(Path(), overrides=overrides)
    for command in project["commands"]:
        weasel.run_commands(command["script"])
    assert list(seen) == [command["name"] for command in project["commands"]]
    given = [
        seen["fetch"].source,
        seen["convert"].source,
        seen["vectors"].char_vectors,
        seen["vectors"].word_vectors,
        seen["train"].config,
        seen["gather"].unlabelled,
        seen["screen-prepare"].classes,
        seen["experiments"].results,
    ]
    assert set(map(Path, given)) == {Path(path)}
    assert not any('"' in str(value) for args in seen.values() for value in vars(args).values())


def test_only_a_config_with_its_layers_starts_from_the_general_network():
    configs = sorted((PROJECT.parent / "configs").glob("*.cfg"))
    assert [path.stem for path in configs if fits_general(path)] == [
        "default",
        "general",
        "student",
    ]
