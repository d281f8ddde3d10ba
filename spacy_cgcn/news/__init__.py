"""From a crawl of news to event records."""

from .events.event import find_event
from .processing import Summary, process_news
from .reading.fields import Layout
from .screen import Screen

__all__ = ["Layout", "Screen", "Summary", "find_event", "process_news"]
