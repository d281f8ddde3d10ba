"""Reading a file or a folder, whatever its layout."""

import warnings
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, get_args

from ..errors import InputError
from ..io.console import progress
from ..io.files import exists, forget_archives, holds_files
from .annotators import merge_annotators
from .corpus import Corpus
from .formats.parallel import read_two_files
from .formats.units import UNITS
from .layouts import corpus_files, read_file
from .reader_state import NotACorpus, OnError, Options, Reading, quote
from .relabel import mark_gaps_unknown, note_similar_labels, rename_labels
from .sentence import Sentence
from .split import split_named_in


def read_corpus(
    path: str | PathLike[str],
    *,
    rename: Mapping[str, str] | None = None,
    partial: bool = False,
    on_error: OnError = "stop",
    tags: str | PathLike[str] | None = None,
    iob1: bool = False,
    tag_column: int | None = None,
    utf16: bool = False,
    offsets: str | None = None,
    inclusive_ends: bool = False,
    sheet: str | None = None,
) -> Corpus:
    """Read a labelled file, folder or archive as sentences with `.text` and `.spans`.

    A fault raises `InputError`. Anything changed or left out is warned of and kept in `.notes`.

    rename: new names for labels; "O" removes a type and "?" makes it unknown.
    partial: characters outside the entities are unknown, not outside.
    on_error: "stop"; "skip" the sentence; or "repair" it, and skip it only if that cannot be done.
    tags: the file that holds the tags of the sentences in `path`.
    iob1: entities may start with I-.
    tag_column: which column holds the tags, counted from 1.
    offsets: what offsets count, where the file does not show it: "characters" (code points),
        "utf16" (as JavaScript does; `utf16=True` says the same) or "graphemes".
    inclusive_ends: an end offset is that of the entity's last character.
    sheet: the sheet to read in a workbook.
    """
    corpus = read_quietly(
        Path(path),
        rename=rename,
        partial=partial,
        on_error=on_error,
        tags=tags,
        iob1=iob1,
        tag_column=tag_column,
        utf16=utf16,
        offsets=offsets,
        inclusive_ends=inclusive_ends,
        sheet=sheet,
    )
    if corpus.notes:
        warnings.warn("\n".join(corpus.notes), stacklevel=2)
    return corpus


def read_quietly(
    path: Path,
    *,
    rename: Mapping[str, str] | None = None,
    partial: bool = False,
    tags: str | PathLike[str] | None = None,
    utf16: bool = False,
    **choices: Any,
) -> Corpus:
    """`read_corpus` for callers that print the summary."""
    if utf16:
        if choices.get("offsets") not in (None, "utf16"):
            raise InputError("--utf16 contradicts --offsets; give one of them")
        choices["offsets"] = "utf16"
    options = _checked(Options(**choices))
    if not exists(path):
        raise InputError("no such file or folder; check the path", path)
    corpus = Corpus()
    if tags is not None:
        reading = Reading(Path(tags), options)
        _add(corpus, read_two_files(path, reading), reading)
    elif holds_files(path):
        corpus = _read_folder(path, options)
    else:
        reading = Reading(path, options)
        _add(corpus, read_file(reading), reading)
        merge_annotators(corpus, options)
    forget_archives()
    if not corpus:
        why = corpus.notes[0] if corpus.notes else "check the path"
        raise InputError(f"no labelled sentences ({why})", path)
    if rename:
        rename_labels(corpus, rename)
    note_similar_labels(corpus)
    if partial:
        mark_gaps_unknown(corpus)
    return corpus


def _read_folder(folder: Path, options: Options) -> Corpus:
    files, notes = corpus_files(folder)
    corpus = read_files(files, options)
    corpus.notes += notes
    splits = {split for r, _ in corpus.files if (split := split_named_in(r.path, folder))}
    if len(splits) > 1:
        corpus.notes.append(
            f"{folder}: files of different splits merged: {', '.join(sorted(splits))}"
        )
    return corpus


def read_files(files: list[Path], options: Options) -> Corpus:
    """Files that hold no corpus are named in the notes; a fault in one that does still stops."""
    corpus = Corpus()
    # Beside their sources, .spacy files are the output of an earlier conversion.
    converted = [file for file in files if file.suffix == ".spacy"]
    sources = [file for file in files if file.suffix != ".spacy"]
    _add_files(corpus, sources, options)
    if corpus:
        corpus.notes += [f"{file}: not read (other files hold a corpus)" for file in converted]
    else:
        _add_files(corpus, converted, options)
    merge_annotators(corpus, options)
    return corpus


def _add_files(corpus: Corpus, files: list[Path], options: Options) -> None:
    seen: set[Path] = set()
    for file in progress(files, "Reading", unit="files"):
        reading = Reading(file, options)
        try:
            sentences = read_file(reading)
            if reading.path not in seen:  # Both files of a pair lead to the file of labels.
                seen.add(reading.path)
                _add(corpus, sentences, reading)
        except NotACorpus as error:
            corpus.notes.append(f"{file}: not read ({error.reason})")


def _add(corpus: Corpus, sentences: Iterable[Sentence], reading: Reading) -> None:
    read = list(progress(sentences, f"Reading {reading.path.name}", unit="sentences"))
    kept = [sentence for sentence in read if sentence.text]
    corpus.extend(kept)
    corpus.files.append((reading, len(kept)))
    corpus.notes += reading.describe_notes()
    if len(kept) < len(read):
        corpus.notes.append(f"{reading.path}: empty texts left out: {len(read) - len(kept):,}")
    covered = (sentence.text[start:end] for sentence in kept for start, end, _ in sentence.spans)
    if padded := [text for text in covered if text != text.strip()]:
        what = "entities that start or end with whitespace, which the tagger never predicts"
        corpus.notes.append(f"{reading.path}: {what}: {len(padded):,} (first {quote(padded[0])})")


def _checked(options: Options) -> Options:
    if options.on_error not in get_args(OnError):
        raise InputError(f"on_error is {options.on_error!r}; choose stop, repair or skip")
    if options.tag_column is not None and options.tag_column < 1:
        raise InputError(f"the tag column is {options.tag_column}; count columns from 1")
    if options.offsets not in (None, *UNITS):
        raise InputError(f"offsets is {options.offsets!r}; choose one of {', '.join(UNITS)}")
    return options
