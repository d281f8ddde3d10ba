"""What the report needs from a news folder, gathered without holding the articles' texts."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from ...chinese.places.resolver import Place, Unplaced, locate, resolve
from ...errors import InputError
from ...io.tables import read_table

Article = dict[str, Any]

_EDGE_CHARACTERS = 200
_DATELINE = re.compile(r"[网社报] ?([\u4e00-\u9fff]{2,12}?) ?\d\d?月\d\d?日 ?[电讯]")
_REGIONAL_OUTLET = re.compile(r"[日晚晨商]报|都市报|电视台|卫视|广播|新闻网|发布")
_EVENT_COLUMNS = (
    "event_id", "name", "other_names", "province", "city", "first_date", "last_date", "venue",
    "teams", "people",
)  # fmt: skip


class Kept(NamedTuple):
    """A kept article. `place` is None if it is about no competition.

    `filed_from` is the code of the place that it was reported from, if it says.
    """

    event_id: str
    place: str | None
    filed_from: str
    day: str
    outlet: str
    reprints: int
    length: int
    sport: str


@dataclass
class Digest:
    events: dict[str, dict[str, str]]
    skipped: int
    read: int = 0
    duplicates: int = 0
    kept: list[Kept] = field(default_factory=list)
    teams: Counter[str] = field(default_factory=Counter)
    people: Counter[str] = field(default_factory=Counter)

    def add(self, article: Article) -> None:
        self.read += 1
        self.duplicates += article["duplicate_of"] is not None
        if not article["kept"]:
            return
        event, event_id = article["event"] or {}, str(article["event_id"] or "")
        day = (article["published"] or event.get("date") or "")[:10]
        place = _host(self.events[event_id], event) if event_id else None
        size = len(article["text"])
        reprints, desk = int(article["reprints"]), _filed_from(article) if event_id else ""
        outlet, sport = _outlet(article), str(article.get("sport") or "")
        self.kept.append(Kept(event_id, place, desk, day, outlet, reprints, size, sport))
        self.teams.update(mentioned(article, "STeam"))
        self.people.update(mentioned(article, "SPER"))

    def volumes(self) -> Counter[str]:
        """Each competition's articles with their reprints, by id."""
        volumes: Counter[str] = Counter()
        for article in self.kept:
            if article.event_id:
                volumes[article.event_id] += 1 + article.reprints
        return volumes


def _host(competition: dict[str, str], event: dict[str, Any]) -> str:
    """The competition's host or, for a league, the place that this article gives."""
    province = competition["province"] or event.get("province") or ""
    own_city = event.get("city") if event.get("province") == province else None
    city = competition["city"] or own_city or ""
    return province if province == "abroad" else f"{province} {city}".strip()


def mentioned(article: Article, label: str) -> list[str]:
    """Each name once, in its usual form where the entity has one."""
    names = (ent.get("name") or ent["text"] for ent in article["ents"] if ent["label"] == label)
    return list(dict.fromkeys(names))


def _filed_from(article: Article) -> str:
    """The dateline's place, or else the home of a regional outlet named at the start or the end."""
    text = article["text"]
    dateline = _DATELINE.search(text, 0, _EDGE_CHARACTERS)
    places = [resolve(dateline[1])] if dateline else []
    places += [
        locate(ent["text"])
        for ent in article["ents"]
        if ent["label"] == "SM"
        and _REGIONAL_OUTLET.search(ent["text"])
        and min(ent["start"], len(text) - ent["end"]) < _EDGE_CHARACTERS
    ]
    first = next((place for place in places if place != Unplaced.UNRESOLVED), None)
    return str(first.code) if isinstance(first, Place) else ""


def _outlet(article: Article) -> str:
    try:
        return (urlsplit(article["url"] or "").hostname or "").removeprefix("www.")
    except ValueError:
        return ""


def read_articles(folder: Path) -> Iterator[tuple[int, Article]]:
    path = folder / "articles.jsonl"
    with path.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            try:
                if line.strip():
                    yield number, json.loads(line)
            except (ValueError, RecursionError):
                raise InputError("not a line of JSON; run cgcn news again", path, number) from None


def read_digest(folder: Path) -> Digest:
    skipped = sum(1 for _ in read_table(folder / "skipped.csv", expected=["reason"]).rows)
    events = read_rows(folder / "events.csv", _EVENT_COLUMNS)
    digest = Digest({row["event_id"]: row for row in events}, skipped)
    for line, article in read_articles(folder):
        try:
            digest.add(article)
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            problem = f"not an article of this folder's events ({error!r}); run cgcn news again"
            raise InputError(problem, folder / "articles.jsonl", line) from None
    return digest


def read_rows(path: Path, columns: Sequence[str]) -> Iterator[dict[str, str]]:
    table = read_table(path, expected=columns)
    if missing := [name for name in columns if name not in table.columns]:
        raise InputError(f"no column {missing[0]!r}; run cgcn news again", path)
    for _, cells in table.rows:
        yield dict(zip(table.columns, map(_as_written, cells), strict=True))


def _as_written(cell: str) -> str:
    """Without the marks that keep a spreadsheet from reinterpreting it."""
    return (cell[1:] if cell.startswith(("'=", "'+", "'-", "'@")) else cell).strip()
