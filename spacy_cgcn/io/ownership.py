"""Telling the files that this product wrote from everyone else's, by their content.

Content, and not a list kept beside it, so that output stays ours when it is copied or renamed, and
whichever version wrote it.
"""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

# Given a folder, yields our files in it: a run replaces them, or removes them as outdated.
# A subfolder may be yielded too: a run replaces files in it, but removes none.
Recogniser = Callable[[Path], Iterator[Path]]

PIPELINE = ("config.cfg", "meta.json", "tokenizer", "vocab/")

_HEAD_BYTES = 1 << 16
_VOCAB = ("strings.json", "vectors", "vectors.cfg", "key2row", "lookups.bin")
_COMPONENT = ("cfg", "model", "model.safetensors", "moves", "patterns", "patterns.jsonl")


def found_in(path: Path, pattern: bytes) -> re.Match[bytes] | None:
    """Search the start of a file, if there is one that can be read."""
    if not path.is_file():
        return None
    try:
        with path.open("rb") as file:
            return re.search(pattern, file.read(_HEAD_BYTES), re.DOTALL)
    except OSError:
        return None


def by_content(patterns: dict[str, bytes]) -> Recogniser:
    """Recognises each named file by a regular expression that its start matches."""
    return lambda folder: (
        folder / name for name, pattern in patterns.items() if found_in(folder / name, pattern)
    )


def pipeline_files(folder: Path) -> Iterator[Path]:
    """The files of a saved pipeline that has one of our components or models."""
    config = found_in(folder / "config.cfg", rb'\A(?=.*= "(cgcn_ner"|spacy_cgcn\.)).*')
    is_saved = (folder / "vocab").is_dir() and found_in(folder / "meta.json", rb'"spacy_version"')
    if not (config and is_saved):
        return
    yield from (folder / name for name in PIPELINE)
    yield from (folder / "vocab" / name for name in _VOCAB)
    for name in re.findall(r"(?m)^\[components\.([\w-]+)\]", config[0].decode(errors="replace")):
        yield from (folder / name, folder / f"{name}.json")
        yield from (folder / name / file for file in _COMPONENT)
