"""Labelled corpora, in the layouts that people have on disk."""
