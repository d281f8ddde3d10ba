"""Plain text: one article with a few lines about it at the top, or a headline on each line."""

import re
from collections.abc import Iterator

from ...chinese.dates import read_timestamp
from ...errors import InputError
from ...io.column_names import key
from ...io.decoding import decode
from ...io.tables.headerless import LONGEST_TITLE
from ..article import Article, Skipped
from .fields import FIELD_NAMES, Layout, make_article

_LABELLED = re.compile(r"[【\[]?([^:：】\]]{2,14})[】\]:：]+\s*(.*)")
_ROLES = {name: role for role, names in FIELD_NAMES.items() for name in names}
_HEADER_LINES = 6
_FEWEST_HEADLINES = 4
_HEADLINE = re.compile(f"[^。]{{5,{LONGEST_TITLE}}}(?<![，,、：:；;.])")


def text_articles(data: bytes, source: str, layout: Layout) -> Iterator[Article | Skipped]:
    text = decode(data, source)
    if "\0" in text[:1000]:
        raise InputError("not a text file; save it as plain text", source)
    lines = list(filter(None, map(str.strip, text.splitlines())))
    if layout.lines or _are_headlines(lines):
        for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
            if line.strip():
                title, body = ("", line) if layout.lines else (line, "")
                place = f"{source}:{number}"
                yield make_article(place, body, title=title, date="", url="", order=None)
        return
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


def _are_headlines(lines: list[str]) -> bool:
    """Prose has full stops, however it is wrapped, and only an article has a date of its own."""
    if len(lines) < _FEWEST_HEADLINES or sum(map(len, lines)) < 7 * len(lines):
        return False
    roles = {_header_field(line, may_be_title=True)[0] for line in lines[:_HEADER_LINES]}
    others = sum(not _HEADLINE.fullmatch(line) for line in lines)
    stops = sum("。" in line for line in lines)
    return not roles & {"date", "url"} and max(10 * others, 25 * stops) < len(lines)


def _header_field(line: str, *, may_be_title: bool) -> tuple[str, str]:
    """What one of a text's first lines is: 标题：…, an address, a date, a title, or the body."""
    labelled = _LABELLED.fullmatch(line)
    if labelled and key(labelled[1]) in _ROLES:
        return _ROLES[key(labelled[1])], labelled[2]
    if re.fullmatch(r"https?://\S+", line):
        return "url", line
    is_short = len(line) <= LONGEST_TITLE and "。" not in line
    # A date with a source or a writer after it, but no headline that starts with a date.
    remark = re.sub(r"(来源|作者|记者|编辑)[:：].*|[\W\d年月日时分秒TZ]|[上下]午|星期.", "", line)
    if is_short and not remark and read_timestamp(line):
        return "date", line
    return ("title" if is_short and may_be_title else "body"), line
