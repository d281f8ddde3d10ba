"""From a corpus, public or the user's, to the files that training reads."""

from collections import Counter
from pathlib import Path

from ...corpus.docbin import write_docbin
from ...corpus.own import read_own
from ...corpus.reader_state import OnError
from ...errors import InputError
from ...io.console import say
from ...io.output import staged_together
from . import general, public, sportsner
from .public import SPLITS, Splits
from .sources import SOURCES

__all__ = ["LESSONS", "description", "prepare", "source_folder"]

LESSONS = "lessons.safetensors"

_STANDOFF_CORPORA = {"general": general.rebuild, "sports": sportsner.rebuild}
_COLUMN_CORPORA = {"resume": public.resume, "msra": public.msra, "weibo": public.weibo}
_DESCRIPTIONS = {
    "general": (
        "Trained on 32,688 sentences of news, Wikipedia in both scripts, headlines, microblogs and "
        "chat, model-labelled with the 18 type names of OntoNotes and checked by no person. The "
        "labels are under the MIT licence. The text from Wikipedia (also through CMRC 2018 and "
        "DRCD) is under CC BY-SA and KdConv's under Apache-2.0; the news, headlines and microblog "
        "posts belong to their publishers and writers, and have no open licence."
    ),
    "sports": (
        "Trained on SportsNER: sentences and headlines of sports news in simplified Chinese from "
        "China News Service, Tencent and NetEase (2015 to 2023), model-labelled and checked by no "
        "person. The labels are under the MIT licence; the text belongs to its publishers and has "
        "no open licence."
    ),
    "resume": (
        "Trained on the Resume corpus: résumés of company executives from Sina Finance, in "
        "simplified Chinese, labelled by Zhang and Yang (2018). It was published for research; "
        "ask its authors about other uses."
    ),
    "msra": (
        "Trained on the MSRA corpus of the third SIGHAN Bakeoff (2006): news in simplified "
        "Chinese, labelled at Microsoft Research Asia. It was released for research; ask its "
        "owner about other uses."
    ),
    "weibo": (
        "Trained on the Weibo NER corpus: Sina Weibo posts, mostly in simplified Chinese, "
        "labelled by Peng and Dredze (2015) and revised by He and Sun (2017). The posts belong to "
        "their writers; see the authors' repository, hltcoe/golden-horse, for the labels' terms."
    ),
    "ontonotes": (
        "Trained on the Chinese part of OntoNotes, labelled by the OntoNotes project and licensed "
        "by the Linguistic Data Consortium. The trainer's agreement with the LDC governs its use."
    ),
}


def description(name: str) -> str:
    """The training text, who labelled it and its terms, for a pipeline's card."""
    own = f"Trained on a private corpus, {name}. Ask its owner about its text, labels and terms."
    return _DESCRIPTIONS.get(name, own)


def source_folder(name: str, source: Path | None = None) -> Path | None:
    """The folder that the user brings for corpus `name`, or None if the corpus is public."""
    if name in _STANDOFF_CORPORA or name in _COLUMN_CORPORA:
        if source is not None:
            message = f"{name} is a public corpus; give your own another name, or drop the source"
            raise InputError(message, source)
        return None
    folder = Path("assets", name) if source is None else source
    if name == "ontonotes" and not (folder.is_file() or any(folder.glob("[!.]*"))):
        message = (
            "OntoNotes is not here. Get it from the LDC (https://catalog.ldc.upenn.edu/LDC2011T03 "
            "or LDC2013T19) and put its BMES, *_conll or .name files in this folder"
        )
        raise InputError(message, folder)
    if source is None and not (name and folder.is_dir()):
        known = ", ".join(_DESCRIPTIONS)
        raise InputError(f"unknown corpus {name!r}; choose from {known}, or put yours in {folder}")
    if not folder.exists():
        raise InputError("no such folder; check the path", folder)
    return folder


def prepare(
    name: str,
    downloads: Path,
    output: Path,
    *,
    source: Path | None = None,
    on_error: OnError = "stop",
) -> None:
    """Write train.spacy, dev.spacy, test.spacy and unlabelled.txt (for Word2vec) to `output`.

    `on_error` is that of `read_corpus`, and applies to a corpus that the user brings.
    """
    folder = source_folder(name, source)
    texts: dict[str, list[str]] = {}
    if folder is not None:
        splits = read_own(folder, on_error)
    elif missing := [s.path for s in SOURCES[name] if not (downloads / s.path).is_file()]:
        raise InputError("no such file; run the fetch step first", downloads / missing[0])
    elif name in _STANDOFF_CORPORA:
        splits, texts = _STANDOFF_CORPORA[name](downloads)
    else:
        splits = _COLUMN_CORPORA[name](downloads)
    lines = (line for sentence in splits["train"] for line in sentence.text.splitlines())
    texts.setdefault("unlabelled.txt", [line for line in lines if line.strip()])
    _write(splits, texts, output)


def _write(splits: Splits, texts: dict[str, list[str]], output: Path) -> None:
    """Together, so that the splits of two conversions never mix."""
    names = [*(f"{split}.spacy" for split in SPLITS), *texts]
    with staged_together([output / name for name in names]) as paths:
        drafts = dict(zip(names, paths, strict=True))
        for split in SPLITS:
            write_docbin(splits[split], drafts[f"{split}.spacy"])
        for name, lines in texts.items():
            with drafts[name].open("wb") as file:
                file.writelines(f"{line}\n".encode() for line in lines)
    for split in SPLITS:
        counts = Counter(span.label for sentence in splits[split] for span in sentence.spans)
        types = ", ".join(f"{label} {count:,}" for label, count in sorted(counts.items()))
        size = f"{len(splits[split]):,} sentences, {counts.total():,} entities"
        say(f"{output / split}.spacy: {size} ({types})")
    for name, lines in texts.items():
        say(f"{output / name}: {len(lines):,} lines")
