"""Tagging many texts: the functions behind `cgcn extract`."""

from .extracting import extract, extract_files

__all__ = ["extract", "extract_files"]
