"""Networks in plain torch: nothing here knows spaCy or text."""
