"""`cgcn train CORPUS -o DIR`"""

from __future__ import annotations

import argparse
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from ..io.console import say

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("corpus", type=Path, metavar="CORPUS", help="a labelled file or folder, in any layout")
    add("-o", "--output", type=Path, required=True, metavar="DIR", help="the pipeline to write")
    add("--dev", type=Path, metavar="D", help="to watch training on (default: a tenth of CORPUS)")
    add("--test", type=Path, metavar="T", help="to report the scores on (default: dev)")
    add("--wheel", action="store_true", help="also build DIR/dist/*.whl")
    add("--model", default="general", metavar="M", help="to start from (default: general)")
    add("--epochs", type=int, default=0, metavar="N", help="default: from the corpus's size")
    add("--seed", type=int, default=0, metavar="N", help="default: 0")
    add("--gpu-id", type=int, default=-1, metavar="ID", help="the GPU to use (default: -1, none)")


def run(args: argparse.Namespace) -> None:
    from ..pipeline.custom.training import train

    card = train(
        partial(_read, args),
        args.output,
        inputs=[args.corpus, args.dev, args.test],
        base=args.model,
        epochs=args.epochs,
        seed=args.seed,
        wheel=args.wheel,
        gpu_id=args.gpu_id,
    )
    scores = card["performance"]
    if scores.get("ents_per_type"):
        say(f"Scores on {card['scored_on']}:")
        say_scores(dict(sorted(scores["ents_per_type"].items())))
        say_scores({"All types": {name: scores[f"ents_{name}"] for name in "prf"}})
    wheels = args.output.glob(f"dist/zh_{card['name']}-*.whl")
    say("Wrote " + " and ".join(map(str, [args.output, *wheels])))


def say_scores(rows: dict[str, Any]) -> None:
    for label, row in rows.items():
        say(f"{label}\tP {100 * row['p']:.1f}\tR {100 * row['r']:.1f}\tF1 {100 * row['f']:.1f}")


def _read(args: argparse.Namespace, nlp: Language) -> dict[str, list[Doc]]:
    from ..corpus.own import read_own
    from ..evaluation.references import to_doc

    given = {split: path for split in ("dev", "test") if (path := getattr(args, split))}
    try:
        splits = read_own(args.corpus, "stop", given=given, needed=["dev"])
    except InputError as error:
        if " --" not in str(error):
            raise
        raise InputError(f"{error} (with `cgcn convert`; then train on its output)") from None
    return {name: [to_doc(one, nlp.vocab) for one in split] for name, split in splits.items()}
