"""Looking into a tagger's character graph."""
