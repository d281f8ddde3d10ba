"""The report on a folder that `cgcn news` wrote."""

from pathlib import Path

import numpy as np

from ...errors import InputError
from ...spatial import Settings, Study
from ...spatial.records import Column, Records
from ...spatial.study import study
from ...spatial.table.indicators import read_indicators
from ..drawing import house_style
from ..page import Coverage
from ..wording import Wording, amount
from ..writing import write
from .charts import news_exhibits
from .competitions import event_data
from .digest import Digest, Kept, read_digest

GROUPS = ("outlet", "competition", "sport")


def write_news_report(
    folder: str | Path,
    *,
    language: str = "zh",
    maps: bool = True,
    boundaries: str | Path | None = None,
    group: str = "outlet",
    settings: Settings | None = None,
) -> Path:
    """Add the report to a folder with articles.jsonl, events.csv and skipped.csv.

    A place's volume is the articles on its competitions, with their reprints. `group` compares
    outlets, told by the address, competitions or sports. The rest is as for `write_report`.
    """
    if group not in GROUPS:
        raise InputError(f"group is {group!r}; choose one of {', '.join(GROUPS)}")
    folder, settings = Path(folder), settings or Settings()
    words, digest = Wording(language, settings.level), read_digest(folder)
    result = _analyse(digest, group, settings, words)
    with house_style():
        pictures, grids = zip(*news_exhibits(digest, result.source.rows_used, words), strict=True)
    events = event_data(folder, digest, words)
    coverage = Coverage(_opening(digest, words), list(pictures), list(grids), events)
    return write(result, folder, words, maps=maps, boundaries=boundaries, coverage=coverage)


def _analyse(digest: Digest, group: str, settings: Settings, words: Wording) -> Study:
    articles = [article for article in digest.kept if article.event_id]
    groups = Column.of(group, (_group_of(article, group, digest, words) for article in articles))
    hosts = (words("apart.abroad") if a.place == "abroad" else a.place or "" for a in articles)
    places, desks = Column.of("host", hosts), Column.of("desk", (a.filed_from for a in articles))
    records = Records(
        places=places,
        ends=(places, desks) if any(desks.labels) else None,
        events=True,
        values={"articles": np.array([1.0 + article.reprints for article in articles])},
        times=Column.of("published", (article.day for article in articles)),
        groups=groups if len(groups.labels) > 1 else None,
    )
    return study(records, settings, read_indicators(settings))


def _group_of(article: Kept, group: str, digest: Digest, words: Wording) -> str:
    if group == "outlet":
        return article.outlet or words("events.no_outlet")
    if group == "sport":
        return words.sport(article.sport) or words("events.no_sport")
    return digest.events[article.event_id]["name"]


def _opening(digest: Digest, words: Wording) -> str:
    counts = {"read": digest.read, "duplicates": digest.duplicates, "kept": len(digest.kept)}
    numbers = {name: amount(n) for name, n in (counts | {"events": len(digest.events)}).items()}
    top = [
        words("finding.top_event", name=digest.events[event_id]["name"], volume=amount(volume))
        for event_id, volume in digest.volumes().most_common(1)
    ]
    return words.sentences([words("finding.funnel", **numbers), *top])
