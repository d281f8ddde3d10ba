"""Thinc shims and the registered architectures."""
