"""The public text for a tagger's second task, without what the entities are scored on."""

import zipfile
from collections.abc import Iterator
from pathlib import Path

from ...corpus.read import read_quietly
from ...io.console import say
from ...io.output import staged
from .fetch import fetch
from .overlap import ScoredText
from .sources import SOURCES


def prepare_segmentation(downloads: Path, corpus: Path) -> Path:
    """Fetch People's Daily, and write its paragraphs as spaced words beside `corpus`'s splits."""
    paragraphs = list(peoples_daily(downloads))
    splits = [path for name in ("dev", "test") if (path := corpus / f"{name}.spacy").is_file()]
    scored = ScoredText(line.text for path in splits for line in read_quietly(path))
    kept = [paragraph for paragraph in paragraphs if not scored.quoted_in(paragraph)]
    output = corpus / "segmentation.txt"
    with staged(output) as draft:
        draft.write_bytes("".join(f"{paragraph}\n" for paragraph in kept).encode())
    left_out = len(paragraphs) - len(kept)
    say(f"{output}: {len(kept):,} paragraphs; {left_out:,} more hold a dev or test sentence")
    return output


def peoples_daily(downloads: Path) -> Iterator[str]:
    """The paragraphs of January 1998, as spaced words without their tags."""
    fetch("segmentation", downloads)
    archive = downloads / SOURCES["segmentation"][0].path
    with zipfile.ZipFile(archive) as files:
        text = files.read(f"{archive.stem}.txt").decode("gb18030")
    # A line is its number, then word/tag pieces; [ and ]tag enclose a name of several words.
    for line in text.splitlines():
        if pieces := line.split()[1:]:
            yield " ".join(piece.rpartition("/")[0].removeprefix("[") for piece in pieces)
