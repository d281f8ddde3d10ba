from datetime import date, datetime

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_cgcn.pipeline.values import register_values


@pytest.fixture
def doc():
    register_values()
    doc = spacy.blank("zh")("开场 " * 100 + "昨晚 门票卖到 300 元。")
    doc.ents = [doc.char_span(300, 302, "DATE"), doc.char_span(308, 313, "MONEY")]
    return doc


@pytest.mark.parametrize(
    "published", [date(2025, 3, 1), datetime(2025, 3, 1, 9, 30), "2025-03-01", "2025年3月1日"]
)
def test_values_follow_the_day_of_publication(doc, published):
    assert [ent._.value for ent in doc.ents] == [None, {"amount": 300, "currency": "CNY"}]
    doc._.published = published
    assert doc.ents[0]._.value == "2025-02-28"


def test_the_day_is_saved_with_the_doc(doc):
    doc._.published = date(2025, 3, 1)
    data = DocBin(docs=[doc], store_user_data=True).to_bytes()
    (restored,) = DocBin().from_bytes(data).get_docs(doc.vocab)
    assert restored.ents[0]._.value == "2025-02-28"
    assert doc.to_json(underscore=["published"])["_"] == {"published": "2025-03-01"}


def test_a_day_that_cannot_be_read_is_refused_when_set(doc):
    with pytest.raises(ValueError, match="2024-12-27"):
        doc._.published = "01/02/2024"
