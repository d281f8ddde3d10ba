"""`cgcn init DIR`"""

import argparse
from importlib.metadata import files
from pathlib import Path

from ..errors import InputError
from ..io.console import say
from ..io.output import staged_folder

_CHECKOUT = Path(__file__).parents[2]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="gets project.yml and configs/")


def run(args: argparse.Namespace) -> None:
    source = _workflow_folder()
    paths = [source / "project.yml", *sorted(source.glob("configs/*.cfg"))]
    contents = {path.relative_to(source).as_posix(): path.read_bytes() for path in paths}
    for name, data in contents.items():
        if (path := args.folder / name).is_file() and path.read_bytes() != data:
            raise InputError("is there already, and differs; move it, or name a new folder", path)
    new = [name for name in contents if not (args.folder / name).is_file()]
    with staged_folder(args.folder, lambda folder: iter(()), new) as draft:
        (draft / "configs").mkdir()
        for name in new:
            (draft / name).write_bytes(contents[name])
    (args.folder / "assets").mkdir(exist_ok=True)
    say(f"Wrote the workflow to {args.folder}. Put your corpus in its assets/NAME, and run there:")
    say("  spacy project run all . --vars.corpus NAME")


def _workflow_folder() -> Path:
    """The repository's root, or the folder under share/ to which the wheel installs its files."""
    if (_CHECKOUT / "project.yml").is_file() and (_CHECKOUT / "setup.cfg").is_file():
        return _CHECKOUT
    for file in files("spacy-cgcn") or ():
        if file.name == "project.yml" and (path := Path(str(file.locate()))).is_file():
            return path.parent
    raise InputError("project.yml is not installed; run: pip install --force-reinstall spacy-cgcn")
