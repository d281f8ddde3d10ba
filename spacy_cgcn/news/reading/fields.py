"""From a record's named fields to an article."""

import html
import re
from collections.abc import Mapping
from dataclasses import dataclass

from ...chinese.dates import read_timestamp
from ...io.column_names import DATE_NAMES, PART_NAMES, TEXT_NAMES, TITLE_NAMES, URL_NAMES, key
from ..article import Article, Skipped
from .published import published_in_address

MAX_ARTICLE_CHARACTERS = 1_000_000

FIELD_NAMES = {
    "title": list(TITLE_NAMES),
    # Beside a title, a field such as 评论 is not the article.
    "body": [name for name in TEXT_NAMES if name not in PART_NAMES],
    "date": list(DATE_NAMES),
    "url": list(URL_NAMES),
}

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


def from_record(record: Mapping[str, str], source: str, layout: Layout) -> Article | Skipped:
    fields = {key(name): value for name, value in reversed(list(record.items()))}
    found = {role: [fields[n] for n in layout.names(role) if n in fields] for role in FIELD_NAMES}
    if not found["title"] and not found["body"]:
        found["body"] = [fields[name] for name in PART_NAMES if name in fields]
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
    published = read_timestamp(date, order) if date else None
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
