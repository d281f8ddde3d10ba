"""From a table, as people keep one, to records."""
