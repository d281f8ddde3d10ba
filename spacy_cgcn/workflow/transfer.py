"""Start a corpus's tagger from the whole network of a trained pipeline."""

from pathlib import Path

from spacy.tokens import DocBin

from ..io.output import staged
from ..pipeline.custom.relabelling import load_base, relabel
from ..pretrained import GENERAL, resolve
from ..training.driver import read_config

_TRAINING_ONLY = ("hide", "learn_rate_factor")


def fits_general(config: Path) -> bool:
    """Whether the config has the general pipeline's layers, and names no start of its own."""
    ours = read_config(config)
    own_start = ours.get("paths", {}).get("network")
    return not own_start and _layers(ours) == _layers(read_config(GENERAL / "config.cfg"))


def prepare_network(base: str, train: Path, output: Path) -> Path:
    """Save `base` with the labels of `train`, each begun from the old ones that it resembles."""
    with staged(output, [resolve(base)]) as draft:
        nlp, tagger = load_base(resolve(base))
        relabel(tagger, list(DocBin().from_disk(train).get_docs(nlp.vocab)))
        nlp.to_disk(draft)
    return output


def _layers(config: dict) -> dict:
    """The model block without what changes training alone, or what spaCy fills in."""
    model = config.get("components", {}).get("cgcn_ner", {}).get("model", {})
    return {
        name: {key: value for key, value in part.items() if key not in _TRAINING_ONLY}
        for name, part in model.items()
        if isinstance(part, dict)
    }
