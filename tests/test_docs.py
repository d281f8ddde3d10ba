"""The manual's links and examples: every python block, and every `cgcn` line of a bash block."""

import glob
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from spacy_cgcn.cli import main

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
BLOCK = re.compile(r"^```(python|bash)\n(.*?)^```", re.MULTILINE | re.DOTALL)
RELEASE = "158cb5a"  # Version 0.1.0, whose examples must keep running


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def run_command(line):
    words = shlex.split(line, comments=True)[1:]
    expanded = [path for word in words for path in sorted(glob.glob(word)) or [word]]
    assert main(expanded) == 0, line


def examples(text):
    for language, code in BLOCK.findall(text):
        lines = re.findall(r"^cgcn .*", code.replace("\\\n", " "), re.MULTILINE)
        yield from ((language, part) for part in (lines if language == "bash" else [code]))


@pytest.fixture
def run_examples(tmp_path, monkeypatch, capsys):
    def run(name, page_examples):
        folder = tmp_path / name
        shutil.copytree(ROOT / "assets" / "samples", folder / "assets" / "samples")
        monkeypatch.chdir(folder)
        names = {"__name__": "example"}
        for language, code in page_examples:
            if language == "bash":
                run_command(code)
                continue
            capsys.readouterr()
            exec(compile(code, name, "exec"), names)
            printed = capsys.readouterr().out
            for expected in re.findall(r"# -> (.*)", code):
                assert expected.strip() in printed, name

    return run


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=name_of
)
def test_examples_run(page, run_examples):
    run_examples(name_of(page), examples(page.read_text("utf-8")))


def git(*words):
    return subprocess.check_output(["git", *words], cwd=ROOT, encoding="utf-8")


def test_the_released_manuals_examples_still_run(run_examples):
    try:
        names = git("ls-tree", "--name-only", RELEASE, "README.md", "docs/").split()
    except (OSError, subprocess.CalledProcessError):
        pytest.skip("needs git and the project's history")
    released = {name: git("show", f"{RELEASE}:{name}") for name in names if name.endswith(".md")}
    assert len(released) > 10
    current = {example for page in PAGES for example in examples(page.read_text("utf-8"))}
    # The test above runs today's examples. They run again only if another may need their output,
    # and none needs a report.
    reports = {pair for pair in current if pair[1].startswith(("cgcn news", "cgcn spatial"))}
    for name, text in released.items():
        if not current.issuperset(examples(text)):
            run_examples(name, [pair for pair in examples(text) if pair not in reports])


def anchors(page):
    prose = re.sub(r"(?ms)^```.*?^```", "", page.read_text("utf-8"))
    headings = re.findall(r"(?m)^#+ (.*)", prose)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)]+)", page.read_text("utf-8"))
    assert [link for link in links if not leads_somewhere(page, link)] == []
