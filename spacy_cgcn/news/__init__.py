"""From a crawl of news to event records."""

from .events import find_event
from .fields import Layout
from .running import Summary, process_news
from .screen import Screen

__all__ = ["Layout", "Screen", "Summary", "find_event", "process_news"]
