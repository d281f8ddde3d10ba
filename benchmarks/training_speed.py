"""Training on SportsNER, in CPU time on one thread: against spaCy's `ner` and a bare torch loop.

OMP_NUM_THREADS=1 python benchmarks/training_speed.py
"""

import itertools
import sys
import time
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

import spacy
import torch
from common import examples, sports_docs
from peers import read_log, train_timed, trained_spacy_ner

from spacy_cgcn.model.predictor import padded
from spacy_cgcn.training.batching import batch_by_length
from spacy_cgcn.training.sentences import to_passages

STEPS = 600  # More than an epoch, so that reading the corpus again is counted.


def bare_loop_seconds(model: Path) -> float:
    """Forward, backward, clipping and AdamW, on batches that are tensors already."""
    nlp = spacy.load(model)
    tagger, settings = nlp.get_pipe("cgcn_ner"), nlp.config["training"]
    shim = tagger.shim
    network, batches = shim.network.train(), []
    for batch in batch_by_length(examples(nlp, sports_docs("train")), settings["batcher"]["size"]):
        passages = to_passages(tagger.prepare_for(batch), tagger.labels)
        features = shim.inventory.encode(passages.text, network.reads)
        batches.append(list(padded(features, passages, network)))
    optimizer = torch.optim.AdamW(network.parameters(), fused=True)
    start = time.process_time()
    for parts in itertools.islice(itertools.cycle(batches), STEPS):
        for _, ids, mask, gold in parts:
            (network.loss(ids, mask, gold, settings["dropout"]) / len(mask)).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 5.0)
        optimizer.step()
        optimizer.zero_grad()
    return time.process_time() - start


def main() -> None:
    best = max(read_log(trained_spacy_ner()), key=lambda row: row["dev_f1"])
    config = spacy.util.load_config("configs/default.cfg")
    # No pretrained vectors, like the peer: Word2vec runs on the corpus, and its time counts.
    overrides = {
        "paths.char_vectors": None,
        "paths.word_vectors": None,
        "training.max_steps": STEPS,
    }
    with TemporaryDirectory() as folder, redirect_stdout(sys.stderr):
        log = train_timed(config, Path(folder), overrides)
        bare = bare_loop_seconds(Path(folder, "model-last"))
    loop = log[-1]["cpu_seconds"] - log[0]["cpu_seconds"]
    print(
        f"{STEPS} steps: spacy train {loop:.0f} s, bare loop {bare:.0f} s: {loop / bare:.2f} times"
    )
    print(f"spaCy's ner: best dev F1 {100 * best['dev_f1']:.1f} after {best['cpu_seconds']:.0f} s")
    for row in log[1:]:
        share = best["cpu_seconds"] / row["cpu_seconds"]
        print(f"Ours: {100 * row['dev_f1']:.1f} after {row['cpu_seconds']:.0f} s (1/{share:.0f})")


if __name__ == "__main__":
    main()
