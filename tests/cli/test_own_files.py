"""No command changes a file that it did not write, whatever lies where its output goes."""

import os
import shutil
from pathlib import Path

import pytest
import toy
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_cgcn.cli import main
from spacy_cgcn.corpus import convert
from spacy_cgcn.report import writing
from spacy_cgcn.report.drawing import Picture

STORY = '{"text": "2023年5月1日，厦门马拉松在厦门市鸣枪开跑，三万名选手参加比赛。"}\n'
INPUTS = {
    "texts/posts.jsonl": STORY,
    "texts/2025/articles.jsonl": STORY,
    "labelled/a.bmes": "云 B-LOC\n溪 E-LOC\n\n",
    "tables/regions.csv": "省份,数量\n北京,5\n上海,3\n广东,9\n四川,1\n湖北,2\n",
}
# What other programs, and people, call their files.
NAMES = [
    *("meta.json", "config.cfg", "tokenizer", "vocab/strings.json", "cgcn_ner/cfg", ".git/HEAD"),
    *("report.html", "spatial.json", "figures/map.svg", "figures/mine.png", "tables/summary.csv"),
    *("events.csv", "skipped.csv", "articles.jsonl", "evaluation.html", "evaluation.json"),
    *("notes.md", "cgcn_ner/notes.md", ".cgcn-draft-mine/notes.md"),
]
CONTENTS = ["mine", '{"name": "mine"}\n', "<!DOCTYPE html><title>Mine</title>", "name,city\n"]
FOLDERS = [".", "out", "texts", "texts/2025", "texts/out", "labelled"]
# Each command's words, and the file that they name in the output folder, if they name one.
COMMANDS = {
    "extract": ("extract texts --model {model} -o", "posts.jsonl"),
    "convert": ("convert labelled", "train.spacy"),
    "finetune": ("finetune labelled/train.spacy --model {model} --steps 1 -o", ""),
    "evaluate": ("evaluate labelled/a.bmes --model {model} -o", ""),
    "graph": ("graph 云 --model {model} -o", "graph.svg"),
    "news": ("news texts --model {model} --no-maps -o", ""),
    "spatial": ("spatial tables/regions.csv --no-maps --shuffles 99 -o", ""),
}


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder, nlp = tmp_path_factory.mktemp("model"), toy.blank()
    examples = [toy.example(nlp, marked) for marked in toy.MARKED]
    nlp.initialize(lambda: examples)
    nlp.to_disk(folder)
    return folder


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    put(folder, INPUTS)
    convert(folder / "labelled/a.bmes", folder / "labelled/train.spacy")
    return folder


@pytest.fixture(scope="module", autouse=True)
def one_quick_figure():
    with pytest.MonkeyPatch.context() as patch:
        figure = Picture("map", "", "", "<svg/>", b"")
        patch.setattr(writing, "_pictures", lambda content: [figure])
        yield


def put(folder, files):
    for name, text in files.items():
        if not (folder / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, encoding="utf-8")


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def run(command, output, model=""):
    words, name = COMMANDS[command]
    return main([*(word.format(model=model) for word in words.split()), str(Path(output, name))])


@pytest.mark.parametrize("command", COMMANDS)
@settings(max_examples=8)
@given(
    output=st.sampled_from(FOLDERS),
    theirs=st.dictionaries(st.sampled_from(NAMES), st.sampled_from(CONTENTS), max_size=4),
    is_rerun=st.booleans(),
)
def test_other_files_stay(tmp_path_factory, model, inputs, command, output, theirs, is_rerun):
    root = shutil.copytree(inputs, tmp_path_factory.mktemp("run"), dirs_exist_ok=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(root)
        kept = files_in(root)
        if command == "convert":  # Named as the output, and not read
            kept.pop(root / output / "train.spacy", None)
        if is_rerun:
            run(command, output, model)
        earlier = files_in(root)
        put(root / output, theirs)
        before = files_in(root)
        kept |= {path: data for path, data in before.items() if path not in earlier}
        status = run(command, output, model)
    assert status in (0, 1)
    assert files_in(root) == before if status else files_in(root).items() >= kept.items()


@pytest.mark.parametrize("command", COMMANDS)
def test_a_rerun_replaces_its_own_output_beside_notes(
    tmp_path, monkeypatch, model, inputs, command
):
    monkeypatch.chdir(shutil.copytree(inputs, tmp_path, dirs_exist_ok=True))
    assert run(command, "texts/out", model) == 0
    ours = {path: path.stat().st_ino for path in files_in(Path("texts/out"))}
    put(Path("texts/out"), {"notes.md": "mine"})
    assert run(command, "texts/out", model) == 0
    assert ours and all(path.stat().st_ino != inode for path, inode in ours.items())
    assert files_in(Path("texts/out")).keys() == {*ours, Path("texts/out/notes.md")}


def test_a_docbin_that_was_read_is_not_replaced(tmp_path, inputs, capsys):
    shutil.copy(inputs / "labelled/train.spacy", tmp_path)
    assert main(["convert", str(tmp_path), str(tmp_path / "train.spacy")]) == 1
    assert "both read and written" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("command", "output", "cause"),
    [
        ("extract", "texts", "posts.jsonl: is both read and written"),
        ("news", "texts/2025", "holds part of the input"),
        ("news", "site", "report.html: would be replaced"),
        ("spatial", "site", "report.html: would be replaced"),
        ("spatial", ".", "regions.csv"),
        ("evaluate", "site", "evaluation.json: would be replaced"),
        ("finetune", "site", "name a new one"),
    ],
)
def test_a_refusal_names_the_file(tmp_path, monkeypatch, capsys, inputs, command, output, cause):
    monkeypatch.chdir(shutil.copytree(inputs, tmp_path, dirs_exist_ok=True))
    put(Path("site"), dict.fromkeys(["report.html", "evaluation.json", "meta.json"], "{}"))
    assert run(command, output, model="refused-before-it-is-loaded") == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert not any(name.startswith(".") for name in os.listdir(output))
