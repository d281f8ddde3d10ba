"""The report: one self-contained page, with its figures and tables as files."""

from .crawl.news_report import write_news_report
from .writing import write_report

__all__ = ["write_news_report", "write_report"]
