"""Characters, numbers, dates and places as Chinese writes them. Needs neither spaCy nor torch."""
