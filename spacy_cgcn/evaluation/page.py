"""The figures as one page, with no scripts and nothing to fetch."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from .charts import Axis, reliability_chart, training_charts
from .summary import defined, percent

_MARK = "<mark>{text}<small>{label}</small></mark>"


def render_page(figures: dict[str, Any]) -> str:
    templates = template_folder()
    templates.filters |= {"percent": percent, "defined_score": defined, "highlight": _highlight}
    entities, training = figures["entities"], figures["training"]
    return templates.get_template("page.html").render(
        **figures,
        f_axis=entities and _interval_axis([entities["total"], *entities["per_type"].values()]),
        reliability=reliability_chart(),
        curves=training and training_charts(training["rows"]),
    )


def template_folder() -> Environment:
    return Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def _interval_axis(rows: list[dict[str, Any]]) -> Axis:
    values = [value for row in rows for value in (row["f"], *(row["f_interval"] or ()))]
    return Axis.around([*values, 1], 0, 100)


def _highlight(sentence: str, entities: list[dict[str, Any]]) -> Markup:
    from spacy.displacy import EntityRenderer

    shown: list[dict[str, Any]] = []
    for entity in entities:
        if not shown or entity["start"] >= shown[-1]["end"]:  # displaCy cannot nest them.
            confidence = entity.get("confidence")
            label = entity["label"] + ("" if confidence is None else f" {confidence:.2f}")
            # displaCy escapes the text but not the label.
            shown.append(entity | {"label": str(escape(label))})
    return Markup(EntityRenderer({"template": _MARK}).render_ents(sentence, shown, None))
