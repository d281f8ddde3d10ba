"""Boundaries, and what is drawn on them."""
