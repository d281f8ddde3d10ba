"""The shipped configs stay in step with each other, and work with spaCy's own tools."""

from pathlib import Path

import pytest
import spacy
import toy
import toy_adversarial as small
from spacy.cli._util import app
from spacy.tokens import DocBin
from spacy.util import load_config, load_model_from_config, walk_dict
from typer.testing import CliRunner

CONFIGS = Path(__file__).parents[2] / "configs"
MODEL, START = "components.cgcn_ner.model", "initialize.components.cgcn_ner"
EXTRAS = ("components.cgcn_ner.entity_swap", "components.cgcn_ner.pair_brackets")
VECTORS = ("paths.char_vectors", "paths.word_vectors")
PACE = ("training.dropout", "training.batcher.size", "training.optimizer")
# Each config's parent, and all that may differ from it
DIFFERENCES = {
    "student": ("default", ("training.optimizer",)),
    "general": (
        "student",
        (*PACE, f"{MODEL}.bigrams.hide", f"{MODEL}.words.hide", f"{MODEL}.words.learn_"),
    ),
    "fast_teacher": ("teacher", (f"{MODEL}.characters.int8", f"{MODEL}.cnn", *PACE)),
    "experiments": (
        "default",
        (*VECTORS, *EXTRAS, f"{MODEL}.bigrams", f"{MODEL}.word_tags", f"{MODEL}.words"),
    ),
    "paper": (
        "experiments",
        (
            *(f"{MODEL}.characters.{name}" for name in ("residual", "graph")),
            *(f"{MODEL}.attention.{name}" for name in ("residual", "head_width")),
            *(f"training.{name}" for name in ("max_", "patience", "eval_frequency", "dropout")),
            "training.optimizer",
        ),
    ),
    "adversarial": ("default", (MODEL, START, EXTRAS[1], VECTORS[1], "paths.segmentation")),
    "bert": (
        "adversarial",
        (f"{MODEL}.characters", f"{MODEL}.segmentation_", START, VECTORS[0], EXTRAS[0], *PACE),
    ),
    "teacher": (
        "bert",
        (
            *(f"{MODEL}.{name}" for name in ("characters", "segmentation_", "adversary")),
            *(START, "paths.segmentation", *PACE),
        ),
    ),
}
NAMES = sorted(path.stem for path in CONFIGS.glob("*.cfg"))


def settings_of(name):
    return {".".join(key): value for key, value in walk_dict(load_config(CONFIGS / f"{name}.cfg"))}


@pytest.mark.parametrize("name", sorted(set(NAMES) - {"default", "screen"}))
def test_a_config_differs_from_its_parent_only_where_it_means_to(name):
    parent, allowed = DIFFERENCES[name]
    ours, theirs = settings_of(name), settings_of(parent)
    differing = [key for key in ours | theirs if ours.get(key, ...) != theirs.get(key, ...)]
    assert [key for key in differing if not key.startswith(allowed)] == []
    assert [start for start in allowed if not any(k.startswith(start) for k in differing)] == []


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, nlp = tmp_path_factory.mktemp("corpus"), toy.blank()
    docs = [toy.example(nlp, marked).reference for marked in toy.MARKED[::7]]
    for doc in docs:
        doc.cats = {"sports": float("队" in doc.text), "other": float("队" not in doc.text)}
    DocBin(docs=docs).to_disk(folder / "toy.spacy")
    small.write_segmented(folder)
    (folder / "vectors.txt").write_text("云 1 0 0\n溪 0 1 0\n云溪 0 0 1\n", encoding="utf-8")
    return folder


def overrides_for(name, folder):
    """Small vectors and a tiny transformer, in place of those that take seconds to read."""
    settings = settings_of(name)
    files = dict.fromkeys(("paths.train", "paths.dev"), "toy.spacy")
    files |= dict.fromkeys(VECTORS, "vectors.txt") | {"paths.segmentation": "words.txt"}
    overrides = {key: str(folder / file) for key, file in files.items() if key in settings}
    if f"{MODEL}.characters.name" in settings:
        pytest.importorskip("transformers")
        overrides[f"{MODEL}.characters.name"] = str(small.write_transformer(folder / "tiny"))
        overrides[f"{MODEL}.characters.depth"] = 1
    return overrides


@pytest.mark.parametrize("name", NAMES)
def test_spacys_debug_commands_accept_it(name, folder):
    path = str(CONFIGS / f"{name}.cfg")
    flags = [f"--{key}={value}" for key, value in overrides_for(name, folder).items()]
    (component,) = load_config(path)["nlp"]["pipeline"]
    for arguments, said in (
        (["config", path], "Config is valid"),
        (["data", path], "Pipeline can be initialized with data"),
        (["model", path, component], "model looks good"),
    ):
        result = CliRunner().invoke(app, ["debug", *arguments, *flags], catch_exceptions=False)
        assert said in result.output
        # `debug data` rightly fails so small a corpus, once it has read it.
        assert result.exit_code == 0 or "Low number of examples" in result.output


@pytest.mark.parametrize("name", NAMES)
def test_it_initializes_and_learns_in_python(name, folder):
    config = load_config(CONFIGS / f"{name}.cfg", overrides=overrides_for(name, folder))
    nlp = load_model_from_config(config)
    examples = list(spacy.training.Corpus(folder / "toy.spacy")(nlp))
    optimizer = nlp.initialize(lambda: examples) if name == "screen" else nlp.initialize()
    losses = [sum(nlp.update(examples, sgd=optimizer).values()) for _ in range(8)]
    assert losses[-1] < losses[0]
