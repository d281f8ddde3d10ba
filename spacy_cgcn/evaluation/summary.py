"""Figures and neighbours as a few lines for the terminal."""

from typing import Any
from unicodedata import east_asian_width


def summary(figures: dict[str, Any]) -> str:
    lines = _table(figures["entities"]) if figures["entities"] else []
    if training := figures["training"]:
        best, last = training["best"], training["rows"][-1]
        score = percent(best["score"])
        lines.append(f"Training: best dev score {score} at step {best['step']} of {last['step']}")
    return "\n".join([*lines, *(f"Note: {note}" for note in figures["notes"])])


def neighbour_lines(found: dict[str, dict[str, float]], top: int) -> str:
    lines = []
    for node, neighbours in found.items():
        count = f"{len(neighbours):,} neighbour{'s' * (len(neighbours) != 1)}"
        cut = f", of which the nearest {top}" if len(neighbours) > top else ""
        lines.append(f"{visible(node)}: {count}{cut}")
        nearest = list(neighbours.items())[:top]
        lines += [f"  {visible(other)}\t{cosine:.2f}" for other, cosine in nearest]
    return "\n".join(lines)


def visible(character: str) -> str:
    return character if character.isprintable() and character != " " else f"U+{ord(character):04X}"


def percent(share: float | None) -> str:
    return "-" if share is None else f"{100 * share:.1f}"


def defined(row: dict[str, Any], measure: str) -> float | None:
    """The measure, unless it is 0 out of 0."""
    whole = {"p": row["predicted"], "r": row["gold"], "f": row["predicted"] + row["gold"]}
    return row[measure] if whole[measure] else None


def _table(entities: dict[str, Any]) -> list[str]:
    rows = [*entities["per_type"].items(), ("all", entities["total"])]
    rows += [(name, entities[name]["total"]) for name in ("seen", "unseen") if entities[name]]
    width = max(_width(name) for name, _ in [("type", None), *rows])
    level = f"{entities['bootstrap']['level']:.0%} interval"
    table = [("type", "entities", "P", "R", "F1", level)]
    for name, row in rows:
        p, r, f = (percent(defined(row, measure)) for measure in "prf")
        interval = "-".join(map(percent, row["f_interval"] or [None]))
        table.append((name, f"{row['gold']:,}", p, r, f, interval))
    lines = [
        name + " " * (width - _width(name)) + "{:>10}{:>7}{:>7}{:>7}{:>14}".format(*cells)
        for name, *cells in table
    ]
    if entities["unjudged"]:
        lines.append(f"Predictions in unlabelled text, not counted: {entities['unjudged']:,}")
    return lines


def _width(text: str) -> int:
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)
