"""Train a tagger for as long as the corpus's size calls for."""

from pathlib import Path
from typing import Any

import spacy
from spacy.tokens import DocBin

from ..errors import InputError
from ..pipeline.component import EntityTagger
from ..training.distillation.soft_targets import SoftTargets
from ..training.driver import finish, read_config, train_resumably
from ..training.run import BEST
from ..training.schedule import Budget, size_epoch, size_run
from .datasets.prepare import LESSONS
from .datasets.segmented_text import prepare_segmentation
from .datasets.sources import DOWNLOADS

_FROM_NETWORK = Budget(epochs=10)


def train(
    config: Path,
    corpus: Path,
    vectors: Path,
    output: Path,
    *,
    epochs: int,
    seed: int,
    gpu_id: int,
    taught: bool = False,
    network: str | Path | None = None,
) -> None:
    """Train into `output`; a run that was stopped goes on from its checkpoint beside it.

    `epochs` 0 picks a number. A config whose max_steps is 0 keeps its own rule for stopping.
    A `taught` tagger learns from the teachers' soft targets too. `network` is a pipeline to start
    from, in place of the config's.
    """
    for path in (config, corpus / "train.spacy", corpus / "dev.spacy"):
        if not path.is_file():
            raise InputError("no such file; check the path, or run the earlier steps", path)
    overrides: dict[str, Any] = {
        "paths.train": (corpus / "train.spacy").as_posix(),
        "paths.dev": (corpus / "dev.spacy").as_posix(),
        "paths.char_vectors": (vectors / "characters.bin").as_posix(),
        "paths.word_vectors": (vectors / "words.bin").as_posix(),
        "system.seed": seed,
    }
    if read_config(config).get("paths", {}).get("segmentation", "") is None:
        overrides["paths.segmentation"] = prepare_segmentation(DOWNLOADS, corpus).as_posix()
    if network:
        overrides["initialize.components.cgcn_ner.network"] = Path(network).as_posix()
    soft_characters = 0
    if taught:
        soft_characters = len(SoftTargets.load(corpus / LESSONS).text)
        overrides["initialize.components.cgcn_ner.lessons"] = (corpus / LESSONS).as_posix()
    settings = read_config(config, overrides)
    characters = sum(map(len, DocBin().from_disk(corpus / "train.spacy").tokens))
    epoch_steps = size_epoch(settings, characters, soft_characters)
    size_run(settings, epoch_steps, epochs=epochs, budget=_FROM_NETWORK if network else Budget())
    running = train_resumably(settings, output, gpu_id=gpu_id).folder
    _halve(running / BEST)
    finish(running, output)


def _halve(folder: Path) -> None:
    """Round the weights before they are evaluated, so that the scores are the wheel's own."""
    nlp = spacy.load(folder)
    for name, pipe in nlp.pipeline:
        if isinstance(pipe, EntityTagger):
            pipe.shim.round_to_half()
            pipe.to_disk(folder / name)
