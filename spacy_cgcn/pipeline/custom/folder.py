"""The folder that `cgcn train` and `cgcn finetune` write: a pipeline, its card, log and wheel."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import Path

from ...errors import InputError
from ...io.guards import Inputs, is_input
from ...io.output import staged_folder
from ...io.ownership import PIPELINE, found_in, pipeline_files
from ...training.run import LOG

README, WHEELS = "README.md", "dist"
SIGNATURE = "Trained with `cgcn train`"


def staged_output(
    folder: Path, inputs: Inputs, extras: tuple[str, ...] = ()
) -> AbstractContextManager[Path]:
    """Like `staged_pipeline`; an earlier pipeline's card, log and wheel go with it."""
    if is_input(folder, inputs):
        raise InputError("is both read and written; choose another output", folder)
    if any(folder.glob("[!.]*")) and not any(pipeline_files(folder)):
        problem = "this folder holds something other than a pipeline of cgcn's"
        raise InputError(f"{problem}; name a new one", folder)
    return staged_folder(folder, _our_files, (*PIPELINE, *extras), inputs)


def _our_files(folder: Path) -> Iterator[Path]:
    yield from pipeline_files(folder)
    card = found_in(folder / README, SIGNATURE.encode() + rb".*?\*\*Name\*\* \| `(\w+)`")
    if card:
        yield from (folder / README, folder / LOG)
        yield from (folder / WHEELS).glob(f"{card[1].decode()}-*.whl")
