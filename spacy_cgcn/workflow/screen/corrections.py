"""Model-made labels for texts near the line between sport and the rest.

Sections mislead there: mass fitness and e-sports are filed under local news, lotteries under sport.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ...errors import InputError
from ..datasets.documents import Key, read_documents

CORRECTIONS = Path("assets/screen_labels.jsonl")

# What CRUD's crawler put before each article
_CRAWL_TIME = re.compile("^[^，]{0,22}，正文：")


class Correction(NamedTuple):
    key: Key
    text: str  # for CRUD alone, which has no sections, so that only its labelled texts are used
    is_sport: bool | None  # None for a text that could be either, and is not learned from


def read_corrections(downloads: Path) -> Iterator[Correction]:
    crud = read_documents(downloads, ["crud"])
    for number, line in enumerate(CORRECTIONS.read_bytes().splitlines(), 1):
        try:
            label = json.loads(line)
            key, is_sport = (label["source"], str(label["doc"])), label["sport"]
            text = _CRAWL_TIME.sub("", crud[key].text).strip() if key[0] == "crud" else ""
        except (ValueError, KeyError, TypeError):
            raise InputError("is no label; restore this file", CORRECTIONS, number) from None
        yield Correction(key, text, is_sport)
