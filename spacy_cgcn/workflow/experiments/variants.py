"""Each table of the papers: its variants as changes to a config, its figures, and its claims."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

# Replacements for arguments of the config's architecture. None stands for spaCy's own `ner`.
Changes = Mapping[str, Any] | None


class Claim(NamedTuple):
    words: str
    better: str
    worse: str


@dataclass(frozen=True)
class Table:
    title: str
    corpora: tuple[str, ...]
    variants: Mapping[str, Changes]
    claims: tuple[Claim, ...]
    note: str = ""
    # The paper's F1 per corpus, in the order of the first variants.
    published: Mapping[str, tuple[float, ...]] = field(default_factory=dict)
    config: Path = Path("configs/experiments.cfg")


def _layer(name: str, /, **settings: Any) -> dict[str, Any]:
    return {"@layers": f"spacy_cgcn.{name}.v1", **settings}


def _gcn(graph: dict[str, Any], **settings: Any) -> dict[str, Any]:
    usual = {"width": 128, "depth": 2, "residual": True, "laplacian": 0.001}
    return {"characters": _layer("CharGCN", **usual | settings, graph=graph)}


_NEAREST = _layer("NearestGraph", neighbours=8)
_RANDOM = _layer("RandomGraph", neighbours=8)
_ABOVE_ZERO = _layer("ThresholdGraph", threshold=0.0)
_PLAIN = {"characters": _layer("CharVectors", width=128)}
_CHAR_CNN = _PLAIN | {"character_encoder": _layer("Convolution", width=128, window=3)}
_BASELINE = _PLAIN | {"attention": None, "loss": "softmax"}
_BERT = {"characters": _layer("Transformer", name="google-bert/bert-base-chinese", frozen=True)}
_ONE_TASK = {"segmentation_ratio": 0.0, "adversary": None}
_ADDITIONS = {"": _ONE_TASK | {"crf": False}, " + CRF": _ONE_TASK, " + CRF + adversarial": {}}

TABLES = {
    "features": Table(
        "Character features (CGCN-SAN, Table 5)",
        ("resume", "sports"),
        {
            "Word vectors": {
                "characters": _layer("CharVectors", width=0),
                "word_tags": _layer("WordTags", width=32),
            },
            "Char-CNN": _CHAR_CNN,
            "Char-GCN": {},
        },
        (
            Claim("The Char-GCN beats word vectors alone", "Char-GCN", "Word vectors"),
            Claim("The Char-GCN beats the Char-CNN", "Char-GCN", "Char-CNN"),
        ),
        "The model without characters gets jieba's tags, which mark where each word ends. The "
        "Char-CNN's window moves over the sentence, not over each word.",
        {
            "sports": (83.62, 86.36, 92.51),
            "msra": (87.80, 89.43, 91.91),
            "ontonotes": (81.99, 90.27, 93.98),
            "resume": (93.34, 94.53, 95.01),
        },
    ),
    "frameworks": Table(
        "Frameworks (CGCN-SAN, Table 6)",
        ("sports",),
        {
            "SVM": _BASELINE | {"encoder": _layer("Window", size=5), "loss": "hinge"},
            "CNN": _BASELINE | {"encoder": _layer("Convolution", width=256, window=5)},
            "Attention alone": _PLAIN | {"encoder": _layer("Positions"), "loss": "softmax"},
            "LSTM": _BASELINE | {"encoder": _layer("LSTM", hidden_width=256)},
            "BiLSTM": _BASELINE,
            "BiLSTM-CRF": _BASELINE | {"loss": "crf"},
            "Char-RNN": _PLAIN | {"character_encoder": _layer("BiLSTM", hidden_width=64)},
            "Char-CNN": _CHAR_CNN,
            "Full model": {},
            "spaCy's ner": None,
        },
        (
            Claim("A CNN beats an SVM", "CNN", "SVM"),
            Claim("Attention alone beats a CNN", "Attention alone", "CNN"),
            Claim("A BiLSTM beats an LSTM", "BiLSTM", "LSTM"),
            Claim("The CRF improves a BiLSTM", "BiLSTM-CRF", "BiLSTM"),
            Claim("The full model beats a BiLSTM-CRF", "Full model", "BiLSTM-CRF"),
            Claim("The full model beats the Char-RNN", "Full model", "Char-RNN"),
        ),
        "The first six read a plain character table and the word vectors. The SVM is linear, over "
        "five characters. Without a CRF, decoding still rules out illegal sequences of tags. "
        "spaCy's `ner` has its default config and no vectors, and needs "
        "[more epochs](figures.md#speed) than it gets here.",
        {"sports": (81.56, 85.24, 86.34, 87.58, 88.32, 90.43, 90.83, 91.41, 92.51)},
    ),
    "gcn_layers": Table(
        "GCN layers (CGCN-SAN, Table 8)",
        ("resume",),
        {str(depth): _gcn(_NEAREST, depth=depth) for depth in (1, 2, 3)} | {"0": _PLAIN},
        (
            Claim("Two GCN layers beat none", "2", "0"),
            Claim("Two GCN layers beat one", "2", "1"),
            Claim("Two GCN layers beat three", "2", "3"),
        ),
        "With 0 layers there is no graph, and so no Laplacian term.",
        {
            "sports": (91.07, 92.51, 92.19),
            "msra": (89.93, 91.91, 91.72),
            "ontonotes": (92.30, 93.98, 93.11),
            "resume": (93.54, 95.01, 94.80),
        },
    ),
    "lstm_layers": Table(
        "BiLSTM layers (CGCN-SAN, Table 9)",
        ("resume",),
        {str(n): {"encoder": _layer("BiLSTM", hidden_width=128, depth=n)} for n in (1, 2, 3)},
        (
            Claim("One BiLSTM layer beats two", "1", "2"),
            Claim("One BiLSTM layer beats three", "1", "3"),
        ),
        published={
            "sports": (92.51, 90.94, 90.07),
            "msra": (91.91, 90.15, 90.04),
            "ontonotes": (93.98, 93.42, 92.99),
            "resume": (95.01, 94.76, 93.87),
        },
    ),
    "graph": Table(
        "The character graph",
        ("resume",),
        {
            name + suffix: _gcn(graph, residual=residual, laplacian=laplacian)
            for name, graph, residual in (
                ("Paper's rule", _ABOVE_ZERO, False),
                ("Nearest", _NEAREST, True),
                ("Random", _RANDOM, True),
            )
            for suffix, laplacian in (("", 0.001), (", no Laplacian", 0.0))
        },
        (
            Claim("The paper's graph, as worded, beats a random one", "Paper's rule", "Random"),
            Claim("Similar neighbours beat random ones", "Nearest", "Random"),
            Claim("The Laplacian term helps", "Nearest", "Nearest, no Laplacian"),
        ),
        "The paper's rule joins characters whose cosine is above 0 and has no residual, so nearly "
        "every character gets the same row, and only the word vectors tell them apart. The other "
        "two graphs give each character 8 neighbours.",
        {"resume": (95.01,), "sports": (92.51,), "msra": (91.91,), "ontonotes": (93.98,)},
    ),
    "adversarial": Table(
        "Embeddings, CRF and adversary (Zheng 2022, Table 4)",
        ("weibo",),
        {
            name + suffix: characters | addition
            for name, characters in (("Word2vec", _PLAIN), ("BERT", _BERT))
            for suffix, addition in _ADDITIONS.items()
        },
        (
            Claim("BERT beats Word2vec", "BERT + CRF", "Word2vec + CRF"),
            Claim("The CRF helps Word2vec", "Word2vec + CRF", "Word2vec"),
            Claim("The CRF helps BERT", "BERT + CRF", "BERT"),
            Claim("The adversary helps Word2vec", "Word2vec + CRF + adversarial", "Word2vec + CRF"),
            Claim("The adversary helps BERT", "BERT + CRF + adversarial", "BERT + CRF"),
        ),
        "These change `configs/bert.cfg`. BERT is frozen, so that a CPU can run the table. The "
        "adversary comes with the second task. Only the paper's ranking is tested.",
        config=Path("configs/bert.cfg"),
    ),
}
