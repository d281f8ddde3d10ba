"""A displaCy page of the first texts, with a colour per entity type."""

import json
import logging
from colorsys import hls_to_rgb
from html import escape
from typing import Any

# A browser struggles with much more.
MAX_TEXTS = 2_000
MAX_CHARACTERS = 500_000

_PAGE = """<!DOCTYPE html>
<html lang="zh">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Entities</title>
<style>
body {{ max-width: 60em; margin: 2em auto; padding: 0 1em; font-family: system-ui, sans-serif }}
h2 {{ margin: 2em 0 0; font-size: 0.8em; font-weight: normal; color: #666 }}
body {{ overflow-wrap: anywhere }}
mark {{ -webkit-box-decoration-break: clone; box-decoration-break: clone }}
mark span {{ white-space: nowrap }}
</style>
<body>
{body}
</body>
</html>
"""

logger = logging.getLogger(__name__)


class Highlights:
    def __init__(self) -> None:
        self._records: list[dict[str, Any]] = []
        self._room = MAX_CHARACTERS
        self._is_cut = False

    def add(self, json_lines: bytes) -> None:
        for line in () if self._is_cut else json_lines.splitlines():
            if self._room <= 0 or len(self._records) == MAX_TEXTS:
                self._is_cut = True
                break
            record = json.loads(line)
            self._is_cut = len(record["text"]) > self._room
            record["text"] = record["text"][: self._room]
            record["ents"] = [ent for ent in record["ents"] if ent["end"] <= self._room]
            self._room -= len(record["text"])
            self._records.append(record)

    def render(self) -> str:
        labels = sorted({ent["label"] for record in self._records for ent in record["ents"]})
        colours = {label: _colour(index, len(labels)) for index, label in enumerate(labels)}
        parts = [_section(record, colours) for record in self._records]
        if self._is_cut:
            notice = f"The page stops at {MAX_TEXTS:,} texts or {MAX_CHARACTERS:,} characters"
            logger.warning("%s; the JSON lines hold everything", notice)
            parts.insert(0, f"<p>{notice}; the JSON lines hold everything.</p>")
        return _PAGE.format(body="\n".join(parts))


def _colour(index: int, count: int) -> str:
    """Hues spread evenly, with neighbours also differing in lightness."""
    channels = hls_to_rgb(index / count, 0.74 if index % 2 else 0.86, 0.85)
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)


def _section(record: dict[str, Any], colours: dict[str, str]) -> str:
    from spacy import displacy

    # displaCy escapes the text but not the labels, and its own colour table ignores their case.
    ents = [
        {**ent, "label": escape(ent["label"]), "params": {"bg": colours[ent["label"]]}}
        for ent in record["ents"]
    ]
    parsed = {"text": record["text"], "ents": ents}
    markup = displacy.render(parsed, style="ent", manual=True, jupyter=False)
    return f"<h2>{escape(record['source'])}</h2>\n{markup}"
