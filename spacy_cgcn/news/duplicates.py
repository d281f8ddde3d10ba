"""Finding the copies of an article: by its text, and by MinHash for edited ones."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple
from urllib.parse import urlsplit

import numpy as np
from datasketch import MinHash
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ..chinese.alphabet import fold, to_codes
from .article import Article
from .events.credits import without_credits

# The share of their five-character runs that two copies have in common (Jaccard).
SIMILARITY = 0.7
# Less will do for a page that was updated. An address alone is not enough: it may be a list's.
_SIMILARITY_AT_ONE_ADDRESS = 0.3

_SHINGLE = 5
_HASHES = 128
_BLOCK = 4096
# A shorter body, such as 见图 or 点击观看视频, does not identify an article without the title.
_SHORTEST_BODY = 40
_NOT_A_LETTER = re.compile(r"[\W_]+")
_TRACKING = re.compile(r"(utm_\w+|spm|from|share\w*|isappinstalled|wfr|fr|qq-pf-to)=")


class Fingerprint(NamedTuple):
    address: bytes | None
    text: bytes
    signature: bytes  # _HASHES numbers of 16 bits
    figures: int  # A bit for each number in the text.


def fingerprint(article: Article) -> Fingerprint:
    text = without_credits(fold(article.body))
    if len(_NOT_A_LETTER.sub("", text[:1000])) < _SHORTEST_BODY:
        text = fold(article.text)
    letters = _NOT_A_LETTER.sub("", text).lower() or text
    figures = sum({1 << _digest(number)[0] for number in re.findall(r"\d+", text)})
    address = _address(article.url)
    return Fingerprint(
        _digest(address) if address else None, _digest(letters), _signature(letters), figures
    )


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=12).digest()


def _address(url: str | None) -> str | None:
    """What identifies the page. A site's front page, or 无, is no article's address."""
    try:
        parts = urlsplit(url if url and "//" in url[:8] else f"//{url or ''}")
    except ValueError:
        return None
    query = sorted(pair for pair in parts.query.split("&") if pair and not _TRACKING.match(pair))
    route = parts.fragment if parts.fragment.startswith(("/", "!")) else ""
    page = "".join([parts.path.rstrip("/"), *(f"&{pair}" for pair in query), route])
    host = parts.netloc.lower().removeprefix("www.")
    return host + page if page and "." in host else None


@cache
def _empty_sketch() -> MinHash:
    return MinHash(num_perm=_HASHES, seed=1, hashfunc=int)


def _signature(letters: str) -> bytes:
    codes = to_codes(letters.ljust(_SHINGLE))
    shingles = np.zeros(len(codes) - _SHINGLE + 1, np.uint32)
    for shift in range(_SHINGLE):
        shingles = (shingles + codes[shift : shift + len(shingles)]) * np.uint32(0x9E3779B1)
    sketch = _empty_sketch().copy()
    for start in range(0, len(shingles), _BLOCK):
        sketch.update_batch(shingles[start : start + _BLOCK].tolist())
    return sketch.hashvalues.astype("<u2").tobytes()


class Copies:
    """Takes each article's fingerprint in turn, and then tells which is a copy of which."""

    def __init__(self) -> None:
        self._published: list[str] = []
        self._addresses: list[bytes | None] = []
        self._texts: dict[bytes, int] = {}
        self._last_text_at: dict[bytes, int] = {}
        self._pairs: list[tuple[int, int]] = []
        # One entry for each distinct text.
        self._owners: list[int] = []
        self._figures: list[int] = []
        self._signatures = bytearray()

    def add(self, found: Fingerprint, published: str | None) -> None:
        number = len(self._published)
        self._published.append(published or "unknown")  # Letters sort after digits.
        self._addresses.append(found.address)
        text = self._texts.setdefault(found.text, len(self._owners))
        if text == len(self._owners):
            self._owners.append(number)
            self._figures.append(found.figures)
            self._signatures += found.signature
        else:
            self._pairs.append((self._owners[text], number))
        if found.address:
            earlier = self._last_text_at.get(found.address, text)
            self._last_text_at[found.address] = text
            if earlier != text and self._is_update(earlier, text):
                self._pairs.append((self._owners[earlier], number))

    def _is_update(self, one: int, other: int) -> bool:
        size = 2 * _HASHES
        ours, theirs = (
            np.frombuffer(self._signatures[text * size : (text + 1) * size], "<u2")
            for text in (one, other)
        )
        is_alike = (ours == theirs).mean() >= _SIMILARITY_AT_ONE_ADDRESS
        return is_alike and not _differ_in_figures(self._figures[one], self._figures[other])

    def reprints(self, originals: list[int]) -> Counter[int]:
        """For each original, on how many other pages it stands. A page fetched twice is one."""
        pairs = enumerate(zip(originals, self._addresses, strict=True))
        pages = Counter(first for first, _ in {(f, address or n) for n, (f, address) in pairs})
        return Counter({first: count - 1 for first, count in pages.items() if count > 1})

    def originals(self) -> list[int]:
        """For each article, the number of its earliest copy, which may be its own."""
        count = len(self._published)
        pairs = np.array([*self._pairs, *self._near_pairs()], np.int64).reshape(-1, 2)
        links = coo_array((np.ones(len(pairs), bool), tuple(pairs.T)), shape=(count, count))
        groups = connected_components(links, directed=False)[1].tolist()
        earliest: dict[int, int] = {}
        for number in sorted(range(count), key=self._published.__getitem__):
            earliest.setdefault(groups[number], number)
        return [earliest[group] for group in groups]

    def _near_pairs(self) -> Iterator[tuple[int, int]]:
        signatures = np.frombuffer(self._signatures, "<u2").reshape(-1, _HASHES)
        similar: set[tuple[int, int]] = set()
        # Sorting a band of four hashes finds its buckets in a twentieth of an index's memory.
        for band in signatures.view("<u8").T:
            for left, right in _candidates(band):
                agree = (signatures[left] == signatures[right]).mean(axis=1) >= SIMILARITY
                similar.update(zip(left[agree].tolist(), right[agree].tolist(), strict=True))
        for one, other in similar:
            if not _differ_in_figures(self._figures[one], self._figures[other]):
                yield self._owners[one], self._owners[other]


def _candidates(band: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each text with the first and the previous in its bucket: all pairs would be quadratic."""
    order = np.argsort(band, kind="stable")
    keys = band[order]
    later = np.flatnonzero(keys[1:] == keys[:-1]) + 1
    for start in range(0, len(later), _BLOCK):
        block = later[start : start + _BLOCK]
        yield order[block - 1], order[block]
        yield order[np.searchsorted(keys, keys[block])], order[block]


def _differ_in_figures(one: int, other: int) -> bool:
    """Two rounds of a league, written from one template, are not copies of each other."""
    own = min((one & ~other).bit_count(), (other & ~one).bit_count())
    return own > 1 and own > 0.2 * min(one.bit_count(), other.bit_count())
