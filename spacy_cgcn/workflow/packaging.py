"""Give a trained pipeline its card, and make a wheel of it or put it inside this package."""

import json
import re
import shutil
from pathlib import Path

from ..errors import InputError
from ..io.console import say
from ..io.decoding import read_text
from ..io.output import staged


def check_name(name: str) -> None:
    if not re.fullmatch(r"[a-z0-9]+(_[a-z0-9]+)*", name):
        remedy = "use small ASCII letters, digits and single underscores"
        raise InputError(f"the corpus name {name!r} cannot be part of a package's name; {remedy}")


def make_wheel(
    name: str, model: Path, metrics: Path, corpus: Path, output: Path, *, version: str
) -> None:
    """Write `output`/zh_cgcn_NAME-VERSION/, with the wheel under dist/."""
    from spacy.cli.package import package

    package_name = f"zh_cgcn_{name}-{version}"
    with staged(output / package_name) as draft:
        with_card = draft.with_name("model")
        copy_with_card(name, model, metrics, corpus, with_card, version=version)
        package(with_card, draft.parent, create_sdist=False, create_wheel=True)
        shutil.rmtree(draft / "build", ignore_errors=True)
    for wheel in (output / package_name).glob("dist/*.whl"):
        say(str(wheel))


def copy_with_card(
    name: str, model: Path, metrics: Path, corpus: Path, output: Path, *, version: str
) -> None:
    from ..pipeline.custom.packaging import write_card
    from .card import describe

    meta = describe(name, model, json.loads(read_text(metrics)), corpus) | {"version": version}
    with staged(output, [model]) as draft:
        shutil.copytree(model, draft, ignore=shutil.ignore_patterns(".*"))
        write_card(draft, meta)
