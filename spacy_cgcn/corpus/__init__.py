"""Labelled corpora, in the layouts that people have on disk."""

from .conversion import convert
from .corpus import Corpus
from .read import read_corpus
from .sentence import Sentence, Span

__all__ = ["Corpus", "Sentence", "Span", "convert", "read_corpus"]
