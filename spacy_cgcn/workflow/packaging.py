"""Give a trained pipeline its card, and make a wheel of it or put it inside this package."""

import json
import re
import shutil
from importlib.metadata import version as installed_version
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..evaluation import evaluate
from ..io.console import say
from ..io.decoding import read_text
from ..io.output import staged
from .datasets.prepare import description

_ADVERSARIAL = "spacy_cgcn.Adversarial.v1"
_TRANSFORMER = "spacy_cgcn.Transformer.v1"
_RESUMING_RATE = 0.001


def check_name(name: str) -> None:
    if not re.fullmatch(r"[a-z0-9]+(_[a-z0-9]+)*", name):
        remedy = "use small ASCII letters, digits and single underscores"
        raise InputError(f"the corpus name {name!r} cannot be part of a package's name; {remedy}")


def make_wheel(
    name: str, model: Path, metrics: Path, corpus: Path, output: Path, *, version: str
) -> None:
    """Write `output`/zh_cgcn_NAME-VERSION/, with the wheel under dist/."""
    from spacy.cli.package import package

    package_name = f"zh_cgcn_{name}-{version}"
    with staged(output / package_name) as draft:
        with_card = draft.with_name("model")
        copy_with_card(name, model, metrics, corpus, with_card, version=version)
        package(with_card, draft.parent, create_sdist=False, create_wheel=True)
        shutil.rmtree(draft / "build", ignore_errors=True)
    for wheel in (output / package_name).glob("dist/*.whl"):
        say(str(wheel))


def copy_with_card(
    name: str, model: Path, metrics: Path, corpus: Path, output: Path, *, version: str
) -> None:
    from spacy.cli.package import generate_readme
    from spacy.util import load_config

    meta = json.loads(read_text(model / "meta.json"))
    scores = json.loads(read_text(metrics))
    config = load_config(model / "config.cfg", interpolate=True)
    models = [part["model"] for part in config["components"].values() if "model" in part]
    adversarial = any(part.get("@architectures") == _ADVERSARIAL for part in models)
    transformer = _transformer_in(models)
    extra = "[bert]" if transformer else ""
    tagger = "the adversarial tagger" if adversarial else "CGCN-SAN"
    meta.update(
        name=f"cgcn_{name}",
        version=version,
        description=f"Chinese named entities with {tagger}. {description(name)}",
        requirements=[f"spacy-cgcn{extra}>={installed_version('spacy-cgcn')}"],
        performance={key: value for key, value in scores.items() if key.startswith("ents_")},
        notes=_notes(scores, _on_unseen(model, corpus), _outside_knowledge(config, transformer)),
    )
    with staged(output, [model]) as draft:
        shutil.copytree(model, draft, ignore=shutil.ignore_patterns(".*"))
        _fix_learning_rate(draft / "config.cfg")
        card = json.dumps(meta, ensure_ascii=False, indent=2)
        (draft / "meta.json").write_text(card + "\n", encoding="utf-8")
        (draft / "README.md").write_text(generate_readme(meta), encoding="utf-8")


def _fix_learning_rate(path: Path) -> None:
    """For `nlp.resume_training()`, which cannot read the schedule, and would start it at zero."""
    from spacy.util import load_config

    config = load_config(path)
    optimizer = config["training"]["optimizer"]
    if isinstance(optimizer.get("learn_rate"), dict):
        optimizer["learn_rate"] = _RESUMING_RATE
        config.to_disk(path, interpolate=False)


def _transformer_in(models: list[dict[str, Any]]) -> str | None:
    parts = (model.get("characters") or {} for model in models)
    return next((part["name"] for part in parts if part.get("@layers") == _TRANSFORMER), None)


def _outside_knowledge(config: dict[str, Any], transformer: str | None) -> list[str]:
    lines = [
        "Pretrained vectors, where used, come from the embedding table of bert-base-chinese",
        "(Apache-2.0) and from Word2vec on Chinese news; word tags come from jieba (MIT).",
    ]
    if transformer:
        lines = [f"It holds the weights of {transformer}, whose licence applies to them."]
    given = config["initialize"]["components"].values()
    if any(part.get("segmentation") for part in given):
        lines += [
            "It also learned word segmentation: unless the trainer gave other text, from People's",
            "Daily of January 1998, segmented at Peking University.",
        ]
    if any(part.get("lessons") for part in given):
        lines.append("It also learned from further text that teacher models scored.")
    return lines


def _on_unseen(model: Path, corpus: Path) -> str:
    figures = evaluate(corpus / "test.spacy", model=model, train=corpus / "train.spacy")
    unseen = figures["entities"]["unseen"]["total"]
    if not unseen["gold"]:
        return "Every name in it is also in the training split."
    return (
        f"On the {unseen['gold']:,} entities whose names are not in the training split, "
        f"F1 is {100 * unseen['f']:.1f}."
    )


def _notes(scores: dict, on_unseen: str, outside_knowledge: list[str]) -> str:
    per_type = sorted((scores.get("ents_per_type") or {}).items())
    return "\n".join(
        [
            "Traditional and full-width characters are read as their simplified, half-width forms.",
            *outside_knowledge,
            "",
            "All scores are on the corpus's test split.",
            on_unseen,
            "",
            "| Type | F1 |",
            "| --- | --- |",
            *(f"| `{label}` | {100 * row['f']:.1f} |" for label, row in per_type),
        ]
    )
