"""From a CSV or xlsx file to records."""
