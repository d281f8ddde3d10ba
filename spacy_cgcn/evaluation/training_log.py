"""The JSON lines that `spacy.ConsoleLogger.v3` writes to its `output_file`."""

import json
from itertools import islice
from pathlib import Path
from typing import Any

from ..corpus.reader_state import filled_lines
from ..errors import InputError
from ..io.decoding import read_text

LOG_NAME = "log.jsonl"
MAX_ROWS = 100_000

_DIVERGED = 1e100  # Like NaN and infinity, a larger number has no place on an axis.
_REMEDY = "give the output_file of spacy.ConsoleLogger.v3"


def find_log(model: Path) -> Path | None:
    """In the folder that `spacy train` wrote to, given that or a pipeline in it."""
    folder = model.resolve() if model.name in ("", "..") else model
    log = (folder.parent if folder.name in ("model-best", "model-last") else folder) / LOG_NAME
    return log if model.is_dir() and log.is_file() else None


def read_log(path: Path, notes: list[str]) -> list[dict[str, Any]]:
    """A row per evaluation, with scores from 0 to 1 and each loss as its mean per step."""
    text = read_text(path)
    lines = list(islice(filled_lines(text), MAX_ROWS + 1))
    if len(lines) > MAX_ROWS:
        raise InputError(f"more than the limit of {MAX_ROWS:,} lines; split the log", path)
    rows: list[dict[str, Any]] = []
    for number, line in lines:
        previous = rows[-1]["step"] if rows else None
        try:
            rows.append(_row(json.loads(line), previous))
        except (ValueError, RecursionError):
            if not rows or number != lines[-1][0] or text.endswith("\n"):
                raise InputError(f"not a line of JSON; {_REMEDY}", path, number) from None
            # The logger does not flush, so a running or killed job leaves half a line.
            notes.append(f"{path}: the last line is cut short, and is left out")
            break
        except (KeyError, TypeError, AttributeError, OverflowError):
            problem = "not numbers for epoch, step, losses, scores and score"
            raise InputError(f"{problem}; {_REMEDY}", path, number) from None
        if previous is not None and rows[-1]["step"] <= previous:
            raise InputError("the step does not rise; keep one run in a log", path, number)
    if not rows:
        raise InputError("the log is empty; wait until training has ended", path)
    return rows


def is_from_another_run(rows: list[dict[str, Any]], model: Path) -> bool:
    """spaCy never overwrites a log, so after training again the old one is still there."""
    folder = model / "model-best" if (model / "model-best").is_dir() else model
    try:
        performance = json.loads((folder / "meta.json").read_bytes())["performance"]
        saved = {name: float(performance[name]) for name in rows[0]["scores"]}
    except (OSError, ValueError, KeyError, TypeError):
        return False
    return not any(
        all(abs((row["scores"].get(name) or 0) - value) < 1e-6 for name, value in saved.items())
        for row in rows
    )


def _row(record: Any, previous_step: int | None) -> dict[str, Any]:
    step, epoch = record["step"], record["epoch"]
    if not (isinstance(step, int) and isinstance(epoch, int) and 0 <= step < 2**53):
        raise TypeError
    # A loss is summed over the steps since the line before. Step 0 is the first update.
    n_steps = step - previous_step if previous_step is not None else None if step else 1
    return {
        "epoch": epoch,
        "step": step,
        "losses": {name: _share(loss, n_steps) for name, loss in record["losses"].items()},
        "scores": {
            name: _share(value, 100) for name, value in record["scores"].items() if name != "speed"
        },
        "score": _share(record["score"], 1),
    }


def _share(value: float | None, whole: int | None) -> float | None:
    return value / whole if value is not None and abs(value) < _DIVERGED and whole else None
