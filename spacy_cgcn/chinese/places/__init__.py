"""From a place's name to an administrative unit."""
