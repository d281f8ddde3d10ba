"""Registers `cgcn_results`. spaCy imports this for every pipeline, so the rest waits for use."""

from spacy.language import Language
from spacy.pipeline import TrainablePipe
from thinc.api import Model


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
    from .component import ResultLinker

    return ResultLinker(nlp.vocab, model, name, threshold=threshold, variants=variants)
