import spacy
import toy

from spacy_cgcn.extraction.without_docs import entity_records, lone_tagger

TEXTS = [
    "",
    "\ud83d中国女排在杭州获胜，见 http://t.cn/NBA",
    " \n",
    "昨晚，主教练蔡斌率领中国女\r\n排在杭州战胜日本队。",
]


def test_strings_get_the_entities_that_docs_get(sports):
    found = entity_records(lone_tagger(sports), TEXTS)
    for records, doc in zip(found, sports.pipe(TEXTS), strict=True):
        assert [tuple(record.values()) for record in records] == [
            (*entity, span.text, round(span._.confidence, 4))
            for entity, span in zip(toy.ents(doc), doc.ents, strict=True)
        ]
    assert "中国女\r\n排" in [record["text"] for record in found[3]]


def test_any_other_component_needs_docs():
    nlp = spacy.blank("zh")
    nlp.add_pipe("sentencizer")
    assert lone_tagger(nlp) is None
