"""From texts or files to records, through a pool of workers."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..io.console import progress
from ..io.files import walk
from ..io.guards import check_file
from ..io.output import staged_together
from ..io.ownership import found_in
from ..io.tables import TABLE_SUFFIXES
from ..io.texts import STDIN, Layout, Text, find_files, read_texts
from ..workers import locate, open_pool
from .annotation import check_choices, least_certain, writing
from .batches import batched
from .highlight import Highlights
from .tagging import Job
from .values import Values

_STDOUT = (STDIN, Path("/dev/stdout"))
_LONGEST_LINE_BYTES = 64 << 20


def extract(
    texts: Iterable[str],
    *,
    model: str | Path | None = None,
    threshold: float | None = None,
    values: bool = False,
    published: str | None = None,
    results: bool = False,
    gpu_id: int = -1,
    workers: int = 1,
    scheduler: str | None = None,
) -> Iterator[dict[str, Any]]:
    """Yield `{"text", "ents"}` for each text, in order, reading `texts` only a little ahead."""
    wanted = Values.asked_for(values, published)
    if wanted and wanted.column:
        raise InputError(f"published is {published!r}; give a day, as in 2024-12-27")
    job = Job(locate(model), threshold, gpu_id, wanted, with_results=results)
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
    values: bool = False,
    published: str | None = None,
    results: bool = False,
    format: str = "jsonl",
    uncertain: int | None = None,
    gpu_id: int = -1,
    workers: int = 1,
    scheduler: str | None = None,
) -> int:
    """Do what `cgcn extract` does, with its flags as keywords; return the number of texts."""
    target = None if output is None or Path(output) in _STDOUT else Path(output)
    page = None if html is None else Path(html)
    paths = list(map(Path, [inputs] if isinstance(inputs, str | Path) else inputs))
    check_choices(format, uncertain, target, values=values, results=results)
    wanted = Values.asked_for(values, published)
    keep = [*keep, wanted.column] if wanted and wanted.column else keep
    _check_outputs(target, page, paths, model)
    outputs = [path for path in (target, page) if path]
    files = find_files(paths, outputs=outputs)
    texts = read_texts(files, Layout(lines=lines, column=column, sheet=sheet, keep=keep))
    job = Job(locate(model), threshold, gpu_id, wanted, uncertain is not None, results)
    with (
        staged_together(outputs) as drafts,
        open_pool(workers=workers, scheduler=scheduler) as pool,
    ):
        tagged: Iterable[bytes] = pool.map(job, batched(texts))
        # A bar would break into results that are shown on the terminal.
        if target or uncertain or not sys.stdout.isatty():
            tagged = _with_progress(tagged)
        if uncertain:
            tagged = [least_certain(tagged, uncertain)]
        return _write(tagged, format, target and drafts[0], page and drafts[-1])


def _check_outputs(
    target: Path | None, page: Path | None, inputs: list[Path], model: str | Path | None
) -> None:
    for path, is_ours in ((target, _is_our_lines), (page, _is_our_page)):
        if path and path.is_file() and not is_ours(path):
            # Walked, since a link in an input folder may lead to it.
            check_file(path, [*walk(filter(Path.is_dir, inputs)), model])
        if path:
            check_file(path, inputs, is_ours=True)
    if target and target.suffix.lower() in (*TABLE_SUFFIXES, ".html"):
        raise InputError("the output is JSON lines; name it .jsonl (--html writes a page)", target)
    if target and page and target.resolve() == page.resolve():
        raise InputError("is given to both -o and --html; name two files", page)


def _is_our_lines(path: Path) -> bool:
    """Whether an earlier run wrote the file, going by the keys of its first line."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        line = file.readline(_LONGEST_LINE_BYTES)
    try:
        record = json.loads(line)
        scored = all("confidence" in entity for entity in record["ents"])
        return scored and list(record)[:2] == ["text", "ents"] and "source" in record
    except (ValueError, LookupError, TypeError, RecursionError):
        return not line


def _is_our_page(path: Path) -> bool:
    return bool(found_in(path, rb"\A<!DOCTYPE html>.{,200}<title>Entities</title>"))


def _write(results: Iterable[bytes], format: str, target: Path | None, page: Path | None) -> int:
    highlights = Highlights()
    count = 0
    with ExitStack() as stack:
        sys.stdout.flush()
        stream = stack.enter_context(target.open("wb")) if target else sys.stdout.buffer
        write = stack.enter_context(writing(stream, format))
        for json_lines in results:
            write(json_lines)
            stream.flush()
            count += json_lines.count(b"\n")
            if page:
                highlights.add(json_lines)
    if page:
        page.write_bytes(highlights.render().encode(errors="replace"))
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
