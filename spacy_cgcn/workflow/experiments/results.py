"""The file of results: a JSON line for each finished run."""

import json
from pathlib import Path
from typing import NamedTuple

from ...errors import InputError


class Result(NamedTuple):
    table: str
    corpus: str
    variant: str
    seed: int
    epochs: int
    precision: float
    recall: float
    f1: float
    loss: float  # per training sentence, in the last epoch
    seconds_per_epoch: float  # of CPU time, with the evaluation on dev
    dev_f1: float
    entities: int  # in the test split
    settings: str  # A digest of the config; runs that share it differ only in their table.
    machine: str


def read_results(path: Path) -> list[Result]:
    results = []
    for number, line in enumerate(path.read_bytes().splitlines() if path.exists() else [], 1):
        try:
            if line.strip():
                results.append(Result(**json.loads(line)))
        except (ValueError, TypeError) as error:
            message = "not a whole result; delete the line, and its run is made again"
            raise InputError(message, path, number) from error
    return results


def append_result(path: Path, result: Result) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    # Some editors save without the last line break.
    is_open = path.exists() and path.read_bytes()[-1:] not in (b"", b"\n")
    with path.open("a", encoding="utf-8") as file:
        file.write("\n" * is_open + json.dumps(result._asdict(), ensure_ascii=False) + "\n")
