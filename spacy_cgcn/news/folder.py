"""The output folder: results are made aside, and replace only those of an earlier run."""

import json
import pickle
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any, Generic, TypeVar

from ..errors import InputError
from ..io.publishing import publish

RESULTS = ("articles.jsonl", "events.csv", "skipped.csv")
REPORT = ("report.html", "spatial.json", "figures", "tables")

# JSON allows these raw, but `str.splitlines` and some editors would end the line there.
_LINE_BREAK = re.compile("[\x85\u2028\u2029]")

Item = TypeVar("Item")


class Spool(Generic[Item]):
    """A list kept in a temporary file, so that memory does not grow with the crawl's text."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def append(self, item: Item) -> None:
        pickle.dump(item, self._file)

    def __iter__(self) -> Iterator[Item]:
        self._file.seek(0)
        with suppress(EOFError):
            while True:
                yield pickle.load(self._file)


def json_line(record: dict[str, Any]) -> bytes:
    line = json.dumps(record, ensure_ascii=False) + "\n"
    line = _LINE_BREAK.sub(lambda found: f"\\u{ord(found[0]):04x}", line)
    return line.encode(errors="backslashreplace")


def check_folder(folder: Path, inputs: list[Path]) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError("a file, not a folder; give -o a folder", folder)
    for path in inputs:
        if path.resolve() == folder.resolve():
            raise InputError("is both input and output; give -o another folder", folder)
        if path.resolve() in [(folder / name).resolve() for name in RESULTS]:
            raise InputError("would be overwritten by the output; give -o another folder", path)
    for name in (*RESULTS, *REPORT):
        if (folder / name).exists() and (folder / name).is_dir() == ("." in name):
            raise InputError("is in the way of the output; move it away", folder / name)


@contextmanager
def drafted(folder: Path) -> Iterator[Path]:
    """Yield a scratch folder, whose files move into `folder` on success. Others there stay."""
    is_new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with TemporaryDirectory(prefix=".news.", dir=folder) as scratch:
            yield Path(scratch)
            publish(Path(scratch), folder)
    finally:
        if is_new and not any(folder.iterdir()):
            folder.rmdir()
