"""Start a tagger's network: from vectors, or from the whole network of a trained pipeline."""

from collections.abc import Sequence
from pathlib import Path

from ..errors import InputError
from ..model import growing
from ..model.shim import TaggerShim
from ..training.distillation.soft_targets import SoftTargets
from ..training.trainer import Trainer
from . import seeds
from .loading import load_pipeline
from .second_task import read_segmented

Source = str | Path | None


def start(
    shim: TaggerShim,
    lines: Sequence[str],
    labels: Sequence[str],
    *,
    network: Source,
    char_vectors: Source,
    word_vectors: Source,
    segmentation: Source,
    lessons: Source,
) -> Trainer:
    """Give `shim` a network for the folded `lines` of a corpus, and return its trainer."""
    blueprint = shim.blueprint
    trained = _trained_tagger(network) if network else None
    labels = labels or (trained.inventory.labels if trained else ())
    segmented = read_segmented(segmentation) if blueprint.segmentation_ratio else None
    soft_targets = _soft_targets(Path(lessons), labels) if lessons else None
    lines = [*lines, *(segmented.texts if segmented else ())]
    lines += soft_targets.text.split("\n")[:-1] if soft_targets else []
    if trained is None:
        characters, words = seeds.character_vectors(char_vectors), None
        if blueprint.words:
            words = seeds.word_vectors(word_vectors, limit=blueprint.words.limit)
        shim.install(*blueprint.start(lines, labels, characters, words))
    else:
        try:
            inventory, kept = growing.inherit(blueprint, trained.inventory, trained.network, labels)
        except ValueError as error:
            remedy = "copy the model block from its config.cfg, or set network to null"
            raise InputError(f"this network does not fit: {error}; {remedy}", network) from error
        new = inventory.new_characters("".join(set().union(*lines)))
        shim.install(growing.add_characters(inventory, kept, new), kept)
    return Trainer(shim, segmented=segmented, soft_targets=soft_targets)


def _trained_tagger(source: str | Path) -> TaggerShim:
    for _, pipe in load_pipeline(source).components:
        if isinstance(shim := getattr(pipe, "shim", None), TaggerShim) and shim.is_ready:
            return shim
    raise InputError("has no trained cgcn_ner component; choose a pipeline with one", source)


def _soft_targets(path: Path, labels: Sequence[str]) -> SoftTargets:
    targets = SoftTargets.load(path)
    if targets.labels != tuple(labels):
        theirs, remedy = ", ".join(targets.labels), "train the teachers on this corpus"
        raise InputError(f"its labels are not the tagger's, but {theirs}; {remedy}", path)
    return targets
