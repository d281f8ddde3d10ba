"""Write a saved pipeline's card, and make a wheel of it."""

import json
import shutil
from pathlib import Path
from typing import Any

from spacy.util import load_config

# Not just the version that trained it, on any older of which spaCy would warn
SPACY_VERSIONS = ">=3.8.4,<4"
_RESUMING_RATE = 0.001


def write_card(folder: Path, meta: dict[str, Any]) -> None:
    """meta.json, and the README that spaCy makes of it."""
    from spacy.cli.package import generate_readme

    _fix_learning_rate(folder / "config.cfg")
    card = json.dumps(meta, ensure_ascii=False, indent=2)
    (folder / "meta.json").write_text(card + "\n", encoding="utf-8")
    (folder / "README.md").write_text(generate_readme(meta), encoding="utf-8")


def build_package(folder: Path, parent: Path) -> None:
    """Write `parent`/LANG_NAME-VERSION/, with the wheel under dist/."""
    from spacy.cli.package import package

    package(folder, parent, create_sdist=False, create_wheel=True)
    for wheel in parent.glob("*/dist/*.whl"):
        shutil.rmtree(wheel.parent.with_name("build"), ignore_errors=True)


def _fix_learning_rate(path: Path) -> None:
    """For `nlp.resume_training()`, which cannot read the schedule, and would start it at zero."""
    config = load_config(path)
    optimizer = config["training"]["optimizer"]
    if isinstance(optimizer.get("learn_rate"), dict):
        optimizer["learn_rate"] = _RESUMING_RATE
        config.to_disk(path, interpolate=False)
