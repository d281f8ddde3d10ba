"""A record of a corpus's input files, by which the workflow sees that they have changed.

weasel cannot: it hashes the contents of a folder's files but not their names, and a name says
which split a file belongs to.
"""

import hashlib
import json
from pathlib import Path

from ...io.files import walk
from ...io.output import staged
from . import general, sportsner
from .sources import SOURCES

_LABELS = {
    "sports": (sportsner.LABELS, sportsner.EVENT_ARTICLES, sportsner.ARTICLES),
    "general": general.ASSETS,
}


def record_inputs(name: str, downloads: Path, own: Path | None, output: Path) -> None:
    """Write the path and digest of each file of the user's corpus `own`, or else of `name`."""
    if own is None:
        files = [downloads / source.path for source in SOURCES[name]]
        files += _LABELS.get(name, ())
    else:
        files = list(walk([own]))
    digests = {path.as_posix(): file_digest(path) for path in sorted(files) if path.is_file()}
    with staged(output, files) as draft:
        draft.write_text(json.dumps(digests, indent=1), encoding="utf-8")


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
