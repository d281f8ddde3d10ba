"""The manual's examples: every python block, and every `cgcn` line of a bash block."""

import glob
import re
import shlex
import shutil
from pathlib import Path

import pytest

from spacy_cgcn.cli import main

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")])
BLOCK = re.compile(r"^```(python|bash)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def run_command(line):
    words = shlex.split(line, comments=True)[1:]
    expanded = [path for word in words for path in sorted(glob.glob(word)) or [word]]
    assert main(expanded) == 0, line


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=name_of
)
def test_examples_run(page, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "assets" / "samples", tmp_path / "assets" / "samples")
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "example"}
    for language, code in BLOCK.findall(page.read_text("utf-8")):
        if language == "bash":
            for line in re.findall(r"^cgcn .*", code.replace("\\\n", " "), re.MULTILINE):
                run_command(line)
        else:
            capsys.readouterr()
            exec(compile(code, str(page), "exec"), names)
            printed = capsys.readouterr().out
            for expected in re.findall(r"# -> (.*)", code):
                assert expected.strip() in printed


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
