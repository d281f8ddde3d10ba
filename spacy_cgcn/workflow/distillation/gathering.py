"""The sentences without labels that teachers score for a student."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from ...chinese.alphabet import fold
from ...chinese.sentences import sentences
from ...corpus.read import read_quietly
from ...errors import InputError
from ...io.console import note, progress, say
from ...io.output import staged
from ...io.texts import Layout, find_files, read_texts
from ..datasets.overlap import ScoredText, letters_of
from ..datasets.public_text import public_text
from ..datasets.sources import DOWNLOADS

GATHERED = "gathered.txt"
PUBLIC = Path("public")
MAX_GATHERED_CHARACTERS = 50_000_000


def gather(source: Path, corpus: Path) -> None:
    """Write each sentence of `source` once, unless the corpus has it or it quotes dev or test."""
    public = source == PUBLIC and not source.exists()
    texts = public_text(corpus.name, DOWNLOADS, corpus) if public else _own_text(source)
    scored = ScoredText([*_texts(corpus / "dev.spacy"), *_texts(corpus / "test.spacy")])
    taken = {"", *(letters_of(fold(s)) for s in _sentences(_texts(corpus / "train.spacy")))}
    kept, size, left_out = [], 0, 0
    for sentence in progress(_sentences(texts), "Gathering", unit="sentences"):
        if (letters := letters_of(fold(sentence))) in taken or scored.quoted_in(sentence):
            left_out += 1
            continue
        taken.add(letters)
        kept.append(sentence)
        if (size := size + len(sentence)) > MAX_GATHERED_CHARACTERS:
            limit = f"{MAX_GATHERED_CHARACTERS:,} characters"
            raise InputError(f"more than the limit of {limit}; give a part of it", source)
    if not kept:
        raise InputError("has no sentence that the corpus lacks; give other text", source)
    with staged(corpus / GATHERED, [source]) as draft:
        draft.write_bytes("\n".join(kept).encode())
    say(f"{corpus / GATHERED}: {len(kept):,} sentences, {size:,} characters")
    note(f"Left out as repeats or as the corpus's own: {left_out:,}")


def _own_text(source: Path) -> Iterator[str]:
    if not source.exists():
        raise InputError("no such file or folder; give your text as --vars.unlabelled", source)
    return (text.text for text in read_texts(find_files([source]), Layout()) if text)


def _texts(path: Path) -> list[str]:
    if not path.is_file():
        raise InputError("no such file; run the convert step first", path)
    return [example.text for example in read_quietly(path)]


def _sentences(texts: Iterable[str]) -> Iterator[str]:
    """Cut where the tagger cuts."""
    for text in texts:
        yield from (text[start:end] for start, end in sentences(fold(text)))
