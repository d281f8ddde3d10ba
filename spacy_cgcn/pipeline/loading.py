"""Load a pipeline, or say in one line why it cannot be."""

from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from ..errors import InputError
from ..pretrained import resolve


def load_pipeline(model: str | Path | None, **overrides: Any) -> Language:
    model = resolve(model)
    folder = Path(model)
    if isinstance(model, str) and not folder.exists():
        if not (model.startswith("blank:") or spacy.util.is_package(model)):
            raise InputError("no such folder or installed pipeline; check the name", model)
    elif not folder.exists():
        raise InputError("no such folder; check the path", model)
    elif not (folder / "config.cfg").is_file() or not (folder / "meta.json").is_file():
        inner = folder / "model-best"
        remedy = f"try {inner}" if inner.is_dir() else "give the folder that holds both"
        raise InputError(
            f"not a spaCy pipeline: config.cfg or meta.json is missing; {remedy}", model
        )
    try:
        return spacy.load(model, **overrides)
    except InputError:
        raise
    except Exception as error:  # spaCy's readers fail in many ways on a damaged folder.
        reason = " ".join(str(error).split())[:200] or type(error).__name__
        raise InputError(
            f"cannot load the pipeline ({reason}); copy or train it again", model
        ) from error


def use_gpu(gpu_id: int) -> None:
    """Like spaCy's --gpu-id: pipelines loaded after this run there. Negative means the CPU."""
    if gpu_id >= 0 and not spacy.prefer_gpu(gpu_id):
        raise InputError(
            f"GPU {gpu_id} cannot be used; install CuPy and torch for CUDA, or drop --gpu-id"
        )
