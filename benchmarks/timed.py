"""One tagger in a process of its own, which speed.py asks to tag texts and say how long it took.

It imports nothing of ours at the top, since LAC's Python has neither spaCy nor this package.
"""

import json
import os
import sys
import time
from collections.abc import Callable
from typing import Any

Tag = Callable[[list[str]], Any]


def load(kind: str, name: str) -> Tag:
    if kind == "lac":
        return load_lac()
    if kind == "bert":
        from peers import fastest_bert

        tagger = fastest_bert()
    elif kind == "spacy":
        import spacy

        tagger = spacy.load(name)
        feeding = [n for n, pipe in tagger.pipeline if "ner" in getattr(pipe, "listener_map", ())]
        tagger.select_pipes(enable=[*feeding, "ner"])
    else:
        import spacy_cgcn

        tagger = spacy_cgcn.load(name or None)
    return lambda texts: list(tagger.pipe(texts))


def load_lac() -> Tag:
    import paddle

    # LAC 2.1.2 was written when `paddle.base` was called `paddle.fluid`.
    paddle.fluid = sys.modules["paddle.fluid"] = paddle.base
    sys.modules["paddle.fluid.core"] = paddle.base.core
    from LAC import LAC

    return LAC(mode="lac").run


def answer(tag: Tag, request: dict[str, Any]) -> dict[str, Any]:
    if "torch" in sys.modules:
        sys.modules["torch"].set_num_threads(request["threads"])
    wall, cpu = time.perf_counter(), time.process_time()
    docs = tag(request["texts"])
    reply: dict[str, Any] = {"wall": time.perf_counter() - wall, "cpu": time.process_time() - cpu}
    if request["entities"]:
        from common import entities

        reply["entities"] = list(entities(docs))
    return reply


def main() -> None:
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # Some libraries print.
    tag = load(*sys.argv[1:])
    for line in sys.stdin:
        print(json.dumps(answer(tag, json.loads(line))), file=replies, flush=True)


if __name__ == "__main__":
    main()
