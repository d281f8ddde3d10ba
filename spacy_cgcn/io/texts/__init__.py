"""Texts to tag, from files, folders and standard input."""

from .inputs import STDIN, find_files, read_texts
from .text import Layout, Text

__all__ = ["STDIN", "Layout", "Text", "find_files", "read_texts"]
