"""A record of a corpus's input files, by which the workflow sees that they have changed."""

import hashlib
import json
from pathlib import Path

from ...io.output import staged
from .sources import SOURCES
from .sportsner import EVENT_ARTICLES, LABELS


def record_inputs(name: str, downloads: Path, own: Path | None, output: Path) -> None:
    if own is None:
        files = [downloads / source.path for source in SOURCES[name]]
        if name == "sports":
            files += [path for path in (LABELS, EVENT_ARTICLES) if path.is_file()]
    else:
        files = (
            [own] if own.is_file() else sorted(path for path in own.rglob("*") if path.is_file())
        )
    digests = {path.as_posix(): _digest(path) for path in files}
    with staged(output) as draft:
        draft.write_text(json.dumps(digests, indent=1), encoding="utf-8")


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
