"""From event records to competitions, the rows of events.csv."""
