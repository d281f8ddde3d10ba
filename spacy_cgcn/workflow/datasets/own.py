"""A corpus that the user brings: its files sorted into train, dev and test."""

from collections import defaultdict
from pathlib import Path

from ...corpus.layouts import corpus_files
from ...corpus.read import read_files, read_quietly
from ...corpus.reader_state import OnError, Options
from ...corpus.split import split_named_in, split_off
from ...errors import InputError
from ...io.column_names import normalize
from ...io.console import note, say
from ...io.files import holds_files
from .public import SPLITS, Splits

HELD_OUT_SHARE = 0.1


def read_own(source: Path, on_error: OnError) -> Splits:
    """Splits that the file names do not give are taken from the training sentences."""
    splits = _read_named(source, on_error)
    if not any(sentence.spans for sentence in splits["train"]):
        remedy = "add a labelled file that is not named dev or test"
        raise InputError(f"no entities to train on; {remedy}", source)
    for split in ("test", "dev"):
        if not splits[split]:
            try:
                splits["train"], splits[split] = split_off(splits["train"], HELD_OUT_SHARE)
            except InputError as error:
                raise InputError(str(error), source) from None
            note(f"No {split} file: took {len(splits[split]):,} sentences from the training set")
    _report_repeats(splits)
    return splits


def _read_named(source: Path, on_error: OnError) -> Splits:
    if holds_files(source):
        files = defaultdict(list)
        found, notes = corpus_files(source)
        for remark in notes:
            note(f"Note: {remark}")
        for file in found:
            files[split_named_in(file, source) or "train"].append(file)
        corpora = {split: read_files(files[split], Options(on_error)) for split in SPLITS}
    else:
        corpora = {"train": read_quietly(source, on_error=on_error)}
    for split, corpus in corpora.items():
        if corpus or corpus.notes:
            say(f"Read for {split}:\n{corpus.summary()}")
    return {split: list(corpora.get(split, ())) for split in SPLITS}


def _report_repeats(splits: Splits) -> None:
    """The user's splits may be a benchmark's, so they are not changed."""
    in_training = {normalize(sentence.text) for sentence in splits["train"]}
    for split in ("dev", "test"):
        if count := sum(normalize(sentence.text) in in_training for sentence in splits[split]):
            note(f"Note: {count:,} {split} sentences are also in train, which flatters the score")
