"""`python -m spacy_cgcn.workflow STEP ...`: one command of project.yml, run in its folder.

Each `steps` module has `STEPS` and `add_arguments(parser)`. Only the chosen one is imported.
"""

import sys
from collections.abc import Sequence
from importlib import import_module

from ..io.command import Parser, run_reporting_errors

# By the first word of a step's name: its module, and the extra that it needs.
_FAMILIES = {
    "events": ("events.steps", "news"),
    "results": ("results.steps", None),
    "screen": ("screen.steps", "news"),
    "experiments": ("experiments.steps", "spatial"),
}


def main(argv: Sequence[str] | None = None) -> int:
    words = [_unquoted(word) for word in (sys.argv[1:] if argv is None else argv)]
    name, extra = _FAMILIES.get("".join(words[:1]).partition("-")[0], ("steps", None))

    def run() -> None:
        family = import_module(f"{__package__}.{name}")
        parser = Parser(prog=f"python -m {__package__}", description="Options: see project.yml.")
        parser.add_argument("step", choices=family.STEPS)
        family.add_arguments(parser)
        args = parser.parse_args(words)
        family.STEPS[args.step](args)

    return run_reporting_errors(run, extra=extra)


def _unquoted(word: str) -> str:
    """On Windows, weasel splits a command at its quotes but leaves them on the words."""
    return word[1:-1] if len(word) > 1 and word[0] == word[-1] == '"' else word


if __name__ == "__main__":
    sys.exit(main())
