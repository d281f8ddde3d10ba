"""Moving a finished run's files into its output folder, over those of an earlier run."""

import os
import re
from pathlib import Path

_PAGE = "report.html"


def publish(draft: Path, folder: Path) -> None:
    """Move every file of `draft`, the page last. Files that no run wrote stay in `folder`."""
    if (draft / _PAGE).is_file():
        # A figure left from other data could end up in a paper.
        for name in _saved_with(folder / _PAGE) - _saved_with(draft / _PAGE):
            (folder / name).unlink(missing_ok=True)
    for file in sorted(filter(Path.is_file, draft.rglob("*")), key=lambda path: path.name == _PAGE):
        target = folder / file.relative_to(draft)
        target.parent.mkdir(exist_ok=True)
        os.replace(file, target)


def _saved_with(page: Path) -> set[str]:
    """The figures and tables that were written with a report."""
    if not page.is_file():
        return set()
    with page.open("rb") as file:
        listing = re.search(rb'<meta name="saved-files" content="([^"]*)"', file.read(1 << 14))
    names = listing[1].decode(errors="replace").split() if listing else []
    return {name for name in names if re.fullmatch(r"(figures|tables)/\w+\.\w+", name)}
