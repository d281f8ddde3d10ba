"""Staged output: whole or not at all, whatever stops the run."""

import errno
import os
import signal
import stat
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_cgcn import InputError
from spacy_cgcn.io import guards, publishing
from spacy_cgcn.io.command import run_reporting_errors
from spacy_cgcn.io.output import move_into, staged, staged_folder, staged_together
from spacy_cgcn.io.ownership import by_content

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals, links and modes")

NAMES = ["a", "b", "sub/c", "sub/d"]
OURS = by_content(dict.fromkeys(NAMES, b"^ours"))
WAITING_RUN = """
import sys
from pathlib import Path
from spacy_cgcn.io.command import run_reporting_errors
from spacy_cgcn.io.output import staged

def run():
    with staged(Path(sys.argv[1])) as draft:
        draft.write_text("slow")
        print(flush=True)
        sys.stdin.read()

sys.exit(run_reporting_errors(run))
"""


def fill(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def files_in(folder):
    paths = filter(Path.is_file, folder.rglob("*"))
    return {path.relative_to(folder).as_posix(): path.read_text() for path in paths}


def waiting_run(target):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    run = subprocess.Popen([sys.executable, "-c", WAITING_RUN, target], **pipes)
    run.stdout.readline()
    return run


def write(target, text="new", inputs=()):
    with staged(target, inputs) as draft:
        draft.write_text(text)


@given(
    before=st.dictionaries(st.sampled_from(NAMES), st.sampled_from(["ours", "theirs"])),
    written=st.sets(st.sampled_from(NAMES), min_size=1),
    stop_at=st.integers(0, 5),
    has_links=st.booleans(),
)
def test_a_folder_gets_all_of_a_run_or_none(tmp_path_factory, before, written, stop_at, has_links):
    folder, new = tmp_path_factory.mktemp("out"), dict.fromkeys(written, "ours, new")
    fill(folder, before)
    replace, calls = os.replace, iter(range(99))

    def stopping_replace(source, target):
        replace(source, target)
        if next(calls) == stop_at:
            raise KeyboardInterrupt

    def no_link(*arguments, **options):
        raise OSError(errno.EPERM, "no links on this disk")

    def run():
        with staged_folder(folder, OURS) as draft:
            fill(draft, new)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(publishing.os, "replace", stopping_replace)
        patch.setattr(publishing.os, "link", os.link if has_links else no_link)
        status = run_reporting_errors(run)
    theirs = {name: text for name, text in before.items() if text == "theirs"}
    assert status == (1 if written & theirs.keys() else 130 if stop_at < len(written) else 0)
    assert files_in(folder) == (before if status else theirs | new)


@pytest.mark.parametrize("number", [errno.ENOSPC, None], ids=["system", "library"])
def test_a_full_disk_is_named_and_no_output_appears(tmp_path, capsys, monkeypatch, number):
    def run():
        with staged_together([tmp_path / "train", tmp_path / "new/dev"]) as (train, _):
            train.write_text("new")
            raise OSError(number, "short write")

    (tmp_path / "train").write_text("old")
    usage = publishing.shutil.disk_usage(tmp_path)._replace(free=0 if number is None else 1 << 30)
    monkeypatch.setattr(publishing.shutil, "disk_usage", lambda path: usage)
    assert run_reporting_errors(run) == 1
    assert "dev: the disk is full" in capsys.readouterr().err
    assert os.listdir(tmp_path) == ["train"] and files_in(tmp_path) == {"train": "old"}


@posix
def test_a_replaced_file_keeps_its_permissions_and_a_link_its_place(tmp_path):
    fill(tmp_path, {"a": "ours"})
    (tmp_path / "a").chmod(0o600)
    (tmp_path / "link").symlink_to("a")
    with staged_folder(tmp_path, OURS) as draft:
        fill(draft, {"a": "ours, again"})
    write(tmp_path / "link")
    assert (tmp_path / "link").is_symlink() and (tmp_path / "a").read_text() == "new"
    assert stat.S_IMODE((tmp_path / "a").stat().st_mode) == 0o600


@posix
@pytest.mark.parametrize("given", ["texts/a", "texts", "soft", "hard", "texts/../texts/a", "-"])
def test_an_input_is_known_under_any_name(tmp_path, monkeypatch, given):
    monkeypatch.chdir(tmp_path)
    fill(tmp_path, {"texts/a": "mine"})
    Path("soft").symlink_to("texts")
    Path("hard").hardlink_to("texts/a")
    with open("texts/a") as redirected:
        monkeypatch.setattr(sys, "stdin", redirected)
        with pytest.raises(InputError, match="both read and written"):
            write(Path("texts/a"), inputs=[given])


@pytest.mark.parametrize(
    ("target", "cause"),
    [("file/out", "is a file"), ("closed/new/out", "no permission"), ("file", "write-protected")],
)
def test_what_cannot_be_written_is_refused_before_the_work(tmp_path, monkeypatch, target, cause):
    fill(tmp_path, {"file": "", "closed/other": ""})
    monkeypatch.setattr(guards.os, "access", lambda path, mode: False)  # root may write anywhere.
    with pytest.raises(InputError, match=cause), staged(tmp_path / target):
        pytest.fail("the work began")


def test_a_finished_folder_moves_in_beside_the_users_files(tmp_path):
    fill(tmp_path, {"running/best/cfg": "new", "done/best/cfg": "old", "done/best/notes": "mine"})
    move_into(tmp_path / "running", tmp_path / "done")
    assert os.listdir(tmp_path) == ["done"]
    assert files_in(tmp_path / "done") == {"best/cfg": "new", "best/notes": "mine"}


@posix
def test_sigterm_cleans_up_like_ctrl_c(tmp_path):
    with waiting_run(tmp_path / "new/out") as run:
        run.send_signal(signal.SIGTERM)
        assert (run.wait(), run.stderr.read()) == (143, b"cgcn: terminated\n")
    assert not os.listdir(tmp_path)


def test_the_next_run_removes_a_killed_runs_draft_but_not_a_live_runs(tmp_path):
    with waiting_run(tmp_path / "live") as live, waiting_run(tmp_path / "killed") as killed:
        killed.kill()
        killed.wait()
        assert len(os.listdir(tmp_path)) == 2
        write(tmp_path / "next")
        live.communicate()
    assert files_in(tmp_path) == {"live": "slow", "next": "new"}
    assert len(os.listdir(tmp_path)) == 2
