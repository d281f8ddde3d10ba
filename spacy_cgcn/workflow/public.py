"""The public corpora that come as tagged columns, each with its standard splits."""

import zipfile
from dataclasses import replace
from pathlib import Path

from ..corpus.columns import read_columns
from ..corpus.reading import Reading, split_lines
from ..corpus.sentence import Sentence
from ..corpus.split import fold, split_off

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
    in_test = {fold(sentence.text) for sentence in test}
    unseen = [sentence for sentence in training if fold(sentence.text) not in in_test]
    print(f"Left out {len(training) - len(unseen):,} training sentences that are in the test set")
    train, dev = split_off(unseen, MSRA_DEV_SHARE)
    return {"train": train, "dev": dev, "test": test}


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
    reading = Reading(path, "repair")
    sentences = list(read_columns(split_lines(content.decode("utf-8")), reading))
    for what, count in reading.notes.items():
        print(f"{path.name}: {what}: {count:,}")
    return sentences
