"""Registers the components. spaCy imports this for every pipeline, so the rest waits for use."""

from collections.abc import Callable

from spacy.glossary import GLOSSARY
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.util import registry
from thinc.api import Model

from ..pretrained.labels import MEANINGS

GLOSSARY.update(MEANINGS | GLOSSARY)  # For `spacy.explain`; meanings that are there stay.

_DEFAULT_MODEL = {
    "@architectures": "spacy_cgcn.CGCNSAN.v1",
    "characters": {
        "@layers": "spacy_cgcn.CharGCN.v1",
        "graph": {"@layers": "spacy_cgcn.NearestGraph.v1"},
    },
    "bigrams": {"@layers": "spacy_cgcn.Bigrams.v1"},
    "word_tags": {"@layers": "spacy_cgcn.WordTags.v1"},
    "words": {"@layers": "spacy_cgcn.LexiconWords.v1"},
    "encoder": {"@layers": "spacy_cgcn.BiLSTM.v1"},
    "attention": {"@layers": "spacy_cgcn.SelfAttention.v1"},
}


@Language.factory(
    "cgcn_ner",
    assigns=["doc.ents", "token.ent_iob", "token.ent_type", "span._.confidence", "span._.value"],
    default_config={
        "model": _DEFAULT_MODEL,
        "threshold": 0.0,
        "spans_key": None,
        "entity_swap": 0.0,
        "pair_brackets": False,
        "scorer": {"@scorers": "spacy_cgcn.entity_scorer.v1"},
    },
    default_score_weights={"ents_f": 1.0, "ents_p": 0.0, "ents_r": 0.0, "ents_per_type": None},
)
def make_cgcn_ner(
    nlp: Language,
    name: str,
    model: Model,
    threshold: float,
    spans_key: str | None,
    entity_swap: float,
    pair_brackets: bool,
    scorer: Callable | None,
) -> TrainablePipe:
    from .annotation.sents import SentenceSetter
    from .component import EntityTagger

    tagger = EntityTagger(
        nlp.vocab,
        model,
        name,
        threshold=threshold,
        spans_key=spans_key,
        entity_swap=entity_swap,
        pair_brackets=pair_brackets,
        scorer=scorer,
    )
    tagger.sentence_setter = SentenceSetter(nlp)
    return tagger


@Language.factory(
    "cgcn_results",
    requires=["doc.ents"],
    assigns=["doc._.results"],
    default_config={
        "model": {"@architectures": "spacy_cgcn.ResultLinker.v1"},
        "threshold": 0.5,
        "variants": True,
    },
    default_score_weights={
        "results_f": 1.0,
        "results_p": 0.0,
        "results_r": 0.0,
        "results_per_type": None,
    },
)
def make_cgcn_results(
    nlp: Language, name: str, model: Model, threshold: float, variants: bool
) -> TrainablePipe:
    from .results.component import ResultLinker

    return ResultLinker(nlp.vocab, model, name, threshold=threshold, variants=variants)


@registry.scorers("spacy_cgcn.entity_scorer.v1")
def make_entity_scorer() -> Callable:
    from .scoring import score_entities

    return score_entities
