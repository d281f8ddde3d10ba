"""What spaCy's own tools show of the labels, and a dictionary before the tagger."""

import pytest
import spacy
from spacy import displacy

from spacy_cgcn.pretrained.labels import COLOURS


def test_spacy_explains_and_colours_every_sports_type(sports):
    labels = sports.get_pipe("cgcn_ner").labels
    assert all(map(spacy.explain, labels)) and set(labels) == set(COLOURS)
    page = displacy.render(sports("梅西来到北京。"), style="ent", jupyter=False)
    assert COLOURS["SPER"] in page and COLOURS["SLOC"] in page


@pytest.mark.parametrize(
    ("text", "starts"),
    [("MACD和AC米兰", [5]), ("ＭAC、ACE、AC", [8]), ("AC AC2", [0, 3]), ("1360和360", [5])],
)
def test_a_dictionary_entry_does_not_match_inside_a_word_or_number(sports, text, starts):
    nlp = spacy.blank("zh", vocab=sports.vocab)
    nlp.tokenizer = sports.tokenizer
    ruler = nlp.add_pipe("entity_ruler")
    ruler.add_patterns([{"label": "MINE", "pattern": name} for name in ("AC", "360")])
    doc = sports(nlp(text))
    assert [span.start_char for span in doc.ents if span.label_ == "MINE"] == starts
