"""Files that hold one article: a saved web page, or plain text."""

import re
from collections.abc import Iterator

from ...errors import InputError
from ...io.decoding import decode
from ..article import Article, Skipped
from .fields import FIELD_NAMES, Layout, key, make_article
from .published import YEAR_FIRST, read_published

MAX_PAGE_BYTES = 16 << 20

_LABELLED = re.compile(r"[【\[]?([^:：】\]]{2,14})[】\]:：]+\s*(.*)")
_ROLES = {name: role for role, names in FIELD_NAMES.items() for name in names}
_HEADER_LINES = 6
_LONGEST_TITLE = 80
_STAMP = re.compile(YEAR_FIRST.pattern + r"日?\s*\d\d?[:：]\d\d(?::\d\d)?")
_META_DATES = {
    "article:publishedtime",
    "og:releasedate",
    "firstpublishedtime",
    *FIELD_NAMES["date"],
}
_SAVED_FROM = re.compile(r"saved from url=\(\d+\)(\S+)")


def html_articles(data: bytes, source: str, layout: Layout) -> Iterator[Article | Skipped]:
    import trafilatura

    if len(data) > MAX_PAGE_BYTES:
        raise InputError("a page larger than the limit of 16 MiB; save its text alone", source)
    markup = decode(data, source)
    tree = trafilatura.load_html(markup if "<html" in markup.lower() else f"<html>{markup}</html>")
    if tree is None:
        raise InputError("not a web page; save it again", source)
    metas = [
        meta.get("content", "")
        for meta in tree.iter("meta")
        if key(meta.get("property") or meta.get("name") or meta.get("itemprop") or "")
        in _META_DATES
    ]
    # The library's own search would settle for a copyright year, and it drops the time of day.
    shown = _STAMP.search(" ".join(tree.xpath("//body//text()[not(parent::script)]")))
    options = {"extensive_search": False, "original_date": True}
    page = trafilatura.bare_extraction(
        tree, with_metadata=True, include_comments=False, date_extraction_params=options
    )
    if page is None or isinstance(page, dict) or not page.text:
        raise InputError("no article found in the page", source)
    title, saved = page.title or "", _SAVED_FROM.search(markup[:1000])
    dates = [*metas, shown[0] if shown else "", page.date or ""]
    yield make_article(
        source,
        page.text.removeprefix(f"{title}\n"),
        title=title,
        date=next(filter(read_published, dates), ""),
        url=page.url or (saved[1] if saved else ""),
        order=layout.date_order,
    )


def text_articles(data: bytes, source: str, layout: Layout) -> Iterator[Article | Skipped]:
    text = decode(data, source)
    if "\0" in text[:1000]:
        raise InputError("not a text file; save it as plain text", source)
    if layout.lines:
        for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
            if line.strip():
                yield make_article(
                    f"{source}:{number}", line, title="", date="", url="", order=None
                )
        return
    lines = list(filter(None, map(str.strip, text.splitlines())))
    fields = {"title": "", "date": "", "url": ""}
    rest: list[str] = []
    for line in lines[:_HEADER_LINES]:
        role, value = _header_field(line, may_be_title=not rest and len(lines) > 1)
        if role == "body" or fields[role]:
            rest.append(value if role == "body" else line)
        else:
            fields[role] = value
    body = "\n".join(rest + lines[_HEADER_LINES:])
    yield make_article(source, body, **fields, order=layout.date_order)


def _header_field(line: str, *, may_be_title: bool) -> tuple[str, str]:
    """What one of a text's first lines is: 标题：…, an address, a date, a title, or the body."""
    labelled = _LABELLED.fullmatch(line)
    if labelled and key(labelled[1]) in _ROLES:
        return _ROLES[key(labelled[1])], labelled[2]
    if re.fullmatch(r"https?://\S+", line):
        return "url", line
    is_short = len(line) <= _LONGEST_TITLE and "。" not in line
    # A date with a source or a writer after it, but no headline that starts with a date.
    remark = re.sub(r"(来源|作者|记者|编辑)[:：].*|[\W\d年月日时分秒TZ]|[上下]午|星期.", "", line)
    if is_short and not remark and read_published(line):
        return "date", line
    return ("title" if is_short and may_be_title else "body"), line
