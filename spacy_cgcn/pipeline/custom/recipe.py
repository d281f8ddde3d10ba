"""The settings of `cgcn train`, around the model block of the pipeline that it starts from."""

from pathlib import Path

from spacy.language import DEFAULT_CONFIG, Language
from thinc.api import Config

from ...training.schedule import Budget, size_epoch, size_run

_BUDGET = Budget(epochs=14, fewest_steps=180, most_steps=9000, evaluations=5)
_ENTITY_SWAP = 0.25
_RECIPE = """
[paths]
network = null

[system]
seed = 0
gpu_allocator = "pytorch"

[nlp]
lang = "zh"
pipeline = ["cgcn_ner"]

[nlp.tokenizer]
@tokenizers = "spacy_cgcn.CharTokenizer.v1"

[training]
# Higher than in the workflow, since such corpora are small
dropout = 0.55
max_steps = 1
patience = 0

[training.batcher]
@batchers = "spacy_cgcn.batch_by_length.v1"
size = 700

[training.optimizer]
@optimizers = "spacy_cgcn.SOAP.v1"
L2 = 0.05
table_rate = 1.0
grad_clip = 5.0
use_averages = true

[training.optimizer.learn_rate]
@schedules = "spacy_cgcn.warmup_decay.v1"
initial_rate = 0.004
total_steps = ${training.max_steps}

[training.logger]
@loggers = "spacy.ConsoleLogger.v3"

[initialize]

[initialize.components]

[initialize.components.cgcn_ner]
network = ${paths.network}
"""


def make_config(base: Language, tagger: str, characters: int, *, epochs: int, seed: int) -> Config:
    """For a corpus of so many `characters`. `epochs` 0 picks a number."""
    config = DEFAULT_CONFIG.merge(Config().from_str(_RECIPE, interpolate=False))
    model = base.config.interpolate()["components"][tagger]["model"]
    if "learn_rate_factor" in (model.get("words") or {}):
        model["words"]["learn_rate_factor"] = 0.0  # Only millions of characters repay the time.
    config["components"] = {
        "cgcn_ner": {"factory": "cgcn_ner", "entity_swap": _ENTITY_SWAP, "model": model}
    }
    config["system"]["seed"] = seed
    size_run(config, size_epoch(config, characters), epochs=epochs, budget=_BUDGET)
    return config


def set_paths(config: Config, **paths: Path | str | None) -> None:
    config["paths"] |= {name: path and Path(path).as_posix() for name, path in paths.items()}
