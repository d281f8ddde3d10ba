"""The parts of the report that are about a crawl of news."""
