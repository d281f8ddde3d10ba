import json

import pytest

from spacy_cgcn.io.tables import write_csv
from spacy_cgcn.report import drawing

EVENT_HEADER = (
    "event_id name other_names province city first_date last_date articles reprints venue teams "
    "people"
)


@pytest.fixture(scope="session", autouse=True)
def small_pngs():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(drawing, "_DOTS_PER_INCH", 60)
        yield


def _article(title, body="比赛顺利结束。", *, event_id=None, marked=(), host=None, **fields):
    text = f"{title}\n{body}"
    spans = [(text.index(name), name, label) for name, label in marked]
    event = {"province": host, "city": None, "date": None, "teams": [], "people": []}
    event["people"] = [name for name, label in marked if label == "SPER"]
    return {
        "url": None,
        "title": title,
        "published": "2025-03-02T09:00:00",
        "duplicate_of": None,
        "reprints": 0,
        "kept": True,
        "text": text,
        "ents": [{"start": k, "end": k + len(n), "label": kind, "text": n} for k, n, kind in spans],
        "event": event if event_id else None,
        "event_id": event_id,
    } | fields


def _write_crawl(folder, articles, events=()):
    """`events` are (name, province, city), numbered from 1."""
    folder.mkdir(exist_ok=True)
    lines = "".join(json.dumps(article) + "\n" for article in articles)
    (folder / "articles.jsonl").write_text(lines, encoding="utf-8")
    rows = [[k, name, "", *place, *[""] * 7] for k, (name, *place) in enumerate(events, 1)]
    write_csv(folder / "events.csv", EVENT_HEADER.split(), rows)
    write_csv(folder / "skipped.csv", ["source", "reason"], [["a.xml", "empty"]])
    return folder


@pytest.fixture(scope="session")
def article():
    """Makes a line of articles.jsonl; `marked` are (text, label) pairs."""
    return _article


@pytest.fixture(scope="session")
def write_crawl():
    return _write_crawl
