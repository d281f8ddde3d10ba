"""Chinese named-entity recognition for spaCy."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from .errors import InputError
from .pretrained import SPORTS

if TYPE_CHECKING:
    from spacy.language import Language

__all__ = ["InputError", "load"]


def load(model: str | Path | None = None, **overrides: Any) -> Language:
    """Load the built-in sports pipeline, or `model`: a folder or an installed pipeline's name.

    `overrides` go to `spacy.load`. A damaged or foreign folder raises `InputError`.
    """
    # Imported here, so that `cgcn --help` and the spatial measures start without spaCy.
    from .pipeline.loading import load_pipeline

    return load_pipeline(SPORTS if model is None else model, **overrides)
