"""The two papers' experiments: their variants, the runs, and the page of results."""
