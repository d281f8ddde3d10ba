"""The files of a saved `cgcn_ner` component, and their format version."""

import json
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InputError
from ..model.shim import TaggerShim

FORMAT_VERSION = 1
SETTINGS_FILE = "cfg"
WEIGHTS_FILE = "model.safetensors"
# What `exclude` calls them, as in spaCy's own components
_SETTINGS, _WEIGHTS = "cfg", "model"


class Saved(NamedTuple):
    labels: Sequence[str]
    changes: Mapping[str, Sequence[Any]]  # A setting's value in the config, then as set in Python


def dump(shim: TaggerShim, saved: Saved, exclude: Collection[str]) -> dict[str, bytes]:
    settings = {
        "format_version": FORMAT_VERSION,
        "labels": list(saved.labels),
        "has_weights": shim.is_ready and _WEIGHTS not in exclude,
        "changes": saved.changes,
    }
    files = {}
    if _SETTINGS not in exclude:
        files[SETTINGS_FILE] = json.dumps(settings, ensure_ascii=False, default=float).encode()
    if _WEIGHTS not in exclude:
        files[WEIGHTS_FILE] = shim.to_bytes()
    return files


def restore(
    shim: TaggerShim, read: Callable[[str], bytes], source: str | Path, exclude: Collection[str]
) -> Saved:
    """Load the files that `read` gives into `shim`."""
    with refusing_damage(source):
        settings = {"format_version": FORMAT_VERSION, "labels": [], "has_weights": True}
        if _SETTINGS not in exclude:
            settings = json.loads(read(SETTINGS_FILE))
        return _restore(shim, read, source, settings, _WEIGHTS not in exclude)


def _restore(
    shim: TaggerShim,
    read: Callable[[str], bytes],
    source: str | Path,
    settings: dict[str, Any],
    wants_weights: bool,
) -> Saved:
    if settings["format_version"] > FORMAT_VERSION:
        raise InputError(
            f"saved in format {settings['format_version']}, but this version reads up to "
            f"{FORMAT_VERSION}; upgrade spacy-cgcn",
            source,
        )
    if settings["has_weights"] and wants_weights:
        if not (weights := read(WEIGHTS_FILE)):
            raise ValueError(f"{WEIGHTS_FILE} is empty")
        shim.from_bytes(weights)
    changes = {name: (old, new) for name, (old, new) in dict(settings.get("changes", {})).items()}
    return Saved(list(shim.inventory.labels if shim.is_ready else settings["labels"]), changes)


@contextmanager
def refusing_damage(source: str | Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except RuntimeError as error:
        raise InputError(
            "the weights do not fit the model in config.cfg; restore their own config",
            source,
        ) from error
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"damaged, or not a cgcn_ner component ({error}); copy or train it again", source
        ) from error
