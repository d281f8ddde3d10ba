"""Chinese named-entity recognition for spaCy."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from .errors import InputError
from .pretrained import PIPELINES, resolve

if TYPE_CHECKING:
    from spacy.language import Language

__all__ = ["InputError", "load", "path"]


def load(model: str | Path | None = None, **overrides: Any) -> Language:
    """Load "general", "sports" (the default), a folder, or an installed pipeline.

    `overrides` go to `spacy.load`. A damaged or foreign folder raises `InputError`.
    """
    # Imported here, so that `cgcn --help` and the spatial measures start without spaCy.
    from .pipeline.loading import load_pipeline

    return load_pipeline(resolve(model), **overrides)


def path(name: str) -> Path:
    """The folder of a built-in pipeline, for `spacy.load` or a config's `source`."""
    if name not in PIPELINES:
        raise InputError(f"no built-in pipeline is called {name!r}; give {' or '.join(PIPELINES)}")
    return PIPELINES[name]
