"""From a pipeline, a corpus and a log to the figures and their page."""

import json
from contextlib import nullcontext
from os import PathLike
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..io.output import staged_folder
from ..io.ownership import by_content
from ..pretrained import resolve
from .training_log import LOG_NAME, find_log, is_from_another_run, read_log

PAGE_NAME, FIGURES_NAME = "evaluation.html", "evaluation.json"
_FILES = {
    PAGE_NAME: rb"\A\s*<!DOCTYPE html>.{,200}Content-Security-Policy.{,200}<title>Evaluation of ",
    FIGURES_NAME: rb'\A\{\s*"model": [^\n]*\s*"corpus": [^\n]*\s*"train": [^\n]*\s*"entities": ',
}

AnyPath = str | PathLike[str]


def evaluate(
    corpus: AnyPath | None = None,
    output: AnyPath | None = None,
    *,
    model: str | Path | None = None,
    train: AnyPath | None = None,
    log: AnyPath | None = None,
    spans_key: str | None = None,
    errors: int = 10,
    seed: int = 0,
) -> dict[str, Any]:
    """Do what `cgcn evaluate` does, with its flags as keywords, and return the figures.

    With `output`, that folder gets evaluation.html and evaluation.json.
    """
    corpus, output, train, log = (
        None if p is None else Path(p) for p in (corpus, output, train, log)
    )
    _check_paths(corpus, output, train)
    for name, value in (("errors", errors), ("seed", seed)):
        if value < 0:
            raise InputError(f"--{name} is {value}; make it 0 or more")
    staging = output and staged_folder(output, by_content(_FILES), _FILES, [corpus, train, log])
    with staging or nullcontext() as draft:
        notes: list[str] = []
        training = _training(log, model, notes, is_needed=corpus is None)
        entities = None
        if corpus is not None:
            # Imported here: a log alone needs neither spaCy nor torch.
            from ..pipeline.loading import load_pipeline
            from .entities import evaluate_entities

            nlp = load_pipeline(resolve(model))
            entities = evaluate_entities(
                nlp, corpus, train, spans_key=spans_key, errors=errors, seed=seed, notes=notes
            )
        given = {"model": model or (corpus and "built-in sports"), "corpus": corpus, "train": train}
        figures: dict[str, Any] = {name: value and str(value) for name, value in given.items()}
        figures |= {"entities": entities, "training": training, "notes": notes}
        if draft:
            _write(figures, draft)
    return figures


def _check_paths(corpus: Path | None, output: Path | None, train: Path | None) -> None:
    for path in (corpus, train):
        if path and not path.exists():
            raise InputError("no such file or folder; check the path", path)
    if train and not corpus:
        raise InputError("--train needs a corpus to score; name it after `cgcn evaluate`")
    if corpus and ((corpus / "meta.json").is_file() or (corpus / "model-best").is_dir()):
        raise InputError("holds a pipeline, not a corpus; give it to --model", corpus)
    if corpus and corpus.name == LOG_NAME:
        raise InputError("is a training log, not a corpus; give it to --log", corpus)
    if output and (output.is_file() or output.suffix.lower() in (".html", ".json")):
        raise InputError(f"-o takes a folder, for {PAGE_NAME} and {FIGURES_NAME}", output)


def _training(
    log: Path | None, model: str | Path | None, notes: list[str], *, is_needed: bool
) -> dict[str, Any] | None:
    path = (find_log(log) or log) if log else find_log(Path(model)) if model else None
    if path is None:
        if is_needed and model:
            problem = f"no {LOG_NAME} beside it" if Path(model).exists() else "no such folder"
            raise InputError(f"{problem}; name a log with --log, or a corpus to score", model)
        if is_needed:
            raise InputError("nothing to evaluate; name a labelled corpus, or a log with --log")
        return None
    try:
        rows = read_log(path, notes)
    except InputError as error:
        if log or is_needed:
            raise
        notes.append(f"no training curves: {error}")  # Nobody asked for this file.
        return None
    if model and is_from_another_run(rows, Path(model)):
        notes.append(f"{path}: no line has this pipeline's scores; it may be from another run")
    # Of equal scores, spaCy keeps the last as model-best.
    best = max(reversed(rows), key=lambda row: row["score"] or 0)
    return {"log": str(path), "best": best, "rows": rows}


def _write(figures: dict[str, Any], folder: Path) -> None:
    from .page import render_page

    data = json.dumps(figures, ensure_ascii=False, indent=1)
    (folder / PAGE_NAME).write_bytes(render_page(figures).encode(errors="replace"))
    (folder / FIGURES_NAME).write_bytes(data.encode(errors="backslashreplace") + b"\n")
