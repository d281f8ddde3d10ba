"""The results that the page shows under each competition."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path

from ...errors import InputError
from ..wording import Wording
from .digest import read_rows

MAX_RESULTS = 5_000

_COLUMNS = (
    "result_id", "event_id", "competition", "date", "kind", "winner", "loser", "sides", "score",
    "who", "place", "articles", "sentence",
)  # fmt: skip
_KINDS = ("win", "draw", "placing")
_CHARACTERS = 300

Row = dict[str, str]


def read_results(folder: Path) -> list[Row]:
    """A folder of release 0.1.0 has none."""
    path = folder / "results.csv"
    rows = list(read_rows(path, _COLUMNS)) if path.is_file() else []
    if not all(row["kind"] in _KINDS and row["articles"].isdecimal() for row in rows):
        raise InputError("a row is not a result; run cgcn news again", path)
    return rows


def shown_results(
    rows: list[Row], lines: Mapping[str, int], words: Wording
) -> dict[str, list[dict[str, object]]]:
    """By competition. `lines` gives, for a result's id, an article on the page that states it."""
    shown: dict[str, list[dict[str, object]]] = defaultdict(list)
    for row in _chosen(rows):
        competition = "" if row["event_id"] else row["competition"]
        stated = words("results.articles", n=row["articles"]) if int(row["articles"]) > 1 else ""
        shown[row["event_id"]].append(
            {
                "what": _in_words(row, words)[:_CHARACTERS],
                "facts": " · ".join(filter(None, [competition[:_CHARACTERS], row["date"], stated])),
                "sentence": row["sentence"][:_CHARACTERS],
                "line": lines.get(row["result_id"]),
            }
        )
    return shown


def _chosen(rows: list[Row]) -> list[Row]:
    """Every competition's most stated result, then every one's second, and so on."""
    seen, turns = Counter[str](), []
    for number in sorted(range(len(rows)), key=lambda number: -int(rows[number]["articles"])):
        seen[rows[number]["event_id"]] += 1
        turns.append((seen[rows[number]["event_id"]], number))
    return [rows[number] for number in sorted(n for _, n in sorted(turns)[:MAX_RESULTS])]


def _in_words(row: Row, words: Wording) -> str:
    if row["kind"] == "placing":
        return words("results.placing", who=row["who"], place=row["place"])
    sides = [row["winner"], row["loser"]] if row["kind"] == "win" else row["sides"].split("; ")
    one, other = (side or words("results.unnamed") for side in [*sides, ""][:2])
    return f"{words('results.' + row['kind'], one=one, other=other)} {row['score']}".strip()
