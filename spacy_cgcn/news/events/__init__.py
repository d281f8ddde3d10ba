"""From an article to its event record."""
