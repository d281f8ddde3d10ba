"""The taggers that ours is compared with."""

import json
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import spacy
from common import corpus_docs, examples, sports_file
from spacy.tokens import Doc, Span

SPACY_NER = Path("training/spacy_ner")
BERT_PRECISIONS = ("float32", "bfloat16", "int8")


@spacy.registry.loggers("benchmarks.cpu_time_logger.v1")
def cpu_time_logger(path: str) -> Callable:
    """Records dev F1 against the CPU time spent since the config was read."""
    start = time.process_time()

    def set_up(*_: Any) -> tuple[Callable, Callable]:
        log = Path(path).open("w", encoding="utf-8", buffering=1)  # noqa: SIM115

        def log_step(info: dict | None) -> None:
            if info is not None:
                seconds = round(time.process_time() - start, 1)
                row = {"step": info["step"], "cpu_seconds": seconds, "dev_f1": info["score"]}
                print(json.dumps(row), file=log)

        return log_step, log.close

    return set_up


def train_timed(config: Any, output: Path, overrides: dict[str, Any]) -> list[dict]:
    """`spacy train` on SportsNER; returns the log."""
    from spacy.cli.train import train

    output.mkdir(parents=True, exist_ok=True)
    logger = {"@loggers": "benchmarks.cpu_time_logger.v1", "path": str(output / "log.jsonl")}
    config["training"]["logger"] = logger
    config.to_disk(output / "config.cfg", interpolate=False)
    paths = {f"paths.{split}": str(sports_file(f"{split}.spacy")) for split in ("train", "dev")}
    train(output / "config.cfg", output, overrides=paths | overrides)
    return read_log(output)


def read_log(folder: Path) -> list[dict]:
    return list(map(json.loads, (folder / "log.jsonl").read_text(encoding="utf-8").splitlines()))


def trained_spacy_ner() -> Path:
    """spaCy's `ner` with its default config, trained on first use. That takes most of an hour."""
    if not SPACY_NER.is_dir():
        from spacy.cli.init_config import init_config

        running = SPACY_NER.with_suffix(".running")
        train_timed(init_config(lang="zh", pipeline=["ner"], optimize="efficiency"), running, {})
        running.rename(SPACY_NER)
    return SPACY_NER


def spacy_ner_to_time(corpus: str) -> Path:
    """The same `ner` after 20 updates on the corpus: its speed does not need an hour's training."""
    folder = Path(f"training/spacy_ner_to_time/{corpus}")
    if not (folder / "vocab").is_dir():
        from spacy.cli.init_config import init_config

        config = init_config(lang="zh", pipeline=["ner"], optimize="efficiency")
        nlp = spacy.util.load_model_from_config(config, auto_fill=True)
        docs = corpus_docs(corpus, "dev")
        for label in {span.label_ for doc in docs for span in doc.ents}:
            nlp.get_pipe("ner").add_label(label)
        sample = examples(nlp, [doc for doc in docs if " " not in doc.text][:160])
        nlp.config["initialize"] |= {"vectors": None, "init_tok2vec": None}
        optimizer = nlp.initialize(lambda: sample)
        for batch in spacy.util.minibatch(sample, 8):
            nlp.update(batch, sgd=optimizer)
        folder.mkdir(parents=True, exist_ok=True)
        nlp.to_disk(folder)
    return folder


def fastest_bert() -> "Bert":
    """In the precision that this CPU runs fastest."""
    timed = []
    for precision in BERT_PRECISIONS:
        bert, seconds = Bert(precision), []
        for _ in range(2):
            start = time.process_time()
            bert("青岚队在云溪市获胜。" * 6)
            seconds.append(time.process_time() - start)
        timed.append((min(seconds), precision, bert))
    _, precision, bert = min(timed, key=lambda row: row[0])
    print(f"BERT runs in {precision}")
    return bert


class Bert:
    """bert-base-chinese and an untrained tagging layer, text to `Doc`s: only speed counts."""

    _NAME, _WINDOW, _BATCH, _LABELS = "google-bert/bert-base-chinese", 256, 8, 10

    def __init__(self, precision: str) -> None:
        import torch
        from transformers import AutoModel, AutoTokenizer

        self._tokenizer = AutoTokenizer.from_pretrained(self._NAME)
        self._network = AutoModel.from_pretrained(self._NAME, add_pooling_layer=False).eval()
        self._head = torch.nn.Linear(self._network.config.hidden_size, self._LABELS + 1)
        if precision == "int8":
            with warnings.catch_warnings(action="ignore"):
                torch.ao.quantization.quantize_dynamic(
                    self._network, {torch.nn.Linear}, inplace=True
                )
        else:
            self._network.to(getattr(torch, precision))
        self._blank = spacy.blank("zh")

    def __call__(self, text: str) -> Doc:
        return next(self.pipe([text]))

    def pipe(self, texts: Iterable[str]) -> Iterator[Doc]:
        docs = [self._blank.make_doc(text) for text in texts]
        windows = [
            doc[at : at + self._WINDOW] for doc in docs for at in range(0, len(doc), self._WINDOW)
        ]
        windows.sort(key=len)
        for first in range(0, len(windows), self._BATCH):
            self._tag(windows[first : first + self._BATCH])
        return iter(docs)

    def _tag(self, windows: list[Span]) -> None:
        import torch

        characters = [[token.text for token in window] for window in windows]
        pieces = self._tokenizer(
            characters, is_split_into_words=True, padding=True, return_tensors="pt"
        )
        with torch.inference_mode():
            states = self._network(**pieces).last_hidden_state  # (batch, time, width)
            labels = self._head(states.float()).softmax(2).argmax(2).tolist()
        for window, row in zip(windows, labels, strict=True):
            for token, label in zip(window, row[1:], strict=False):
                token.ent_type = label
