"""A small adversarial tagger, a tiny random transformer and segmented text for the toy corpus."""

import re

import spacy
import toy
from thinc.api import fix_random_seed

PLAIN = [toy.parse(marked)[0] for marked in toy.MARKED]
_WORD = "|".join([*toy.PLACES, *toy.TEAMS, "来到", "下雨", "昨天", "获胜", "."])
SEGMENTED = [" ".join(re.findall(_WORD, text)) for text in PLAIN]
SMALL_MODEL = {
    "@architectures": "spacy_cgcn.Adversarial.v1",
    "characters": {"@layers": "spacy_cgcn.CharVectors.v1", "width": 16},
    "cnn": {"@layers": "spacy_cgcn.Convolution.v1", "width": 24},
    "shared": {"@layers": "spacy_cgcn.BiLSTM.v1", "hidden_width": 8},
    "private": {"@layers": "spacy_cgcn.BiLSTM.v1", "hidden_width": 12},
    "adversary": {"@layers": "spacy_cgcn.TaskDiscriminator.v1", "width": 4},
}


def write_segmented(folder):
    (folder / "words.txt").write_text("\n".join(SEGMENTED), encoding="utf-8")
    return folder / "words.txt"


def write_transformer(folder, kind="bert", characters=None, **settings):
    """It reads only 20 characters at once, so that ordinary sentences are too long for it."""
    import transformers

    characters = characters or sorted({*"".join(PLAIN), *"abn"} - {"望"})
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "nba", "##a", *characters]
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    config = transformers.AutoConfig.for_model(
        kind,
        vocab_size=len(pieces),
        max_position_embeddings=24,
        **sizes | {"num_hidden_layers": 1} | settings,
    )
    fix_random_seed(0)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    vocabulary = {piece: row for row, piece in enumerate(pieces)}
    transformers.BertTokenizer(vocab=vocabulary, do_lower_case=False).save_pretrained(folder)
    return folder


def on_transformer(name, **settings):
    return {"characters": {"@layers": "spacy_cgcn.Transformer.v1", "name": str(name), **settings}}


def started(segmentation=None, labels=None, **model):
    """A pipeline that is ready to train, and its examples."""
    tokenizer = {"@tokenizers": "spacy_cgcn.CharTokenizer.v1"}
    nlp = spacy.blank("zh", config={"nlp": {"tokenizer": tokenizer}})
    nlp.add_pipe("cgcn_ner", config={"model": SMALL_MODEL | model})
    if segmentation:
        nlp.config["initialize"]["components"]["cgcn_ner"] = {"segmentation": str(segmentation)}
    examples = [toy.example(nlp, marked, labels) for marked in toy.MARKED]
    fix_random_seed(0)
    nlp.initialize(lambda: examples)
    return nlp, examples


def network(nlp):
    return nlp.get_pipe("cgcn_ner").shim.network
