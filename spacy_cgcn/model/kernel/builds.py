"""Which build of the kernel runs here, or why none does."""

import os
import platform
from functools import cache
from importlib import import_module
from types import ModuleType

from ...errors import InputError

BUILDS = ("vnni", "avx512", "avx2", "dotprod", "neon")  # The fastest first
_INTERFACE = 4  # As in module.h


def chosen_build() -> ModuleType | None:
    """The fastest build that loads, or the one that CGCN_BACKEND names. None means torch."""
    return next(filter(None, map(load_build, _candidates())), None)


def load_build(name: str) -> ModuleType | None:
    found = _import(name)
    return None if isinstance(found, str) else found


def describe_backend() -> str:
    names = _candidates()
    for name in names:
        if load_build(name):
            return f"the C kernel ({name})"
    slow = "torch, which is several times slower than the C kernel"
    if not names:
        return f"{slow}: CGCN_BACKEND asks for it"
    is_arm = platform.machine().lower() in ("arm64", "aarch64")
    name = names[0] if len(names) == 1 else "neon" if is_arm else "avx2"
    return f"{slow}. Its {name} build cannot be used: {_import(name)}"


def _candidates() -> tuple[str, ...]:
    backend = os.environ.get("CGCN_BACKEND")
    if backend and backend not in (*BUILDS, "torch"):
        choices = ", ".join(BUILDS)
        raise InputError(f"CGCN_BACKEND is {backend!r}; unset it, or give {choices} or torch")
    return BUILDS if not backend else () if backend == "torch" else (backend,)


@cache
def _import(name: str) -> ModuleType | str:
    """The build, or what is wrong with it."""
    try:
        build = import_module(f"._{name}", __package__)
    except ModuleNotFoundError:
        return "it was not compiled; install GCC or Clang, then install spacy-cgcn again"
    except ImportError as error:
        return str(error)
    if getattr(build, "INTERFACE", None) != _INTERFACE:
        return "it is left from another version; install spacy-cgcn again"
    return build
