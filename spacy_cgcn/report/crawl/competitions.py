"""The data behind the page's table of competitions, within a fixed size."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from ..wording import Wording, amount
from .digest import Article, Digest, mentioned, read_articles
from .results import MAX_RESULTS, read_results, shown_results

# With these, the page of even a very large crawl comes to about 12 MB.
MAX_ARTICLES = 5_000
MAX_CHARACTERS = 2_200_000

_FIELD_CHARACTERS = 200


def event_data(folder: Path, digest: Digest, words: Wording) -> dict[str, Any]:
    chosen = _choose(digest)
    lengths = [digest.kept[k].length for k in chosen]
    limit = _length_limit(lengths)
    labels: dict[str, int] = {}
    articles, lines = defaultdict(list), dict[str, int]()
    kept = ((line, article) for line, article in read_articles(folder) if article["kept"])
    for number, (summary, (line, article)) in enumerate(zip(digest.kept, kept, strict=True)):
        if number in chosen:
            articles[summary.event_id].append({"line": line} | _article(article, limit, labels))
            for result in article.get("results", ()):
                lines.setdefault(str(result["result_id"]), line)
    results = read_results(folder)
    is_whole = len(chosen) == len(digest.kept) and max(lengths, default=0) <= limit
    events = _events(digest, articles, shown_results(results, lines, words), words)
    sports = Counter(sport for event in events for sport in event["sports"])
    notes = [
        "" if is_whole else words("events.limited", articles=amount(len(chosen))),
        words("results.limited", n=amount(MAX_RESULTS)) if len(results) > MAX_RESULTS else "",
    ]
    return {
        "events": events,
        "sports": [(sport, words.sport(sport)) for sport, _ in sports.most_common()],
        "labels": [words.label(label) for label in labels],
        "note": words.sentences(notes),
        "words": {
            key: words(f"events.{key}")
            for key in (
                "count",
                "original",
                "reprinted",
                "untitled",
                "shortened",
                "results",
                "source",
            )
        },
    }


def _choose(digest: Digest) -> set[int]:
    """Every competition's first article, then every one's second, and so on; the large first."""
    volumes, seen = digest.volumes(), dict.fromkeys(["", *digest.events], 0)
    turns = []
    for number, article in enumerate(digest.kept):
        seen[article.event_id] += 1
        turns.append((seen[article.event_id], -volumes[article.event_id], number))
    return {number for *_, number in sorted(turns)[:MAX_ARTICLES]}


def _length_limit(lengths: list[int]) -> int:
    """The greatest length at which the texts, cut to it, fit together."""
    ordered = np.sort(lengths)
    before = np.cumsum(ordered) - ordered
    shares = (MAX_CHARACTERS - before) // np.arange(len(ordered), 0, -1)
    return int(next(iter(shares[shares < ordered]), MAX_CHARACTERS))


def _article(article: Article, limit: int, labels: dict[str, int]) -> dict[str, Any]:
    """`spans` holds three numbers an entity: the gap before it, its length, and its label.

    `names` are for the search, since a competition's row lists only its main teams and people.
    """
    spans, position = [], 0
    for entity in sorted(article["ents"], key=lambda entity: entity["start"]):
        if position <= entity["start"] < entity["end"] <= limit:
            label = labels.setdefault(entity["label"], len(labels))
            spans += [entity["start"] - position, entity["end"] - entity["start"], label]
            position = entity["end"]
    url, text = article["url"] or "", article["text"][:limit]
    names = [*mentioned(article, "STeam"), *mentioned(article, "SPER")]
    return {
        "title": (article["title"] or "")[:_FIELD_CHARACTERS],
        "date": (article["published"] or "")[:10],
        "url": url if url.startswith(("http://", "https://")) and len(url) < 500 else "",
        "reprints": article["reprints"],
        "sport": str(article.get("sport") or ""),
        "text": text,
        "names": " ".join(names)[: len(text) // 4],
        "cut": len(article["text"]) > limit,
        "spans": spans,
    }


def _events(
    digest: Digest, articles: dict[str, list[Any]], results: dict[str, list[Any]], words: Wording
) -> list[dict[str, Any]]:
    counts = {event_id: [0, 0] for event_id in [*digest.events, ""]}
    for article in digest.kept:
        counts[article.event_id][0] += 1
        counts[article.event_id][1] += article.reprints
    other = defaultdict(str, name=words("events.other"))
    return [
        _event(digest.events.get(event_id, other), words)
        | {"counts": numbers, "articles": sorted(articles[event_id], key=lambda a: a["date"])}
        | {"results": results.get(event_id, []), "sports": _sports(digest, event_id, articles)}
        for event_id, numbers in counts.items()
        if event_id in articles
    ]


def _sports(digest: Digest, event_id: str, articles: dict[str, list[Any]]) -> list[str]:
    """A competition's own, and its articles': Games are found under each of their sports."""
    own = digest.events.get(event_id, {}).get("sport")
    return list(dict.fromkeys(filter(None, [own, *(a["sport"] for a in articles[event_id])])))


def _event(row: dict[str, str], words: Wording) -> dict[str, Any]:
    province = (
        words("apart.abroad") if row["province"] == "abroad" else words.region(row["province"])
    )
    city = "" if row["city"] == row["province"] else row["city"]
    details = (row[key][:_FIELD_CHARACTERS] for key in ("venue", "teams", "people", "other_names"))
    return {
        "name": row["name"][:_FIELD_CHARACTERS],
        "sport": words.sport(row.get("sport", "")),
        "place": f"{province} {city}".strip(),
        "dates": " ~ ".join(dict.fromkeys(filter(None, [row["first_date"], row["last_date"]]))),
        "details": " · ".join(
            filter(None, [*details, row["province"] * (province != row["province"])])
        ),
    }
