"""The files of a saved `cgcn_ner` component, and their format version."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path

from safetensors import SafetensorError

from ..errors import InputError
from ..model.shim import TaggerShim

FORMAT_VERSION = 1
SETTINGS_FILE = "cfg"
WEIGHTS_FILE = "model.safetensors"


def dump(shim: TaggerShim, labels: Sequence[str]) -> dict[str, bytes]:
    settings = {
        "format_version": FORMAT_VERSION,
        "labels": list(labels),
        "has_weights": shim.is_ready,
    }
    return {
        SETTINGS_FILE: json.dumps(settings, ensure_ascii=False).encode(),
        WEIGHTS_FILE: shim.to_bytes(),
    }


def restore(shim: TaggerShim, read: Callable[[str], bytes], source: str | Path) -> list[str]:
    """Load the files that `read` gives into `shim`, and return the labels."""
    try:
        settings = json.loads(read(SETTINGS_FILE))
        if settings["format_version"] > FORMAT_VERSION:
            raise InputError(
                f"saved in format {settings['format_version']}, but this version reads up to "
                f"{FORMAT_VERSION}; upgrade spacy-cgcn",
                source,
            )
        if not settings["has_weights"]:
            return list(settings["labels"])
        weights = read(WEIGHTS_FILE)
        if not weights:
            raise ValueError(f"{WEIGHTS_FILE} is empty")
        return list(shim.from_bytes(weights).inventory.labels)
    except InputError:
        raise
    except RuntimeError as error:
        raise InputError(
            "the weights do not fit the model in config.cfg; restore their own config",
            source,
        ) from error
    except (OSError, ValueError, KeyError, TypeError, SafetensorError) as error:
        raise InputError(
            f"damaged, or not a cgcn_ner component ({error}); copy or train it again", source
        ) from error
