"""project.yml from corpus to wheel, and the wheels in a clean environment."""

import json
import os
import re
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest
import spacy
import toy
from spacy.cli.train import train
from spacy.tokens import DocBin

from spacy_cgcn.workflow.__main__ import main as run_step

ROOT = Path(__file__).parents[2]
TEXT = "昨天青岚队在云溪市获胜！"
PLUGIN_FILES = ["setup.cfg", "setup.py", "pyproject.toml", "MANIFEST.in", "README.md", "LICENSE"]


def run(*command, cwd, check=True, **options):
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, capture_output=True, encoding="utf-8", **options
    )
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done


def workflow(folder, corpus, **options):
    command = ["-m", "spacy", "project", "run", "all", ".", "--vars.corpus", corpus]
    return run(sys.executable, *command, cwd=folder, **options)


def new_project(folder):
    shutil.copy(ROOT / "project.yml", folder)
    shutil.copytree(ROOT / "configs", folder / "configs")
    (folder / "assets").mkdir()
    return folder


def as_ldc_names(marked):
    text, spans = toy.parse(marked)
    words = list(text)
    for start, end, label in reversed(spans):
        words[start:end] = [f'<ENAMEX TYPE="{label}">{text[start:end]}</ENAMEX>']
    return " ".join(words)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = new_project(tmp_path_factory.mktemp("project"))
    for number, split in enumerate(["dev", "test", "train", "train", "train", "train", "train"]):
        path = folder / "assets" / "ontonotes" / split / f"toy_{number}.name"
        path.parent.mkdir(parents=True, exist_ok=True)
        lines = "\n".join(map(as_ldc_names, toy.MARKED[number::7]))
        path.write_text(f'<DOC DOCNO="toy_{number}">\n{lines}\n</DOC>\n', encoding="utf-8")
    workflow(folder, "ontonotes")
    return folder


@pytest.fixture(scope="module")
def plugin(tmp_path_factory):
    """A git repository of the package as it stands, without anything built."""
    folder = tmp_path_factory.mktemp("plugin")
    built = shutil.ignore_patterns("*.so", "*.pyd", "__pycache__")
    shutil.copytree(ROOT / "spacy_cgcn", folder / "spacy_cgcn", ignore=built)
    shutil.copytree(ROOT / "configs", folder / "configs")
    for name in [*PLUGIN_FILES, "project.yml"]:
        shutil.copy(ROOT / name, folder)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    for words in (["init"], ["add", "."], [*identity, "commit", "--no-gpg-sign", "-m", "Copy"]):
        run("git", *words, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def clean(tmp_path_factory, project, plugin):
    """The scripts folder of a new environment, given only the pipeline's wheel to install."""
    folder = tmp_path_factory.mktemp("clean")
    run(sys.executable, "-m", "build", "--wheel", "--outdir", folder / "wheels", cwd=plugin)
    venv.create(folder / "env", with_pip=True)
    scripts = folder / "env" / ("Scripts" if os.name == "nt" else "bin")
    (wheel,) = project.glob("packages/zh_cgcn_ontonotes-0.1.0/dist/*.whl")
    (plugin_wheel,) = folder.glob("wheels/*.whl")
    (folder / "local.txt").write_text(f"spacy-cgcn @ {plugin_wheel.as_uri()}\n")
    constraints = ["-c", ROOT / "constraints.txt", "-c", folder / "local.txt"]
    run(scripts / "python", "-m", "pip", "install", "--no-compile", *constraints, wheel, cwd=folder)
    return scripts


def extracted(scripts, *options):
    answer = run(
        scripts / "cgcn", "extract", "-", *options, cwd=scripts, input="梅西来到北京。\n"
    ).stdout
    return [(entity["text"], entity["label"]) for entity in json.loads(answer)["ents"]]


def test_the_workflow_learns_and_then_skips_what_is_unchanged(project):
    assert json.loads((project / "metrics" / "ontonotes.json").read_bytes())["ents_f"] > 0.9
    skipped = re.findall(r"Skipping '(\w+)'", workflow(project, "ontonotes").stdout)
    assert skipped == ["convert", "vectors", "train", "evaluate", "package"]


def test_the_packaged_pipeline_loads_with_only_spacy_imported(clean):
    script = f"""
import json, spacy
nlp = spacy.load("zh_cgcn_ontonotes")
print(json.dumps([nlp.meta["description"], [span.text for span in nlp({TEXT!a}).ents]]))
"""
    card, names = json.loads(run(clean / "python", "-c", script, cwd=clean).stdout)
    assert "Linguistic Data Consortium" in card
    assert names == ["青岚队", "云溪市"]


def test_the_plugin_works_from_its_wheel(clean):
    assert extracted(clean, "--model", "general") == [("梅西", "PERSON"), ("北京", "GPE")]
    assert extracted(clean) == [("梅西", "SPER"), ("北京", "SLOC")]


def test_the_wheel_alone_trains_packages_and_writes_the_workflow(clean, tmp_path):
    records = ({"text": text, "label": spans} for text, spans in map(toy.parse, toy.MARKED))
    (tmp_path / "toy.jsonl").write_text("\n".join(map(json.dumps, records)))
    run(clean / "cgcn", "train", "toy.jsonl", "-o", "toy", "--epochs=15", "--wheel", cwd=tmp_path)
    run(
        clean / "python",
        "-m",
        "pip",
        "install",
        "--no-deps",
        *tmp_path.glob("toy/dist/*"),
        cwd=clean,
    )
    script = f"import spacy; print([e.label_ for e in spacy.load('zh_cgcn_toy')({TEXT!a}).ents])"
    assert run(clean / "python", "-c", script, cwd=clean).stdout == "['TEAM', 'LOC']\n"
    run(clean / "cgcn", "init", "flow", cwd=tmp_path)
    for name in ("project.yml", "configs/default.cfg"):
        assert (tmp_path / "flow" / name).read_bytes() == (ROOT / name).read_bytes()


def test_the_plugin_installs_from_a_git_url_even_without_a_compiler(clean, plugin):
    install = ["-m", "pip", "install", "--force-reinstall", "--no-deps", f"git+{plugin.as_uri()}"]
    run(clean / "python", *install, cwd=clean, env={**os.environ, "CC": "false"})
    assert not list(clean.parent.rglob("_avx*"))
    assert extracted(clean, "--model", "general") == [("梅西", "PERSON"), ("北京", "GPE")]
    assert extracted(clean) == [("梅西", "SPER"), ("北京", "SLOC")]


def test_a_failing_step_stops_the_workflow(tmp_path):
    (new_project(tmp_path) / "assets" / "mine").mkdir()
    (tmp_path / "assets/mine/train.bmes").write_text("云 B-LOC\n溪 E-ORG\n", encoding="utf-8")
    done = workflow(tmp_path, "mine", check=False)
    assert done.returncode != 0
    assert done.stderr.count("\n") == 1
    assert "train.bmes, line 2" in done.stderr
    assert not list(tmp_path.glob("vectors/*"))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["fetch", "nonesuch"], "unknown corpus"),
        (["fetch", "My Corpus"], "package's name"),
        (["fetch", "ontonotes"], "LDC"),
        (["convert", "resume"], "fetch step"),
        (["vectors", "resume"], "convert step"),
        (["gather", "resume"], "--vars.unlabelled"),
        (["evaluate", "resume"], "earlier steps"),
        (["fetch", "mine", "--source", "."], "folder of its own"),
        (["teach", "resume"], "resume.teacher"),
        (["train", "resume", "--config", "absent.cfg"], "absent.cfg"),
    ],
)
def test_mistakes_get_one_line(tmp_path, monkeypatch, capsys, words, message):
    monkeypatch.chdir(tmp_path)
    assert run_step(words) == 1
    error = capsys.readouterr().err
    assert message in error
    assert error.count("\n") == 1


@pytest.mark.parametrize("config", ["default.cfg", "paper.cfg"])
def test_plain_spacy_train_runs_each_config(config, tmp_path):
    nlp, corpus = toy.blank(), str(tmp_path / "toy.spacy")
    DocBin(docs=[toy.example(nlp, marked).reference for marked in toy.MARKED]).to_disk(corpus)
    overrides = {"paths.train": corpus, "paths.dev": corpus, "training.max_steps": 20}
    train(
        ROOT / "configs" / config, tmp_path, overrides=overrides | {"training.eval_frequency": 10}
    )
    performance = spacy.load(tmp_path / "model-last").meta["performance"]
    assert 0 < performance["cgcn_ner_loss"] < float("inf")
    assert spacy.load(tmp_path / "model-last").get_pipe("cgcn_ner").labels == ("LOC", "TEAM")
