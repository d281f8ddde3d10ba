"""A student's examples: the corpus's own, and further text that a teacher has labelled."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.language import Language

from ..corpus.corpus import say
from ..corpus.docbin import write_docbin
from ..corpus.read import read_quietly
from ..corpus.sentence import Sentence, Span
from ..errors import InputError
from ..features.alphabet import fold
from ..files import staged
from ..pipeline.windows import sentences
from ..progress import progress
from ..texts import Layout, find_files, read_texts
from .overlap import HeldOut, letters_of
from .prepare import STUDENT_EXAMPLES

GATHERED = "gathered.txt"
# spaCy holds every training example in memory.
MAX_GATHERED_CHARACTERS = 10_000_000
# A shorter held-out sentence, such as 是的, turns up inside others by chance.
_SHORTEST_QUOTATION = 6
_TAUGHT_PER_LABELLED = 2


def gather(source: Path, corpus: Path) -> None:
    """Write each sentence of `source` once, unless the corpus has it or it quotes dev or test."""
    if not source.exists():
        raise InputError("no such file or folder; give your text as --vars.unlabelled", source)
    scored = _letters(corpus / "dev.spacy") | _letters(corpus / "test.spacy")
    held_out = HeldOut(letters for letters in scored if len(letters) >= _SHORTEST_QUOTATION)
    taken = scored | _letters(corpus / "train.spacy") | {""}
    texts = (text.text for text in read_texts(find_files([source]), Layout()) if text)
    kept, size, left_out = [], 0, 0
    for sentence in progress(_sentences(texts), "Gathering", unit="sentences"):
        if (letters := letters_of(fold(sentence))) in taken or held_out.found_in(letters):
            left_out += 1
            continue
        taken.add(letters)
        kept.append(sentence)
        if (size := size + len(sentence)) > MAX_GATHERED_CHARACTERS:
            limit = f"{MAX_GATHERED_CHARACTERS:,} characters"
            raise InputError(f"more than the limit of {limit}; give a part of it", source)
    if not kept:
        raise InputError("has no sentence that the corpus lacks; give other text", source)
    with staged(corpus / GATHERED) as draft:
        draft.write_bytes("\n".join(kept).encode())
    say(f"{corpus / GATHERED}: {len(kept):,} sentences, {size:,} characters")
    say(f"Left out as repeats or as the corpus's own: {left_out:,}")


def teach(teacher: Language, corpus: Path) -> None:
    """The labelled examples are repeated, so that the teacher's do not drown them."""
    if not (corpus / GATHERED).is_file():
        raise InputError("no such file; run the gather step first", corpus / GATHERED)
    labelled = _read(corpus / "train.spacy")
    texts = (corpus / GATHERED).read_bytes().decode().split("\n")
    taught = [
        Sentence(doc.text, tuple(Span(e.start_char, e.end_char, e.label_) for e in doc.ents))
        for doc in teacher.pipe(progress(texts, "Labelling", unit="sentences"), batch_size=512)
    ]
    ratio = sum(map(len, texts)) / sum(len(sentence.text) for sentence in labelled)
    copies = max(1, round(ratio / _TAUGHT_PER_LABELLED))
    write_docbin(labelled * copies + taught, corpus / STUDENT_EXAMPLES)
    entities = sum(len(sentence.spans) for sentence in taught)
    say(f"The teacher found {entities:,} entities; copies of the corpus beside them: {copies}")


def _read(path: Path) -> list[Sentence]:
    if not path.is_file():
        raise InputError("no such file; run the convert step first", path)
    return list(read_quietly(path))


def _letters(path: Path) -> set[str]:
    texts = (example.text for example in _read(path))
    return {letters_of(fold(sentence)) for sentence in _sentences(texts)}


def _sentences(texts: Iterable[str]) -> Iterator[str]:
    """Cut where the tagger cuts."""
    for text in texts:
        yield from (text[start:end] for start, end in sentences(fold(text)))
