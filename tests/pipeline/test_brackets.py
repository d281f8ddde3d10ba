import numpy as np
import pytest
import toy
from hypothesis import given
from hypothesis import strategies as st

from spacy_cgcn.model.nn.tags import UNRESTRICTED
from spacy_cgcn.model.passages import Entities
from spacy_cgcn.pipeline.brackets import pair_brackets


def paired(text, spans, barred=()):
    permissions = np.full(len(text) + 1, UNRESTRICTED, np.uint8)
    permissions[list(barred)] = 0
    starts, ends = np.array([span[:2] for span in spans], int).reshape(-1, 2).T
    found = pair_brackets(text + "\n", permissions, Entities(starts, ends, starts, starts))
    return list(zip(found.starts.tolist(), found.ends.tolist(), strict=True))


@pytest.mark.parametrize(
    ("marked", "names"),
    [
        ("[首届“松江杯|X]”开赛", ["首届“松江杯”"]),
        ("“[松江杯”邀请赛|X]开赛", ["“松江杯”邀请赛"]),
        ("本届[“松江杯|X]”开赛", ["松江杯"]),
        ("《[松江报》|X]", ["松江报"]),
        ("[7比6(4|X])", ["7比6(4)"]),
        ("[“松江”和“云溪|X]”", ["“松江”和“云溪”"]),
        ("“[松江杯|X]”[(男子)|X]", ["松江杯", "(男子)"]),
        ("[首届“松江|X]杯”", ["首届“松江"]),
        ("[首届“松江杯|X][”队”队|X]", ["首届“松江杯", "”队”队"]),
        ("[(|X]", ["("]),
    ],
)
def test_a_parted_pair_is_joined_or_dropped(marked, names):
    text, spans = toy.parse(marked)
    assert [text[start:end] for start, end in paired(text, spans)] == names


def test_a_mark_that_belongs_to_an_earlier_entity_or_a_longer_token_is_not_taken():
    assert paired("首届“松江杯”", [(0, 6)], barred=[6]) == [(0, 6)]


@given(st.text("“”()雨", min_size=1, max_size=12), st.sets(st.integers(0, 12)), st.booleans())
def test_entities_stay_in_order_apart_and_non_empty(text, cuts, touching):
    cuts = sorted(cut for cut in cuts if cut <= len(text))
    spans = list(zip(cuts, cuts[1:], strict=False))[:: 1 if touching else 2]
    found = paired(text, spans)
    bounds = [0, *(bound for span in found for bound in span), len(text)]
    assert bounds == sorted(bounds)
    assert len(found) == len(spans) and all(start < end for start, end in found)


def test_the_setting_reaches_the_entities():
    nlp = toy.blank()
    examples = [toy.example(nlp, "[首届「松江杯|COM]」开赛")]
    nlp.initialize(lambda: examples)
    toy.update(nlp, examples, 30)
    assert toy.ents(nlp(examples[0].text)) == [(0, 6, "COM")]
    tagger = toy.blank(pair_brackets=True).get_pipe("cgcn_ner")
    tagger.from_bytes(nlp.get_pipe("cgcn_ner").to_bytes())
    assert toy.ents(tagger(nlp.make_doc(examples[0].text))) == [(0, 7, "COM")]
