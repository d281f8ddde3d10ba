"""From the files of a crawl to articles."""
