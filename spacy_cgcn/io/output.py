"""The one way to write output.

A run replaces or removes only what this product wrote, or the very path that was named, and never
an input. Enter one of these before the work, so that a refusal comes first. What is written to the
draft takes its place when the block ends, whole or not at all.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ..errors import InputError
from .guards import Inputs, check_file, check_folder, check_writable, is_input, is_stream
from .ownership import PIPELINE, Recogniser, pipeline_files
from .publishing import Move, move_together
from .scratch import scratch_for


@contextmanager
def staged(target: Path, inputs: Inputs = ()) -> Iterator[Path]:
    """Yield a path at which to make the file or folder `target`.

    A folder's files replace those of the same names. Its other files stay, except for those of
    an earlier pipeline.
    """
    with staged_together([target], inputs) as (draft,):
        yield draft


@contextmanager
def staged_together(targets: Sequence[Path], inputs: Inputs = ()) -> Iterator[list[Path]]:
    """Like `staged`, for several outputs that appear together or not at all."""
    places = [Path(os.path.realpath(target)) for target in targets]
    for number, target in enumerate(targets):
        if places[number] in places[:number]:
            raise InputError("named twice; give each output its own file", target)
        if not target.is_dir():
            check_file(target, inputs)
        elif is_input(target, inputs):
            raise InputError("is both read and written; choose another output", target)
        else:
            check_folder(target, pipeline_files, inputs=inputs)
    with ExitStack() as stack:
        drafts = [
            target if is_stream(target) else stack.enter_context(scratch_for(place)) / place.name
            for target, place in zip(targets, places, strict=True)
        ]
        yield drafts
        move_together(
            [
                move
                for draft, target, place in zip(drafts, targets, places, strict=True)
                if draft is not target
                for move in _named_moves(draft, place, draft.parent, inputs)
            ]
        )


@contextmanager
def staged_folder(
    folder: Path, ours: Recogniser, names: Iterable[str] = (), inputs: Inputs = ()
) -> Iterator[Path]:
    """Yield an empty folder, whose files take the place of those that are `ours` in `folder`.

    `names` are checked at once, and whatever else is written before anything moves.
    """
    check_folder(folder, ours, names, inputs)
    place = Path(os.path.realpath(folder))
    with scratch_for(place) as scratch:
        draft = scratch / "draft"
        draft.mkdir()
        yield draft
        check_folder(folder, ours, _contents(draft), inputs)
        earlier = set(ours(place))
        move_together(_moves(draft, place, scratch, earlier))
    for subfolder in sorted({path.parent for path in earlier} - {place}, reverse=True):
        with suppress(OSError):  # Not empty
            subfolder.rmdir()


@contextmanager
def staged_pipeline(folder: Path, inputs: Inputs = ()) -> Iterator[Path]:
    """`staged_folder` for `nlp.to_disk`. The folder is new, empty, or a pipeline of ours."""
    if is_input(folder, inputs):
        raise InputError("is both read and written; choose another output", folder)
    if any(folder.glob("[!.]*")) and not any(pipeline_files(folder)):
        problem = "this folder holds something other than a pipeline of cgcn's"
        raise InputError(f"{problem}; name a new one", folder)
    with staged_folder(folder, pipeline_files, PIPELINE, inputs) as draft:
        yield draft


def move_into(source: Path, folder: Path) -> None:
    """Move a finished folder as `staged` would. After a failure `source` is still whole."""
    check_writable(folder)
    place = Path(os.path.realpath(folder))
    with scratch_for(place) as scratch:
        move_together(_named_moves(source, place, scratch, ()))
    for emptied, _, _ in os.walk(source, topdown=False):
        with suppress(OSError):
            os.rmdir(emptied)


def _named_moves(draft: Path, target: Path, backups: Path, inputs: Inputs) -> list[Move]:
    if not draft.is_dir():
        check_file(target)
        return [Move(draft, target, backups)]
    contents = _contents(draft)
    check_folder(target, lambda folder: iter([folder]), contents, inputs)
    homes = ((target / name).parent for name in contents if Path(name).name == "config.cfg")
    return _moves(draft, target, backups, {path for home in homes for path in pipeline_files(home)})


def _moves(draft: Path, folder: Path, backups: Path, earlier: set[Path]) -> list[Move]:
    if not folder.exists():
        return [Move(draft, folder, backups)]
    # Deepest first, so that a page or a config never points at files that are yet to come.
    names = sorted(_contents(draft), key=lambda name: -name.count("/"))
    new = {folder / name: draft / name for name in names if not name.endswith("/")}
    outdated = sorted(path for path in earlier - new.keys() if path.is_file())
    return [Move(new.get(target), target, backups) for target in (*new, *outdated)]


def _contents(folder: Path) -> list[str]:
    paths = sorted(folder.rglob("*"))
    return [path.relative_to(folder).as_posix() + "/" * path.is_dir() for path in paths]
