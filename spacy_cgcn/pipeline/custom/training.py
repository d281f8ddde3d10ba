"""Train a pipeline for a corpus's own labels, from the whole network of another."""

import glob
import hashlib
import re
import shutil
from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from thinc.api import Config, fix_random_seed

from ...errors import InputError
from ...io.console import note
from ...io.guards import Inputs
from ...io.output import staged
from ...pretrained import resolve
from ...training.driver import train_resumably
from ...training.run import LAST, LOG
from ..component import EntityTagger
from .folder import README, SIGNATURE, WHEELS, staged_output
from .packaging import SPACY_VERSIONS, add_wheel, write_card
from .recipe import make_config, set_paths
from .relabelling import load_base, marked, relabel

# Gives the documents of train, dev and perhaps test. It is called once the output is checked.
Reader = Callable[[Language], dict[str, list[Doc]]]


def train(
    read: Reader,
    output: Path,
    *,
    inputs: Inputs = (),
    base: str | Path = "general",
    epochs: int = 0,
    seed: int = 0,
    wheel: bool = False,
    gpu_id: int = -1,
) -> dict[str, Any]:
    """Return the card. A stopped run goes on from its checkpoint beside `output`."""
    if epochs < 0 or not 0 <= seed < 2**32:
        raise InputError("--epochs and --seed take whole numbers from 0 to 4294967295")
    for path in map(Path, filter(None, inputs)):
        if path.is_dir() and output.resolve().is_relative_to(path.resolve()):
            remedy = "choose an output outside it"
            raise InputError(f"lies in {path}, which is read as a corpus; {remedy}", output)
    folder = resolve(base)
    with staged_output(output, [*inputs, folder], (README, LOG)) as draft:
        start, tagger = load_base(folder)
        splits = read(start)
        characters = sum(len(doc.text) for doc in splits["train"])
        config = make_config(start, tagger.name, characters, epochs=epochs, seed=seed)
        work = _prepare(output.resolve(), config, start, tagger, splits)
        set_paths(config, train=work / "train.spacy", dev=work / "dev.spacy", network=work / "base")
        note(f"Training for {config['training']['max_steps']:,} steps in {work}")
        run = train_resumably(config, work / "run", gpu_id=gpu_id, quiet=True).folder
        # The last weights, not the best on dev: a small dev set would choose by chance.
        nlp, trained = load_base(run / LAST)
        trained.shim.round_to_half()
        set_paths(nlp.config, train=None, dev=None, network=None)
        nlp.to_disk(draft)
        shutil.copy(run / LOG, draft)
        card = _card(nlp, _package_name(output), Path(base).name, splits)
        write_card(draft, card)
        if wheel:
            add_wheel(draft, draft / WHEELS)
    shutil.rmtree(work)
    return card


def _prepare(
    output: Path, config: Config, base: Language, tagger: EntityTagger, splits: dict[str, list[Doc]]
) -> Path:
    """The run's own folder. It is named after what goes in, so only the same run resumes it."""
    docs = {name: splits[name] for name in ("train", "dev")}
    files = {name: DocBin(["ENT_IOB", "ENT_TYPE"], docs=docs[name]).to_bytes() for name in docs}
    digest = hashlib.sha256(b"".join([config.to_str().encode(), *files.values()]))
    for weight in tagger.shim.network.parameters():
        digest.update(weight.detach().cpu().numpy().tobytes())
    work = output.with_name(f"{output.name}.running.{digest.hexdigest()[:8]}")
    for other in sorted({*output.parent.glob(f"{glob.escape(output.name)}.running.*")} - {work}):
        note(f"Note: {other} is an unfinished run with other settings or data; it is left as it is")
    if not work.exists():
        fix_random_seed(config["system"]["seed"])
        tagger.threshold = 0.0
        relabel(tagger, splits["train"])
        with staged(work) as draft:
            draft.mkdir()
            base.to_disk(draft / "base")
            for name, data in files.items():
                (draft / f"{name}.spacy").write_bytes(data)
    return work


def _package_name(output: Path) -> str:
    return "_".join(["cgcn", *(re.findall("[a-z0-9]+", output.resolve().name.lower()) or ["own"])])


def _card(nlp: Language, name: str, base: str, splits: dict[str, list[Doc]]) -> dict[str, Any]:
    split = "test" if splits.get("test") else "dev"
    scores = nlp.evaluate([Example(nlp.make_doc(doc.text), doc) for doc in splits[split]])
    _note_unlearned(splits[split], splits["train"], split)
    performance = {
        key: value for key, value in scores.items() if key.startswith("ents_") and value is not None
    }
    rows = [
        f"| `{label}` | {100 * row['p']:.1f} | {100 * row['r']:.1f} | {100 * row['f']:.1f} |"
        for label, row in sorted(performance.get("ents_per_type", {}).items())
    ]
    notes = [
        f"It starts from the pipeline `{base}`, whose terms apply to its weights too.",
        "",
        f"Scores are on {len(splits[split]):,} {split} texts.",
        *(["", "| Type | P | R | F1 |", "| --- | --- | --- | --- |", *rows] if rows else []),
    ]
    return nlp.meta | {
        "name": name,
        "version": "0.1.0",
        "description": f"Chinese named entities. {SIGNATURE} on {len(splits['train']):,} texts.",
        "spacy_version": SPACY_VERSIONS,
        "requirements": [f"spacy-cgcn>={version('spacy-cgcn')}"],
        "performance": performance,
        "scored_on": split,
        "notes": "\n".join(notes),
    }


def _note_unlearned(scored: Sequence[Doc], train: Sequence[Doc], split: str) -> None:
    there, learned = ({e[2] for doc in docs for e in marked(doc)} for docs in (scored, train))
    if unlearned := ", ".join(sorted(there - learned)):
        note(f"Note: only {split} has examples of {unlearned}, so the pipeline cannot find them")
    if not there:
        note(f"Note: {split} marks no entities, so there are no scores; give --{split} a corpus")
