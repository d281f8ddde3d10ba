"""A corpus that the user brings: its files sorted into train, dev and test."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from ..errors import InputError
from ..io.column_names import normalize
from ..io.console import note, say
from ..io.files import holds_files
from .layouts import corpus_files
from .read import read_files, read_quietly
from .reader_state import OnError, Options
from .sentence import Sentence
from .split import split_named_in, split_off

HELD_OUT_SHARE = 0.1

_SPLITS = ("train", "dev", "test")

Splits = dict[str, list[Sentence]]


def read_own(
    source: Path,
    on_error: OnError,
    *,
    given: Mapping[str, Path] | None = None,
    needed: Sequence[str] = ("test", "dev"),
) -> Splits:
    """`needed` splits that neither `given` nor the file names give are taken from train."""
    splits = _read_named(source, on_error, given or {})
    if not any(sentence.spans for sentence in splits["train"]):
        remedy = "add a labelled file that is not named dev or test"
        raise InputError(f"no entities to train on; {remedy}", source)
    for split in needed:
        if not splits[split]:
            try:
                splits["train"], splits[split] = split_off(splits["train"], HELD_OUT_SHARE)
            except InputError as error:
                raise InputError(str(error), source) from None
            note(f"No {split} file: took {len(splits[split]):,} sentences from the training set")
    _report_repeats(splits)
    return splits


def _read_named(source: Path, on_error: OnError, given: Mapping[str, Path]) -> Splits:
    if holds_files(source):
        files = defaultdict(list)
        found, notes = corpus_files(source)
        for remark in notes:
            note(f"Note: {remark}")
        for file in found:
            # A file given as dev or test is not learned from, whatever its name.
            if not any(file.resolve().is_relative_to(path.resolve()) for path in given.values()):
                files[split_named_in(file, source) or "train"].append(file)
        corpora = {split: read_files(files[split], Options(on_error)) for split in _SPLITS}
    else:
        corpora = {"train": read_quietly(source, on_error=on_error)}
    corpora |= {split: read_quietly(path, on_error=on_error) for split, path in given.items()}
    for split, corpus in corpora.items():
        if corpus or corpus.notes:
            say(f"Read for {split}:\n{corpus.summary()}")
    return {split: list(corpora.get(split, ())) for split in _SPLITS}


def _report_repeats(splits: Splits) -> None:
    """The user's splits may be a benchmark's, so they are not changed."""
    in_training = {normalize(sentence.text) for sentence in splits["train"]}
    for split in ("dev", "test"):
        if count := sum(normalize(sentence.text) in in_training for sentence in splits[split]):
            note(f"Note: {count:,} {split} sentences are also in train, which flatters the score")
