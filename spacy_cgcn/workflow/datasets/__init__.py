"""The corpora: where each comes from, and how it becomes DocBins."""
