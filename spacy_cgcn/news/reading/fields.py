"""From a record's named fields to an article."""

import html
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from ...io.tables.header import fold
from ..article import Article, Skipped
from .published import published_in_address, read_published

MAX_ARTICLE_CHARACTERS = 1_000_000

# In order of preference.
_USUAL = {
    "title": "title 标题 標題 题目 题名 新闻标题 文章标题 headline contenttitle newstitle",
    "body": "body content 正文 内容 內容 內文 text 文本 全文 新闻正文 新闻内容 文章内容 文章正文 "
    "正文内容 微博正文 articlebody maintext fulltext newscontent encoded description 摘要 summary",
    "date": "published 发布时间 发布日期 发表时间 发表日期 發布時間 發佈時間 publishtime "
    "publishdate publishedat pubdate pubtime datepublished datetime datatime date 日期 time "
    "时间 時間 新闻时间 报道时间 createdat timestamp updated",
    "url": "url 链接 网址 連結 網址 原文链接 文章链接 新闻链接 link href",
}
FIELD_NAMES = {role: names.split() for role, names in _USUAL.items()}

_MISSING = {"", "nan", "null", "none", "n/a", "#n/a", "na", "nat", "-", "无"}
_MARKUP = re.compile(r"</?(?:p|br|div|span|img|a|em|strong|b|font|section)\b[^<>]*>", re.IGNORECASE)
_UNSTORABLE = re.compile("[\ud800-\udfff\x00-\x08\x0e-\x1f\ufeff]")
_ENTITY = re.compile(r"&#?\w{2,8};")
_LONGER_THAN_A_NOTE = 80


@dataclass(frozen=True, kw_only=True)
class Layout:
    """Where the inputs keep things, if not under a usual name."""

    title: str | None = None
    body: str | None = None
    date: str | None = None
    url: str | None = None
    date_order: str | None = None  # ymd, dmy or mdy
    sheet: str | None = None
    lines: bool = False  # A text file holds an article on each line.

    def names(self, role: str) -> list[str]:
        given = getattr(self, role)
        return ([key(given)] if given else []) + FIELD_NAMES[role]


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """pub_date, Pub Date and pubDate are one name."""
    return fold(name).replace("_", "").replace("-", "")


def from_record(record: Mapping[str, str], source: str, layout: Layout) -> Article | Skipped:
    fields = {key(name): value for name, value in reversed(list(record.items()))}
    found = {role: [fields[n] for n in layout.names(role) if n in fields] for role in FIELD_NAMES}
    title, body, date, url = (_first_filled(found[role]) for role in FIELD_NAMES)
    if not found["body"]:
        # Taking the title alone would quietly lose a body that has an unusual name.
        known = {name for role in FIELD_NAMES for name in layout.names(role)}
        others = [value for name, value in fields.items() if name not in known]
        if not found["title"] or any(map(_is_prose, others)):
            names = ", ".join(name[:30] for name in list(record)[:30])
            return Skipped(source, f"no usual name for the body; give --body one of: {names}")
    named = (role for role in FIELD_NAMES if key(getattr(layout, role) or "\0") in fields)
    article = make_article(source, body, title=title, date=date, url=url, order=layout.date_order)
    return article._replace(named_fields=tuple(named)) if isinstance(article, Article) else article


def _first_filled(values: list[str]) -> str:
    return next((value for value in values if value.strip().lower() not in _MISSING), "")


def _is_prose(value: str) -> bool:
    if "://" in value[:12]:
        return False
    return len(value) > _LONGER_THAN_A_NOTE or "。" in value


def make_article(
    source: str, body: str, *, title: str, date: str, url: str, order: str | None
) -> Article | Skipped:
    if len(title) + len(body) >= MAX_ARTICLE_CHARACTERS:
        return Skipped(source, "longer than the limit of a million characters; split it")
    title, body = " ".join(_plain(title).split()), _plain(body)
    if not re.search(r"\w", title + body):
        return Skipped(source, "no text")
    url, date = (_UNSTORABLE.sub("", field).strip().strip("'\"") for field in (url, date))
    published = read_published(date, order) if date else None
    return Article(
        source=source,
        body=body,
        title=title or None,
        url=url or None,
        published=published or published_in_address(url),
        unread_date=date[:40] if date and not published else None,
    )


def _plain(text: str) -> str:
    """Without markup, indents and empty lines."""
    text = _UNSTORABLE.sub("", text)
    if _MARKUP.search(text):
        from lxml.html import fragment_fromstring

        tree = fragment_fromstring(f"<div>{_MARKUP.sub(_with_break, text)}</div>", "div")
        for hidden in list(tree.iter("script", "style")):
            hidden.drop_tree()
        text = tree.text_content()
    else:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return "\n".join(filter(None, map(str.strip, text.splitlines())))


def _with_break(tag: re.Match[str]) -> str:
    return f"\n{tag[0]}" if re.match(r"(?i)</?(p|br|div|section)\b", tag[0]) else tag[0]
