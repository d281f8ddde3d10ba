"""From any corpus to DocBin files."""

from os import PathLike
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..io.console import say
from ..io.guards import check_file
from ..io.output import staged_together
from .corpus import Corpus
from .docbin import write_docbin
from .read import read_quietly
from .sentence import Sentence
from .split import split_off


def convert(
    source: str | PathLike[str],
    output: str | PathLike[str],
    *,
    dev: str | PathLike[str] | None = None,
    dev_share: float = 0.1,
    seed: int = 0,
    **options: Any,
) -> Corpus:
    """Write a labelled file or folder to `output` (.spacy), print what was read, and return it.

    With `dev`, that file gets `dev_share` of the sentences, drawn by `seed`, and `output` the
    rest. `options` are those of `read_corpus`.
    """
    targets = [Path(target) for target in (output, dev) if target is not None]
    for target in targets:
        if target.suffix != ".spacy" or target.is_dir():
            raise InputError("the output must be a file whose name ends in .spacy", target)
    # Which files of a folder are inputs is known only once it has been read.
    inputs = [source if Path(source).is_file() else None, options.get("tags")]
    with staged_together(targets, inputs) as drafts:
        corpus = read_quietly(Path(source), **options)
        for target in targets:
            check_file(target, [reading.path for reading, _ in corpus.files])
        parts: tuple[list[Sentence], ...] = (corpus,)
        if dev is not None:
            parts = split_off(corpus, dev_share, seed=seed)
        for sentences, draft in zip(parts, drafts, strict=True):
            write_docbin(sentences, draft)
    say(corpus.summary())
    for sentences, target in zip(parts, targets, strict=True):
        say(f"Wrote {len(sentences):,} sentences to {target}")
    return corpus
