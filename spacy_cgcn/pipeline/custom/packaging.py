"""Write a saved pipeline's card, and make a wheel of it."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from spacy.util import load_config

from ...errors import InputError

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


def add_wheel(folder: Path, wheels: Path) -> None:
    """In a process of its own, which keeps the build's long log off standard output."""
    with TemporaryDirectory() as scratch:
        command = [sys.executable, "-m", "spacy", "package", str(folder), scratch, "--build=wheel"]
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
        built = list(Path(scratch).glob("*/dist/*.whl"))
        if done.returncode or not built:
            reason = " ".join((done.stderr or done.stdout).split())[-200:]
            remedy = "repeat the command without --wheel, which does not train again"
            raise InputError(f"the wheel could not be built ({reason}); {remedy}")
        wheels.mkdir()
        shutil.copy(built[0], wheels)


def _fix_learning_rate(path: Path) -> None:
    """For `nlp.resume_training()`, which cannot read the schedule, and would start it at zero."""
    config = load_config(path)
    optimizer = config["training"]["optimizer"]
    if isinstance(optimizer.get("learn_rate"), dict):
        optimizer["learn_rate"] = _RESUMING_RATE
        config.to_disk(path, interpolate=False)
