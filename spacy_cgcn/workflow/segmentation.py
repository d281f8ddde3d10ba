"""The public text for a tagger's second task, without what the entities are scored on."""

import re
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..corpus.corpus import say
from ..corpus.read import read_quietly
from ..files import staged
from .fetch import fetch
from .overlap import HeldOut, letters_of
from .sources import SOURCES

_SENTENCE_END = re.compile(r"[。！？!?\n]")
# A shorter sentence, such as 谢谢, is a reprint only where it is a whole sentence too.
_TELLING_LETTERS = 8


def prepare_segmentation(downloads: Path, corpus: Path) -> Path:
    """Fetch People's Daily, and write its paragraphs as spaced words beside `corpus`'s splits."""
    fetch("segmentation", downloads)
    paragraphs = list(_paragraphs(downloads / SOURCES["segmentation"][0].path))
    splits = [path for name in ("dev", "test") if (path := corpus / f"{name}.spacy").is_file()]
    kept = apart_from((line.text for path in splits for line in read_quietly(path)), paragraphs)
    output = corpus / "segmentation.txt"
    with staged(output) as draft:
        draft.write_bytes("".join(f"{paragraph}\n" for paragraph in kept).encode())
    left_out = len(paragraphs) - len(kept)
    say(f"{output}: {len(kept):,} paragraphs; {left_out:,} more hold a dev or test sentence")
    return output


def apart_from(texts: Iterable[str], paragraphs: Iterable[str]) -> list[str]:
    """The paragraphs that have no sentence of `texts`."""
    taken = {sentence for text in texts for sentence in _sentences(text)}
    telling = HeldOut(sentence for sentence in taken if len(sentence) >= _TELLING_LETTERS)
    return [
        paragraph
        for paragraph in paragraphs
        if taken.isdisjoint(_sentences(paragraph)) and not telling.found_in(paragraph)
    ]


def _sentences(text: str) -> Iterator[str]:
    return filter(None, map(letters_of, _SENTENCE_END.split(text)))


def _paragraphs(archive: Path) -> Iterator[str]:
    """A line is its number, then word/tag pieces; [ and ]tag enclose a name of several words."""
    with zipfile.ZipFile(archive) as files:
        text = files.read(f"{archive.stem}.txt").decode("gb18030")
    for line in text.splitlines():
        if pieces := line.split()[1:]:
            yield " ".join(piece.rpartition("/")[0].removeprefix("[") for piece in pieces)
