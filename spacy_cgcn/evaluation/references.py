"""A labelled corpus of any layout, as spaCy's reference documents."""

import zlib
from collections.abc import Iterator
from pathlib import Path

from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab

from ..corpus import Sentence
from ..corpus.layouts import corpus_files
from ..corpus.read import read_quietly
from ..errors import InputError
from ..io.files import content_suffix, exists, holds_files, read_bytes


def read_references(path: Path, vocab: Vocab, notes: list[str]) -> Iterator[Doc]:
    """What the reader changed or left out is added to `notes`."""
    files = corpus_files(path)[0] if holds_files(path) else [path]
    if files and all(content_suffix(file) == ".spacy" and exists(file) for file in files):
        # Read as they are: the corpus reader would drop their tokens and their `doc.spans`.
        if len(files) > 1:
            notes.append(f"{path}: {len(files):,} .spacy files are taken together")
        for file in files:
            yield from _read_docbin(file, vocab)
    else:
        corpus = read_quietly(path)
        notes += corpus.notes
        yield from (to_doc(sentence, vocab) for sentence in corpus)


def _read_docbin(path: Path, vocab: Vocab) -> Iterator[Doc]:
    data = read_bytes(path)
    try:
        yield from filter(len, DocBin().from_bytes(data).get_docs(vocab))
    except (ValueError, KeyError, TypeError, zlib.error):
        raise InputError("not a whole .spacy file; convert the corpus again", path) from None


def to_doc(sentence: Sentence, vocab: Vocab) -> Doc:
    doc = Doc(vocab, words=list(sentence.text), spaces=[False] * len(sentence.text))
    unknown = [doc[start:end] for start, end in sentence.unknown]
    doc.set_ents([Span(doc, *span) for span in sentence.spans], missing=unknown)
    return doc
