"""Recognising a file's layout from what it holds, and finding the corpus files in a folder."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import filterfalse
from pathlib import Path

from ..errors import InputError
from ..io.files import content_suffix, is_archive, list_files, open_file, read_bytes, walk
from ..io.files.signatures import is_workbook, require_text
from ..io.records import is_json
from .docbin import read_docbin
from .formats import brat, inline, ontonotes, parallel, sheets
from .formats.cells import find_columns
from .formats.columns import read_columns
from .formats.records.reading import read_records
from .formats.slash import is_slash_tagged, read_slash
from .reader_state import NotACorpus, Reading, sample_lines
from .sentence import Sentence

_NOT_DATA = re.compile(
    r"(readme|licen[cs]e|thumbs\.db|desktop\.ini).*"
    r"|.*\.(md|rst|pdf|docx?|html|py|pyc|sh|ipynb|ya?ml|cfg|conf|png|jpe?g|pkl|bin|npy|pt|bak)|.*~",
    re.IGNORECASE,
)


def read_file(reading: Reading) -> Iterator[Sentence]:
    """The sentences of `reading.path`; for a pair of files, that becomes the file of labels."""
    path = reading.path
    if content_suffix(path) == ".spacy":
        return read_docbin(reading)
    if pair := brat.find_pair(path):
        text_file, reading.path = pair
        return brat.read_brat(text_file, reading)
    with open_file(path) as content:
        try:
            if is_workbook(content.head, path) and content.suffix != ".zip":
                text = sheets.workbook_text(content.read(), reading)
            else:
                require_text(content.head, path)
                text = None
        except InputError as error:
            reason, _, remedy = str(error).removeprefix(f"{path}: ").partition("; ")
            raise NotACorpus(reason, remedy, path) from None
        text = content.text() if text is None else text
    return read_layout(text, reading)


def read_layout(text: str, reading: Reading) -> Iterator[Sentence]:
    path, lines = reading.path, sample_lines(text)
    if not lines:
        raise NotACorpus("the file is empty", "check the path", path)
    if any(is_json("\n".join(lines[at : at + 6])) for at in range(6)) or lines == ["[]"]:
        return read_records(text, reading)
    if sheets.is_label_studio_table(lines):
        return sheets.read_label_studio_table(text, reading)
    if path.suffix == ".name" or ontonotes.is_name_file(lines):
        return ontonotes.read_name_file(text, reading)
    if ontonotes.is_conll_2012(lines):
        return ontonotes.read_conll_2012(text, reading)
    if parallel.is_tags_only(lines):
        if sentences := parallel.find_sentences_file(path):
            return parallel.read_two_files(sentences, reading)
        raise NotACorpus("tags with no text", "convert the sentences, with --tags for this", path)
    if parallel.has_both_fields(lines):
        return parallel.read_two_fields(text, reading)
    if columns := find_columns(lines, reading):
        return read_columns(text, columns, reading)
    if tags := parallel.find_tags_file(path):
        reading.path = tags
        return parallel.read_two_files(path, reading)
    if is_slash_tagged(lines):
        return read_slash(text, reading)
    if markup := inline.find_markup(text):
        return inline.read_inline(text, markup, reading)
    remedy = (
        "use columns such as '云 B-LOC', text/label or JSON, or name a file of tags with --tags"
    )
    raise NotACorpus("no entity labels in a known layout", remedy, path)


def corpus_files(folder: Path) -> tuple[list[Path], list[str]]:
    """The files in a folder or an archive that may hold a corpus, and notes on the choice."""
    found, notes = _without_packed_copies(folder)
    # YEDDA exports a.ann as columns in a.anns, which may be older than the last labelling.
    originals = {file for file in found if file.suffix == ".ann"}
    files = [f for f in found if f.suffix != ".anns" or f.with_suffix(".ann") not in originals]
    chosen = ontonotes.entity_files(files, folder)
    if len(chosen) < len(files):
        note = f"{folder}: OntoNotes files of other layers or languages not read"
        notes.append(f"{note}: {len(files) - len(chosen):,}")
    return chosen, notes


def _without_packed_copies(folder: Path) -> tuple[list[Path], list[str]]:
    """An archive often stays beside what was unpacked from it, and must not count twice."""
    on_disk = [file for file in walk([folder]) if not _NOT_DATA.fullmatch(file.name)]
    by_name = defaultdict(list)
    for file in filterfalse(is_archive, on_disk):
        by_name[file.name].append(file)

    def is_new(file: Path, name: str) -> bool:
        return all(read_bytes(file) != read_bytes(other) for other in by_name[name])

    files, notes = [], []
    for file in on_disk:
        if not is_archive(file):
            files.append(file)
            continue
        try:
            inside = [m for m in list_files(file) if not _NOT_DATA.fullmatch(m.name)]
            new = [m for m in inside if is_new(m, m.stem if m == file else m.name)]
        except InputError as error:
            if len(on_disk) == 1:
                raise
            notes.append(f"{file}: not read ({error})")
            continue
        files += new
        if len(new) < len(inside):
            notes.append(
                f"{file}: files that are also here unpacked not read: {len(inside) - len(new):,}"
            )
    return files, notes
