"""Articles in XML: one to a file, a list of records, or a feed."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from ...io.column_names import key
from ...io.files.content import UNDECODABLE, decode_blocks
from ..article import Article, Skipped
from .fields import Layout, from_record

_DECLARATION = re.compile(r"\s*<\?xml[^>]*\?>")
_CDATA_OR_FAULT = re.compile(
    r"<!\[CDATA\[(?:.*?\]\]>|.*)|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)", re.DOTALL
)
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")
_TAG = re.compile(r"<(/?)([^\s<>/?!]+)[^<>]*?(/?)>")
_ENTITIES_REFUSED = "declares XML entities, which can expand without limit; remove the DOCTYPE"


def xml_articles(data: bytes, source: str, layout: Layout) -> Iterator[Article | Skipped]:
    # Decoded here, because expat knows no GBK and a declaration is often wrong.
    text = "".join(filter(None, decode_blocks([data], source)))
    try:
        elements: list[Element | None] = list(_records(_parse(text), layout))
    except DefusedXmlException:
        yield Skipped(source, _ENTITIES_REFUSED)
        return
    except ParseError:
        elements = list(_salvage(text, layout)) or [None]
    for number, element in enumerate(elements, 1):
        name = source if len(elements) == 1 else f"{source}#{number}"
        if element is None:
            yield Skipped(name, "damaged XML: the article is cut off or garbled; crawl it again")
        else:
            yield from_record(_fields(element, layout), name, layout)


def _parse(text: str) -> Element:
    if UNDECODABLE in text:
        raise ParseError
    if declaration := _DECLARATION.match(text):
        text = text[declaration.end() :]
    # Crawlers that print their XML leave bare ampersands and control characters in it.
    mended = _CDATA_OR_FAULT.sub(lambda m: "&amp;" if m[0] == "&" else m[0], text)
    root: Element = fromstring(_CONTROL.sub("", mended))
    return root


def _name(element: Element) -> str:
    return key(element.tag.rpartition("}")[2])


def _records(root: Element, layout: Layout) -> list[Element]:
    """The innermost elements that have a body or, for want of any, a title."""
    bodies = set(layout.names("body"))
    for names in (bodies, set(layout.names("title"))):
        holding: set[Element] = set()
        records = []
        for element in reversed(list(root.iter())):
            if any(child in holding for child in element):
                holding.add(element)
            elif _name(element) not in bodies and names & _own_names(element):
                holding.add(element)
                records.append(element)
        if records:
            return _with_empty_siblings(root, records[::-1])
    return [root]


def _own_names(element: Element) -> set[str]:
    return {*map(_name, element), *map(key, element.attrib)}


def _with_empty_siblings(root: Element, records: list[Element]) -> list[Element]:
    """A record without a body still has to be counted."""
    tags, chosen = {record.tag for record in records}, set(records)
    parents = [parent for parent in root.iter() if any(child in chosen for child in parent)]
    chosen.update(child for parent in parents for child in parent if child.tag in tags)
    return [element for element in root.iter() if element in chosen]


def _fields(record: Element, layout: Layout) -> dict[str, str]:
    fields, bodies = dict(record.attrib), layout.names("body")
    known = {name for role in ("title", "body", "date", "url") for name in layout.names(role)}
    for element in [*record, *record.iter()]:
        name = _name(element)
        if name in fields or (len(element) and name not in known):
            continue
        if name in bodies:
            # A body may come as paragraphs, or as several elements of one name.
            parts = record.findall(element.tag) or [element]
            for inner in (inner for part in parts for inner in part):
                inner.tail = ("\n" if _name(inner) in ("p", "br") else "") + (inner.tail or "")
            fields[name] = "\n".join("".join(part.itertext()) for part in parts)
        else:
            fields[name] = "".join(element.itertext()) or element.get("href", "")
    return fields


def _salvage(text: str, layout: Layout) -> Iterator[Element | None]:
    """Each record that is whole in itself, and None for each that is not.

    That covers a file cut short, one without a root, and one written over a longer one. Damage
    inside a record is never patched over, since the rest of it may be another article's text.
    """
    tag = _record_tag(text, layout)
    if tag is None:
        return
    starts = [found.start() for found in re.finditer(rf"<{re.escape(tag)}[\s>]", text)]
    for start, limit in zip(starts, [*starts[1:], len(text)], strict=False):
        record, closing, _ = text[start:limit].partition(f"</{tag}>")
        try:
            yield _parse(record + closing)
        except (ParseError, DefusedXmlException):
            yield None


def _record_tag(text: str, layout: Layout) -> str | None:
    """The element that is open when the first title or body starts."""
    if feed := re.search(r"<(item|entry)[\s>]", text):
        return feed[1]
    names = {*layout.names("title"), *layout.names("body")}
    opened: list[str] = []
    for closing, tag, empty in _TAG.findall(text[: 1 << 16]):
        if closing:
            del opened[-1:]
        elif key(tag) in names:
            return opened[-1] if opened else None
        elif not empty:
            opened.append(tag)
    return None
