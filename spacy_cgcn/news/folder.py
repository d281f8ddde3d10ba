"""The output folder: results are made aside, and replace only those of an earlier run."""

import json
import pickle
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, Generic, TypeVar

from ..errors import InputError
from ..io.guards import Inputs, is_input
from ..io.output import staged_folder
from ..io.ownership import by_content

_RESULTS = {
    "articles.jsonl": rb'\A\{"source": [^\n]*"duplicate_of": [^\n]*"reprints": ',
    "events.csv": rb"\A(\xef\xbb\xbf)?event_id,name,other_names,",
    "results.csv": rb"\A(\xef\xbb\xbf)?result_id,event_id,competition,",
    "skipped.csv": rb"\A(\xef\xbb\xbf)?source,reason\r?\n",
}
_result_files = by_content(_RESULTS)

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


@contextmanager
def drafted(folder: Path, crawl: Inputs, others: Inputs, *, report: bool) -> Iterator[Path]:
    """Yield a scratch folder, whose files replace an earlier run's in `folder` on success."""
    names, recognisers = list(_RESULTS), [_result_files]
    if report:
        from ..report.writing import REPORT, report_files

        names += REPORT
        recognisers.append(report_files)

    def ours(folder: Path) -> Iterator[Path]:
        return (path for recognise in recognisers for path in recognise(folder))

    if folder.is_dir() and is_input(folder, crawl):
        raise InputError("is both input and output; give -o another folder", folder)
    # The output folder is not read, so within the crawl it must not hide articles.
    in_crawl = any(is_input(parent, crawl) for parent in folder.resolve().parents)
    if in_crawl and any(folder.glob("[!.]*")) and not any(_result_files(folder)):
        raise InputError("holds part of the input; give -o a new folder", folder)
    with staged_folder(folder, ours, names, [*crawl, *others]) as draft:
        yield draft
