"""What a worker keeps from one batch to the next."""

import gc
from collections.abc import Callable, Hashable
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

Model = TypeVar("Model")


def locate(model: str | Path | None) -> str | None:
    """`model` as workers can find it: a path made absolute, a package's name left as it is."""
    if model is None:
        return None
    return str(Path(model).resolve() if Path(model).exists() else model)


def load_once(loader: Callable[..., Model], model: str | None, *arguments: Hashable) -> Model:
    """`loader(model, *arguments)`, kept by this process for later calls.

    A cluster's workers outlive a run, so a model that was saved anew is loaded anew.
    """
    return _load(loader, (model, *arguments), _stamp(model))


def unload() -> None:
    """Drop what `load_once` has kept, so that this process can use its memory for other work."""
    _load.cache_clear()
    gc.collect()


@lru_cache(maxsize=4)
def _load(loader: Callable[..., Any], arguments: tuple[Hashable, ...], stamp: Hashable) -> Any:
    return loader(*arguments)


def _stamp(model: str | None) -> Hashable:
    if model is None or not Path(model).exists():
        return None
    path = Path(model)
    # Two levels hold every component's files, and keep a wrong, huge folder from being walked.
    files = [file for file in (path, *path.glob("*"), *path.glob("*/*")) if file.is_file()]
    return frozenset((file, file.stat().st_mtime_ns, file.stat().st_size) for file in files)
