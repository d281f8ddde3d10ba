"""Labelled texts in JSON, as annotation tools and data sets write them."""
