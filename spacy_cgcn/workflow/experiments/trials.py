"""Train and score each variant that the results lack."""

import hashlib
import json
import platform
import re
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import spacy
import torch
from spacy.cli.init_config import init_config
from spacy.training import Corpus as Examples
from thinc.api import Config

from ...chinese.alphabet import fold
from ...corpus.read import read_quietly
from ...errors import InputError
from ...io.console import progress, say
from ...model.features.segmentation import cut
from ...model.features.vectors import train_word2vec, write_vectors
from ...training.driver import train_resumably
from ...training.run import BEST, LOG
from ...training.schedule import Budget, size_epoch, size_run
from ..datasets.fetch import fetch
from ..datasets.prepare import prepare, source_folder
from ..datasets.segmented_text import prepare_segmentation
from ..datasets.sources import DOWNLOADS
from .results import Result, append_result, read_results
from .variants import TABLES, Changes, Table

_EPOCHS, _OTHER_EPOCHS = {"resume": 8}, 3
_SEEDS = {"resume": 3}


def run_experiments(
    tables: Iterable[str], corpora: list[str], results: Path, *, epochs: int = 0, gpu_id: int = -1
) -> None:
    """No `corpora` means each table's own, and 0 `epochs` the corpus's usual budget."""
    runs = [
        (name, corpus, variant, seed, epochs or _EPOCHS.get(corpus, _OTHER_EPOCHS))
        for name in tables
        for corpus in corpora or TABLES[name].corpora
        for seed in range(_SEEDS.get(corpus, 1))
        for variant in TABLES[name].variants
    ]
    finished = {result[:5] for result in read_results(results)}
    with TemporaryDirectory() as scratch:
        prepared = {run[1]: _Corpus(run[1], Path(scratch)) for run in runs if run not in finished}
        for run in progress([run for run in runs if run not in finished], "Runs", unit="runs"):
            result = _result(run, prepared[run[1]], read_results(results), gpu_id)
            append_result(results, result)
            print("{}, {}, {}, seed {}:".format(*run), f"F1 {result.f1:.2f}", flush=True)


class _Corpus:
    """A corpus of the workflow, and what all its variants start from."""

    def __init__(self, name: str, scratch: Path) -> None:
        self.folder, self._scratch = Path("corpus", name), scratch / name
        if not all(
            (self.folder / f"{split}.spacy").is_file() for split in ("train", "dev", "test")
        ):
            if source_folder(name, None) is None:
                fetch(name, DOWNLOADS)
            prepare(name, DOWNLOADS, self.folder, source=None)

    @cached_property
    def sentences(self) -> list[str]:
        return [sentence.text for sentence in read_quietly(self.folder / "train.spacy")]

    @cached_property
    def vectors(self) -> dict[str, str]:
        """Word2vec on the training text alone, once: the seeds vary only the tagger."""
        self._scratch.mkdir()
        paths = {}
        for name, split, width in (("char_vectors", list, 128), ("word_vectors", cut, 150)):
            units = [split(fold(sentence)) for sentence in self.sentences]
            vectors = train_word2vec(units, width=width, min_count=1, epochs=10, seed=0)
            write_vectors(vectors, path := self._scratch / f"{name}.bin")
            paths[name] = path.as_posix()
        return paths

    @cached_property
    def segmentation(self) -> str:
        return prepare_segmentation(DOWNLOADS, self.folder).as_posix()


def variant_config(table: Table, changes: Changes) -> Config:
    if not table.config.is_file():
        raise InputError("no such file; run the experiments in the project's folder", table.config)
    config = spacy.util.load_config(table.config)
    if changes is None:
        peer = init_config(lang="zh", pipeline=["ner"], optimize="efficiency")
        # Our batches and tokens, so that a step and an epoch mean the same for it.
        peer["nlp"]["tokenizer"] = config["nlp"]["tokenizer"]
        peer["training"] |= {"batcher": config["training"]["batcher"], "patience": 0}
        peer["initialize"]["tokenizer"] = {}
        return peer
    config["components"]["cgcn_ner"]["model"].update(changes)
    return config


def _result(
    run: tuple[str, str, str, int, int], corpus: _Corpus, earlier: list[Result], gpu_id: int
) -> Result:
    name, corpus_name, variant, seed, epochs = run
    config = variant_config(TABLES[name], TABLES[name].variants[variant])
    described = json.dumps([config, corpus_name, seed, epochs], sort_keys=True)
    settings = hashlib.sha256(described.encode()).hexdigest()[:12]
    for result in earlier:
        if result.settings == settings:
            return result._replace(table=name, variant=variant)
    say("Training {}, {}, {}, seed {}".format(*run))
    figures = _train_and_score(config, corpus, seed=seed, epochs=epochs, gpu_id=gpu_id)
    return Result(*run, **figures, settings=settings, machine=_machine(gpu_id))


def _train_and_score(
    config: Config, corpus: _Corpus, *, seed: int, epochs: int, gpu_id: int
) -> dict[str, Any]:
    paths = {split: (corpus.folder / f"{split}.spacy").as_posix() for split in ("train", "dev")}
    if "word_vectors" in config["paths"]:
        paths |= corpus.vectors
    if config["components"].get("cgcn_ner", {}).get("model", {}).get("segmentation_ratio"):
        paths["segmentation"] = corpus.segmentation
    config["paths"] |= paths
    config["system"]["seed"] = seed
    config["training"]["logger"] = {"@loggers": "spacy.ConsoleLogger.v3"}
    epoch_steps = size_epoch(config, sum(map(len, corpus.sentences)))
    size_run(config, epoch_steps, epochs=epochs, budget=Budget(evaluations=epochs))
    with TemporaryDirectory() as scratch:
        folder, seconds = train_resumably(config, Path(scratch, "run"), gpu_id=gpu_id, quiet=True)
        last = json.loads((folder / LOG).read_bytes().splitlines()[-1])
        best = spacy.load(folder / BEST)
    examples = list(Examples(corpus.folder / "test.spacy")(best))
    scores = best.evaluate(examples)
    names = {"precision": "ents_p", "recall": "ents_r", "f1": "ents_f"}
    return {name: round(100 * (scores[key] or 0), 2) for name, key in names.items()} | {
        "loss": round(sum(last["losses"].values()) / len(corpus.sentences), 3),
        "seconds_per_epoch": round(seconds / epochs, 1),
        "dev_f1": round(100 * best.meta["performance"]["ents_f"], 2),
        "entities": sum(len(example.reference.ents) for example in examples),
    }


def _machine(gpu_id: int) -> str:
    if gpu_id >= 0:
        return torch.cuda.get_device_name(gpu_id)
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text() if info.exists() else "")
    return f"{model[1] if model else platform.machine()}, {torch.get_num_threads()} thread(s)"
