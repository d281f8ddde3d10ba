"""From texts or files to records, through a pool of workers."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from ..errors import InputError
from ..io.console import progress
from ..io.output import staged
from ..io.tables import TABLE_SUFFIXES
from ..io.texts import STDIN, Layout, Text, find_files, read_texts
from ..workers import locate, open_pool
from .batches import batched
from .highlight import Highlights
from .tagging import Job


def extract(
    texts: Iterable[str],
    *,
    model: str | Path | None = None,
    threshold: float | None = None,
    gpu_id: int = -1,
    workers: int = 1,
    scheduler: str | None = None,
) -> Iterator[dict[str, Any]]:
    """Yield `{"text", "ents"}` for each text, in order, reading `texts` only a little ahead."""
    job = Job(locate(model), threshold, gpu_id)
    batches = batched(map(Text, [texts] if isinstance(texts, str) else texts))
    with open_pool(workers=workers, scheduler=scheduler) as pool:
        for json_lines in pool.map(job, batches):
            yield from map(json.loads, json_lines.splitlines())


def extract_files(
    inputs: Iterable[str | Path] | str | Path,
    output: str | Path | None = None,
    *,
    html: str | Path | None = None,
    model: str | Path | None = None,
    threshold: float | None = None,
    lines: bool = False,
    column: str | None = None,
    sheet: str | None = None,
    keep: Sequence[str] = (),
    gpu_id: int = -1,
    workers: int = 1,
    scheduler: str | None = None,
) -> int:
    """Do what `cgcn extract` does, with its flags as keywords; return the number of texts."""
    target = None if output is None or Path(output) == STDIN else Path(output)
    page = None if html is None else Path(html)
    _check_outputs(target, page)
    paths = map(Path, [inputs] if isinstance(inputs, str | Path) else inputs)
    files = find_files(paths, outputs=[path for path in (target, page) if path])
    texts = read_texts(files, Layout(lines=lines, column=column, sheet=sheet, keep=keep))
    job = Job(locate(model), threshold, gpu_id)
    with open_pool(workers=workers, scheduler=scheduler) as pool:
        return _write(pool.map(job, batched(texts)), target, page)


def _check_outputs(target: Path | None, page: Path | None) -> None:
    for path in (target, page):
        if path and path.is_dir():
            raise InputError("is a folder; name a file to write", path)
    if target and target.suffix.lower() in (*TABLE_SUFFIXES, ".html"):
        raise InputError("the output is JSON lines; name it .jsonl (--html writes a page)", target)
    if target and page and target.resolve() == page.resolve():
        raise InputError("is given to both -o and --html; name two files", page)


def _write(results: Iterable[bytes], target: Path | None, page: Path | None) -> int:
    highlights = Highlights()
    count = 0
    with ExitStack() as stack:
        stream = stack.enter_context(_opened(target))
        page_stream = stack.enter_context(_opened(page)) if page else None
        # A bar would break into results that are shown on the terminal.
        for json_lines in results if stream.isatty() else _with_progress(results):
            stream.write(json_lines)
            stream.flush()
            count += json_lines.count(b"\n")
            if page_stream:
                highlights.add(json_lines)
        if page_stream:
            page_stream.write(highlights.render().encode(errors="replace"))
    return count


def _with_progress(results: Iterable[bytes]) -> Iterator[bytes]:
    """Count texts, which mean more to the user than batches."""
    steps = (
        step
        for json_lines in results
        for step in [json_lines, *[b""] * (json_lines.count(b"\n") - 1)]
        if json_lines
    )
    return filter(None, progress(steps, "Tagging", unit="texts"))


@contextmanager
def _opened(path: Path | None) -> Iterator[BinaryIO]:
    if path is None:
        sys.stdout.flush()
        yield sys.stdout.buffer
    elif path.exists() and not path.is_file():
        with path.open("wb") as device:  # A pipe or /dev/null must not be replaced.
            yield device
    else:
        with staged(path) as draft, draft.open("wb") as file:
            yield file
