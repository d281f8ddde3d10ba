"""From articles to event records, and from those to competitions."""
