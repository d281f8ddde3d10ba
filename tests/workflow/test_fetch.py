import hashlib
import io
import tarfile
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from typing import ClassVar

import pytest

from spacy_cgcn import InputError
from spacy_cgcn.workflow.datasets import fetch as fetching
from spacy_cgcn.workflow.datasets import sources
from spacy_cgcn.workflow.datasets.fetch import fetch
from spacy_cgcn.workflow.datasets.sources import SOURCES, Source

CONTENT = "云 S-LOC\n".encode()
SHA256 = hashlib.sha256(CONTENT).hexdigest()
LISTING = hashlib.sha256(f"{SHA256}  data/a.txt\n{SHA256}  data/b.txt\n".encode()).hexdigest()
FILE = Source("demo/train.bmes", "owner/repo@abc", "train.bmes", SHA256)
ARCHIVE = Source("demo/news.tar.gz", "owner/repo@abc", None, LISTING, folders=("data/",))


def pack(path, *names):
    with tarfile.open(path, "w:gz") as tar:
        for name in names:
            member = tarfile.TarInfo(f"repo-abc/{name}")
            member.size = len(CONTENT)
            tar.addfile(member, io.BytesIO(CONTENT))


class Flaky(SimpleHTTPRequestHandler):
    """Answers with the next of `mishaps`, while there are any."""

    mishaps: ClassVar[list[bytes]] = []

    def do_GET(self):
        if self.mishaps:
            self.wfile.write(self.mishaps.pop())
        else:
            super().do_GET()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def upstream(tmp_path, monkeypatch):
    """A folder served on the loopback interface, standing in for GitHub."""
    folder = tmp_path / "upstream"
    folder.mkdir()
    (folder / "train.bmes").write_bytes(CONTENT)
    pack(folder / "abc.tar.gz", "README.md", "data/b.txt", "data/a.txt")
    server = HTTPServer(("127.0.0.1", 0), partial(Flaky, directory=folder))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}"
    monkeypatch.setattr(sources, "FILE_ADDRESS", address + "/{path}")
    monkeypatch.setattr(sources, "ARCHIVE_ADDRESS", address + "/{commit}.tar.gz")
    monkeypatch.setattr(fetching, "RETRY_PAUSES_SECONDS", (0, 0))
    monkeypatch.setattr(Flaky, "mishaps", [])
    monkeypatch.setitem(SOURCES, "demo", (FILE, ARCHIVE))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("CGCN_MIRROR", raising=False)
    yield folder
    server.shutdown()
    server.server_close()


def test_only_what_is_missing_or_damaged_is_downloaded(upstream, tmp_path):
    fetch("demo", tmp_path)
    (upstream / "abc.tar.gz").unlink()
    (tmp_path / FILE.path).write_bytes(b"cut")
    fetch("demo", tmp_path)
    assert (tmp_path / FILE.path).read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda path: path.unlink(), "download failed"),
        (lambda path: pack(path, "data/a.txt"), "wrong checksum"),
        (lambda path: path.write_bytes(path.read_bytes()[:60]), "wrong checksum"),
        (lambda path: path.write_text("<html>Sign in</html>"), "wrong checksum"),
    ],
)
def test_a_bad_download_leaves_nothing_behind(upstream, tmp_path, damage, cause):
    damage(upstream / "abc.tar.gz")
    with pytest.raises(InputError, match=f"abc.tar.gz: {cause}.*CGCN_MIRROR"):
        fetch("demo", tmp_path)
    assert [path.name for path in (tmp_path / "demo").iterdir()] == ["train.bmes"]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (b"HTTP/1.1 200 OK\r\nContent-Length: 10\r\n\r\n" + CONTENT[:4], "connection was cut"),
        (b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\nA\r\nab", "connection was cut"),
        (b"HTTP/1.0 200 OK\r\n\r\n" + CONTENT[:4], "connection was cut"),
        (b"HTTP/1.0 503 Busy\r\n\r\n", "503"),
        (b"", "closed connection"),
    ],
    ids=["length", "chunks", "no length", "busy", "no answer"],
)
def test_a_download_is_tried_again_and_then_its_failure_named(upstream, tmp_path, answer, cause):
    Flaky.mishaps += [answer] * 5
    with pytest.raises(InputError, match=f"download failed .*{cause}"):
        fetch("demo", tmp_path)
    fetch("demo", tmp_path)
    assert (tmp_path / FILE.path).read_bytes() == CONTENT


def test_a_missing_file_is_asked_for_once(upstream, tmp_path):
    Flaky.mishaps += [b"HTTP/1.0 404 Not Found\r\n\r\n"]
    with pytest.raises(InputError, match="404"):
        fetch("demo", tmp_path)


def test_a_mirror_replaces_upstream_and_is_checked_too(upstream, tmp_path, monkeypatch):
    mirror = tmp_path / "mirror"
    (mirror / "demo").mkdir(parents=True)
    monkeypatch.setenv("CGCN_MIRROR", str(mirror))
    with pytest.raises(InputError, match="train.bmes: not in CGCN_MIRROR"):
        fetch("demo", tmp_path)
    (mirror / FILE.path).write_bytes(b"other")
    with pytest.raises(InputError, match="wrong checksum"):
        fetch("demo", tmp_path)
    (mirror / FILE.path).write_bytes(CONTENT)
    pack(mirror / ARCHIVE.path, "data/a.txt", "data/b.txt")
    fetch("demo", tmp_path)
    assert (tmp_path / ARCHIVE.path).read_bytes() == (mirror / ARCHIVE.path).read_bytes()


def test_addresses_are_pinned_to_a_commit():
    assert FILE.address == "https://raw.githubusercontent.com/owner/repo/abc/train.bmes"
    assert ARCHIVE.address == "https://github.com/owner/repo/archive/abc.tar.gz"
    assert {len(s.revision.split("@")[1]) for group in SOURCES.values() for s in group} == {40}


def test_an_unknown_name_lists_the_known_ones(tmp_path):
    with pytest.raises(InputError, match="'resumes'; choose from .*sports, resume"):
        fetch("resumes", tmp_path)


@pytest.mark.parametrize("name", ["resume", "msra", "weibo", "topics", "segmentation"])
def test_the_checksums_are_those_of_the_real_files(data_dir, tmp_path, monkeypatch, name):
    monkeypatch.setenv("CGCN_MIRROR", str(data_dir))
    fetch(name, tmp_path)
    assert all((tmp_path / source.path).is_file() for source in SOURCES[name])
