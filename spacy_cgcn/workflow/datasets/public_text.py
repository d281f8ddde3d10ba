"""Public text without labels that is like a public corpus, for its teachers to score."""

import re
from collections.abc import Iterable
from pathlib import Path

from ...errors import InputError
from ...io.decoding import read_text
from .documents import read_documents
from .fetch import fetch
from .segmented_text import peoples_daily

_CLAUSE = re.compile(r"[^，；。！？“”\n]+[，；。]?")
_CAREER = re.compile(
    "[曾历现兼月]任|毕业于|就职于|[科生]学历|[硕博学]士学位|中共党员|董事|监事"
    "|(公司|集团|银行|证券|厂|大学|学院|研究[所院]).{0,12}"
    "(经理|总裁|总监|[程计济]师|主任|[处部科院所行厂]长|书记|教授)"
)


def public_text(name: str, downloads: Path, corpus: Path) -> Iterable[str]:
    if name == "general":
        return read_text(corpus / "unlabelled.txt").split("\n")
    if name == "sports":
        return [read_text(corpus / "unlabelled_sports.txt")]
    if name == "msra":
        return (paragraph.replace(" ", "") for paragraph in peoples_daily(downloads))
    if name == "resume":
        return _careers(downloads)
    raise InputError(f"no public text is like the corpus {name}; give yours as --vars.unlabelled")


def _careers(downloads: Path) -> Iterable[str]:
    """The clauses of the news that name someone's post or schooling."""
    fetch("sports", downloads)
    texts = (document.text for document in read_documents(downloads).values())
    return (clause for text in texts for clause in _CLAUSE.findall(text) if _CAREER.search(clause))
