"""The statistics, each on plain arrays."""
