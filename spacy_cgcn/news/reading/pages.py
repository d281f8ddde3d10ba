"""A saved web page: its main text, title, publication time and address."""

import re
import warnings
from collections.abc import Iterator
from typing import Any

from ...chinese.dates import read_timestamp
from ...errors import InputError
from ...io.column_names import DATE_NAMES, key
from ...io.decoding import decode
from ..article import Article, Skipped
from .fields import Layout, make_article

MAX_PAGE_BYTES = 16 << 20

_PUBLISHED_METAS = {"article:publishedtime", "og:releasedate", "firstpublishedtime", *DATE_NAMES}
_CHANGED_METAS = {"dateupdate", "datemodified", "article:modifiedtime"}
_SITE_METAS = {"sitename", "og:sitename", "applicationname"}
_MONTH_AND_DAY = r" ?[-/.年] ?\d\d? ?[-/.月] ?\d\d?(?!\d)日?"
_CLOCK = r"\s*\d\d?[:：]\d\d(?::\d\d)?"
_STAMP = re.compile(rf"(?<!\d)(?:19|20)\d\d{_MONTH_AND_DAY}{_CLOCK}")
# After a Chinese label the year comes first, also where it has two digits.
_LABELLED_STAMP = re.compile(
    rf"(?:发[布表]|發[布佈表])(?:时间|時間|日期|于)\s*[:：]?\s*(?:20)?(\d\d{_MONTH_AND_DAY}(?:{_CLOCK})?)"
)
_SHORT_DATE = re.compile(r"(?<![\d/.-])(\d\d)([-/.])(\d\d?)\2(\d\d?)(?![\d/.-])")
# WeChat shows 昨天 or nothing, and keeps the time in a script.
_SCRIPT_TIME = re.compile(r"""\bvar\s+(?:ct|create_time|oriCreateTime)\s*=\s*["']?(1\d{9})(?!\d)""")
_SAVED_FROM = re.compile(r"saved from url=\(\d+\)(\S+)")


def html_articles(data: bytes, source: str, layout: Layout) -> Iterator[Article | Skipped]:
    with warnings.catch_warnings(action="ignore"):  # About proxies, which are never used here.
        import trafilatura

    if len(data) > MAX_PAGE_BYTES:
        raise InputError("a page larger than the limit of 16 MiB; save its text alone", source)
    markup = decode(data, source)
    tree = trafilatura.load_html(markup if "<html" in markup.lower() else f"<html>{markup}</html>")
    if tree is None:
        raise InputError("not a web page; save it again", source)
    metas: dict[str, str] = {}
    for meta in tree.iter("meta"):
        name = key(meta.get("property") or meta.get("name") or meta.get("itemprop") or "")
        metas[name] = metas.get(name) or _one_line(meta.get("content", ""))
    # Looked up first, because the extraction prunes the tree.
    shown = " ".join(tree.xpath("//body//text()[not(parent::script or parent::style)]"))
    headings = [_one_line(element.text_content()) for element in tree.iter("h1", "h2", "h3")]
    window_title = _one_line(tree.findtext(".//title") or "")
    # The library's wider search would settle for a copyright year.
    options = {"extensive_search": False, "original_date": True}
    page: Any = trafilatura.bare_extraction(
        tree, with_metadata=True, include_comments=False, date_extraction_params=options
    )
    if page is None or not page.text:
        raise InputError("no article found in the page", source)
    title = _title(_one_line(page.title or ""), metas, headings, window_title)
    saved = _SAVED_FROM.search(markup[:1000])
    dates = _dates(metas, markup, shown, page.date or "")
    yield make_article(
        source,
        page.text.removeprefix(f"{page.title}\n").removeprefix(f"{title}\n"),
        title=title,
        date=next(filter(read_timestamp, dates), ""),
        url=page.url or (saved[1] if saved else ""),
        order=layout.date_order,
    )


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _title(extracted: str, metas: dict[str, str], headings: list[str], window_title: str) -> str:
    """The library's title, unless that is the site's name or was cut at an unescaped quote."""
    own = [text for text in headings if text and text not in map(metas.get, _SITE_METAS)]
    in_window = [text for text in own if window_title.startswith(text)]
    # The guidelines for government sites require this tag.
    title = metas.get("articletitle") or extracted
    if metas.get("og:title") == "" or title in map(metas.get, _SITE_METAS):
        return max(in_window, key=len, default=re.split(r"_|\s[-|–—]\s", window_title)[0]) or title
    if not metas.get("articletitle") and not window_title.startswith(title):
        # A logo is often the first heading, and the window's title ends with the site's name.
        is_logo = title in headings[:1] and title != metas.get("og:title")
        title = (
            max((t for t in in_window if len(t) > 5), key=len, default=title) if is_logo else title
        )
    whole = [*own, re.split(r"_|\s[-|–—]\s", window_title)[0]]
    return next((text for text in whole if text.startswith((f'{title}"', f"{title}'"))), title)


def _dates(metas: dict[str, str], markup: str, shown: str, extracted: str) -> Iterator[str]:
    """Candidates for the publication time, the most trusted first."""
    yield from (value for name, value in metas.items() if name in _PUBLISHED_METAS)
    if found := _SCRIPT_TIME.search(markup):
        yield found[1]
    if found := _LABELLED_STAMP.search(shown):
        yield f"20{found[1]}"
    if found := _STAMP.search(shown):
        yield found[0]
    # The library reads 19-04-12 as a day in 2012.
    day_first = {f"{y:0>2}-{m:0>2}-{d}" for d, _, m, y in _SHORT_DATE.findall(shown)}
    if extracted[2:] not in day_first:
        yield extracted
    yield from (value for name, value in metas.items() if name in _CHANGED_METAS)
