"""The public corpora that come as tagged columns, each with its standard splits."""

import zipfile
from dataclasses import replace
from pathlib import Path

from ...corpus.layouts import read_layout
from ...corpus.reader_state import Options, Reading
from ...corpus.sentence import Sentence
from ...corpus.split import split_off
from .overlap import letters_of

SPLITS = ("train", "dev", "test")
Splits = dict[str, list[Sentence]]

# The archive holds the test set too, after these.
MSRA_TRAINING_SENTENCES = 50_658
MSRA_DEV_SHARE = 0.05
_MSRA_LABELS = {"NR": "PER", "NS": "LOC", "NT": "ORG"}


def resume(downloads: Path) -> Splits:
    return {split: _read(downloads / "resume" / f"{split}.char.bmes") for split in SPLITS}


def weibo(downloads: Path) -> Splits:
    folder = downloads / "weibo"
    return {split: _read(folder / f"weiboNER_2nd_conll.{split}") for split in SPLITS}


def msra(downloads: Path) -> Splits:
    test = [_with_plain_labels(sentence) for sentence in _read(downloads / "msra/test.char.bmes")]
    training = _read(downloads / "msra/dh_msra.zip")[:MSRA_TRAINING_SENTENCES]
    train, dev = split_off(training, MSRA_DEV_SHARE)
    dev = _apart_from(test, dev)
    train = _apart_from(dev + test, train)
    print(f"Note: repeats of held-out sentences left out: {len(training) - len(train + dev):,}")
    return {"train": train, "dev": dev, "test": test}


def _apart_from(held_out: list[Sentence], sentences: list[Sentence]) -> list[Sentence]:
    taken = {letters_of(sentence.text) for sentence in held_out}
    return [sentence for sentence in sentences if letters_of(sentence.text) not in taken]


def _with_plain_labels(sentence: Sentence) -> Sentence:
    spans = tuple(span._replace(label=_MSRA_LABELS[span.label]) for span in sentence.spans)
    return replace(sentence, spans=spans)


def _read(path: Path) -> list[Sentence]:
    """Each corpus has a few ill-formed tags; they are read as the CoNLL scorer reads them."""
    if path.suffix == ".zip":
        with zipfile.ZipFile(path) as archive:
            content = archive.read(f"{path.stem}.txt")
    else:
        content = path.read_bytes()
    reading = Reading(path, Options(on_error="repair"))
    sentences = list(read_layout(content.decode("utf-8"), reading))
    for note in reading.describe_notes():
        print(f"Note: {note}")
    return sentences
