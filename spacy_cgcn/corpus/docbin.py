"""Writing sentences as spaCy's training format. The only module here that needs spaCy."""

from collections.abc import Iterable
from pathlib import Path

from ..files import staged
from ..progress import progress
from .sentence import Sentence


def write_docbin(sentences: Iterable[Sentence], path: Path) -> None:
    """One token per character, whitespace included, so that token i is character i."""
    from spacy.tokens import Doc, DocBin, Span
    from spacy.vocab import Vocab

    vocab = Vocab()
    docs = DocBin(attrs=["ENT_IOB", "ENT_TYPE"])
    for sentence in progress(sentences, f"Writing {path.name}", unit="sentences"):
        doc = Doc(vocab, words=list(sentence.text), spaces=[False] * len(sentence.text))
        doc.set_ents(
            [Span(doc, start, end, label) for start, end, label in sentence.spans],
            missing=[doc[start:end] for start, end in sentence.unknown],
        )
        docs.add(doc)
    with staged(path) as draft:
        docs.to_disk(draft)
