"""From tokens with BIO, BMES, BIOES or BILUO tags to text and spans."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from ..reader_state import Fault, Reading, quote
from ..sentence import Sentence, Span

UNKNOWN_TAGS = ("?", "？", "-")  # "-" is spaCy's own mark for missing annotation.
_ROLES = {"B": "B", "I": "I", "M": "I", "E": "E", "L": "E", "S": "S", "U": "S", "W": "S"}
_LETTER_FIRST = re.compile(r"(?P<letter>[BIMELSUW])[-_](?P<label>[^\s,;]+)", re.IGNORECASE)
_LETTER_LAST = re.compile(r"(?P<label>[^\s,;/]+)[-_](?P<letter>[BIMELSUW])")
_LATIN_JOINT = re.compile(r"[A-Za-zÀ-ÖØ-öø-ɏ]{2}")


class Token(NamedTuple):
    text: str
    tag: str
    line: int


class Tag(NamedTuple):
    letter: str
    role: str  # B begins, I continues, E ends, S stands alone, O is outside, ? is unknown
    label: str


@lru_cache(maxsize=4096)
def parse_tag(tag: str) -> Tag | None:
    if tag in ("O", "o", "0"):  # A well-known copy of MSRA has zeros.
        return Tag("O", "O", "")
    if tag in UNKNOWN_TAGS:
        return Tag("?", "?", "")
    if match := _LETTER_FIRST.fullmatch(tag) or _LETTER_LAST.fullmatch(tag):
        letter = match["letter"].upper()
        return Tag(letter, _ROLES[letter], match["label"])
    return None


def mostly_tags(cells: Sequence[str]) -> bool:
    return 2 * sum(parse_tag(cell) is not None for cell in cells) > len(cells)


def choose_scheme(tags: Counter[str], reading: Reading) -> str:
    """The scheme that most entities follow, so that a stray tag is reported where it stands."""
    letters: Counter[str] = Counter()
    for tag, count in tags.items():
        if parsed := parse_tag(tag):
            letters[parsed.letter] += count
    ends, singles = letters["E"] + letters["L"], letters["S"] + letters["U"] + letters["W"]
    has_ends = 2 * ends >= letters["B"] and ends + singles > 0
    if not has_ends and letters["I"] >= letters["M"]:
        return "IOB1" if reading.options.iob1 else "BIOS" if singles else "BIO"
    if letters["L"] + letters["U"] > letters["E"] + letters["S"]:
        return "BILUO"
    return "BIOES" if letters["I"] > letters["M"] else "BMES"


def decode_tags(tokens: Sequence[Token], scheme: str, reading: Reading) -> Sentence:
    return join_tokens(tokens, list(_entities(tokens, scheme, reading)), reading)


def join_tokens(
    tokens: Sequence[Token], entities: Iterable[Span], reading: Reading, *, words: bool = True
) -> Sentence:
    """Join tokens into text; `entities` count tokens, and the result counts characters.

    Splitting into `words` loses the space in New York, so it is put back.
    """
    pieces, starts, ends = [], [], []
    before, length = "", 0
    for text, _, line in tokens:
        if words and len(before) + len(text) > 2 and _LATIN_JOINT.match(before[-1:] + text[0]):
            pieces.append(" ")
            length += 1
            reading.note("spaces put between Latin words", line)
        pieces.append(text)
        starts.append(length)
        length += len(text)
        ends.append(length)
        before = text
    spans = tuple(Span(starts[first], ends[last - 1], label) for first, last, label in entities)
    unknown: list[tuple[int, int]] = []
    for i, token in enumerate(tokens):
        if token.tag in UNKNOWN_TAGS:
            joins = i and unknown and unknown[-1][1] == ends[i - 1]
            unknown.append((unknown.pop()[0] if joins else starts[i], ends[i]))
    return Sentence("".join(pieces), spans, tuple(unknown))


def _entities(tokens: Sequence[Token], scheme: str, reading: Reading) -> Iterator[Span]:
    """Entities in token positions. A repair ends an entity where its tags stop agreeing."""
    needs_end = scheme in ("BMES", "BIOES", "BILUO")
    start, label = 0, ""
    for i, token in enumerate([*tokens, Token("", "O", tokens[-1].line)]):
        if not label and token.tag == "O":
            continue
        tag = parse_tag(token.tag)
        if token.tag == "0":
            reading.note("zeros read as the tag O", token.line)
        if tag is None:
            raise Fault(f"{quote(token.tag)} is not a tag such as B-LOC, O or ?", token.line)
        continues = tag.role in "IE" and tag.label == label
        if tag.role in "IE" and not continues and scheme != "IOB1":
            before = f"follows {tokens[i - 1].tag}" if i else "starts a sentence"
            hint = "--iob1 (if entities start with I-) or --on-error repair (or skip)"
            problem = f"{token.tag} {before}, with no B-{tag.label} to continue"
            _ill_formed(problem, token, reading, hint if scheme == "BIO" else "")
        elif label and not continues and needs_end:
            last = tokens[i - 1]
            _ill_formed(f"{last.tag} leaves its entity without an end tag", last, reading)
        if label and not continues:
            yield Span(start, i, label)
        if not continues:
            start, label = i, tag.label
        if tag.role in "ES":
            yield Span(start, i + 1, label)
            label = ""


def _ill_formed(problem: str, token: Token, reading: Reading, hint: str = "") -> None:
    reading.repair(problem, token.line, done="ill-formed tags repaired", hint=hint)
