"""spaCy's training format. spaCy is imported only when such a file is written or read."""

import zlib
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from ..io.console import progress
from ..io.files import read_bytes
from ..io.output import staged
from .reader_state import Reading
from .sentence import Sentence, Span

_MISSING = 0  # Token.ent_iob of a token that is not annotated


def write_docbin(sentences: Iterable[Sentence], path: Path) -> None:
    """One token per character, whitespace included, so that token i is character i."""
    from spacy import tokens
    from spacy.vocab import Vocab

    vocab = Vocab()
    docs = tokens.DocBin(attrs=["ENT_IOB", "ENT_TYPE"])
    for sentence in progress(sentences, f"Writing {path.name}", unit="sentences"):
        doc = tokens.Doc(vocab, words=list(sentence.text), spaces=[False] * len(sentence.text))
        doc.set_ents(
            [tokens.Span(doc, start, end, label) for start, end, label in sentence.spans],
            missing=[doc[start:end] for start, end in sentence.unknown],
        )
        docs.add(doc)
    with staged(path) as draft:
        docs.to_disk(draft)


def read_docbin(reading: Reading) -> Iterator[Sentence]:
    """A document's number stands in for a line number."""
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    reading.layout = "DocBin"
    data = read_bytes(reading.path)
    try:
        docs = list(DocBin().from_bytes(data).get_docs(Vocab()))
    except (ValueError, KeyError, TypeError, zlib.error):
        raise reading.error("not a whole .spacy file; convert the corpus again") from None
    for number, doc in enumerate(docs, 1):
        if any(doc.spans.values()):
            reading.note("documents whose doc.spans are not used", number)
        runs = groupby(doc, lambda token: token.ent_iob == _MISSING)
        unknown = [list(run) for is_missing, run in runs if is_missing]
        yield Sentence(
            doc.text,
            tuple(Span(ent.start_char, ent.end_char, ent.label_) for ent in doc.ents),
            tuple((run[0].idx, run[-1].idx + len(run[-1].text_with_ws)) for run in unknown),
        )
