"""The figures on a crawl, each with the table of its numbers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from ..charts.axes import label_sparsely
from ..drawing import BLUE, PALE_BLUE, Picture, bars, new_axes, picture
from ..grids import Grid, headings
from ..wording import Wording, amount
from .digest import Digest

Exhibit = tuple[Picture, Grid]

_MOST_BARS = 10
_MOST_COLUMNS = 130


def news_exhibits(digest: Digest, placed: int, words: Wording) -> Iterator[Exhibit]:
    yield _funnel(digest, placed, words)
    if any(article.day for article in digest.kept):
        yield _timeline(digest, words)
    competitions = [(digest.events[k]["name"], n) for k, n in digest.volumes().most_common()]
    sports = Counter(words.sport(article.sport) for article in digest.kept if article.sport)
    for name, ranked in (
        ("competitions", competitions),
        ("sports", sports.most_common()),
        ("teams", digest.teams.most_common()),
        ("people", digest.people.most_common()),
    ):
        if ranked:
            caption, note = words(f"figure.{name}"), words(f"figure.{name}_note")
            drawn = picture(_bars(ranked[:_MOST_BARS]), name, caption, note)
            yield drawn, Grid(name, headings(["name", "articles"], words), ranked)


def _bars(counts: Sequence[tuple[str, int]]) -> Axes:
    labels, values = zip(*counts, strict=True)
    return bars(labels, values, list(map(amount, values)))


def _note(name: str, absent: str, count: int, words: Wording) -> str:
    remark = words(f"figure.{absent}", n=amount(count)) if count else ""
    return words.sentences([words(f"figure.{name}_note"), remark])


def _funnel(digest: Digest, placed: int, words: Wording) -> Exhibit:
    stages = {
        "skipped": digest.skipped,
        "read": digest.read,
        "duplicates": digest.duplicates,
        "unique": digest.read - digest.duplicates,
        "kept": len(digest.kept),
        "with_event": sum(bool(article.event_id) for article in digest.kept),
        "placed": placed,
    }
    rows = [(words(f"funnel.{stage}"), count) for stage, count in stages.items()]
    axes = _bars(rows[1:])
    axes.patches[1].set_facecolor(PALE_BLUE)
    note = _note("funnel", "skipped", digest.skipped, words)
    drawn = picture(axes, "funnel", words("figure.funnel"), note)
    return drawn, Grid("funnel", headings(["stage", "articles"], words), rows)


def _timeline(digest: Digest, words: Wording) -> Exhibit:
    dated = [article for article in digest.kept if article.day]
    step, bins, every_bin = _bin([date.fromisoformat(article.day) for article in dated])
    originals, reprints = Counter(bins), Counter[str]()
    for label, article in zip(bins, dated, strict=True):
        reprints[label] += article.reprints
    rows = [(label, originals[label], reprints[label]) for label in every_bin]
    labels, lower, upper = zip(*rows, strict=True)
    axes, places = new_axes(), range(len(rows))
    axes.bar(places, lower, 0.85, color=BLUE, label=words("figure.originals"))
    axes.bar(places, upper, 0.85, lower, color=PALE_BLUE, label=words("figure.reprints"))
    label_sparsely(axes, list(labels))
    spare = max(8 - len(rows), 0) / 2
    axes.set(xlim=(-1 - spare, len(rows) + spare), ylim=(0, 1.05 * np.add(lower, upper).max()))
    axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=True))
    axes.grid(axis="y")
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2)
    note = _note("timeline", "undated", len(digest.kept) - len(dated), words)
    drawn = picture(axes, "timeline", words(f"figure.timeline_{step}"), note)
    return drawn, Grid("timeline", headings(["date", "articles", "reprints"], words), rows)


def _bin(days: list[date]) -> tuple[str, list[str], list[str]]:
    """The shortest step that gives few enough columns, each day's bin, and all bins in order."""
    moments = np.array(days, dtype="datetime64[D]")
    mondays = moments - np.array([day.weekday() for day in days])
    steps = [
        ("day", moments, 1),
        ("week", mondays, 7),
        ("month", moments.astype("datetime64[M]"), 1),
        ("year", moments.astype("datetime64[Y]"), 1),
    ]
    fitting = (s for s in steps if np.ptp(s[1]).astype(int) < _MOST_COLUMNS * s[2])
    step, bins, stride = next(fitting, steps[-1])
    every_bin = np.arange(bins.min(), bins.max() + 1, stride)
    return step, bins.astype(str).tolist(), every_bin.astype(str).tolist()
