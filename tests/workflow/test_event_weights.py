import math

import pytest

from spacy_cgcn.workflow.datasets.documents import Document
from spacy_cgcn.workflow.events.articles import cut_out
from spacy_cgcn.workflow.events.choices import Labelled, choices, untagged_choices
from spacy_cgcn.workflow.events.fitting import Choice, fit
from spacy_cgcn.workflow.events.learning import learn, merging_scores, predict
from spacy_cgcn.workflow.events.measures import b_cubed, shares

HOSTS = "南京=江苏 成都=四川 武汉=湖北 长沙=湖南 厦门=福建 青岛=山东 昆明=云南 合肥=安徽"


def test_the_fit_of_one_cue_is_its_log_odds():
    outcomes = [True] * 30 + [False] * 10
    examples = [Choice([{"cue": 1}, {}], [won, not won], str(n)) for n, won in enumerate(outcomes)]
    assert fit(examples, penalty=0)["cue"] == pytest.approx(math.log(3), abs=0.002)


def test_a_cue_of_one_competition_is_not_learned():
    examples = [Choice([{"cue": 1, f"own {n}": 1}, {}], [True, False], str(n)) for n in range(5)]
    assert list(fit(examples, penalty=1)) == ["cue"]


def test_b_cubed():
    pairs = zip("aaab", "xxyy", strict=True)
    assert b_cubed(pairs) == pytest.approx(((2 / 3 + 2 / 3 + 1 / 3 + 1) / 4, 3 / 4))


def article(city, province, day):
    name = f"{city}网球公开赛"
    title = f"{name}开赛"
    text = f"{title}\n{name}{day}日在{city}举行。组委会1日在西安介绍了情况，去年的世界杯也在那里。"
    starts = [(0, name), (len(title) + 1, name), (text.index("世界杯"), "世界杯")]
    ents = [{"start": at, "end": at + len(written), "label": "SCOM"} for at, written in starts]
    label = {"doc": text, "competition": name, "names": [name], "sport": "tennis", "city": city}
    label |= {"province": province, "date": f"2025-06-0{day}"}
    record = {"title": title, "text": text, "ents": ents, "published": "2025-06-09", "sports": 0.9}
    return Labelled(label, record)


def test_weights_learned_on_some_competitions_serve_others():
    hosts = [pair.split("=") for pair in HOSTS.split()]
    articles = [article(*host, day) for host in hosts for day in (7, 8)]
    unseen, weights = articles[-4:], learn(articles[:-4])
    records, labels = predict(unseen, weights), [one.label for one in unseen]
    assert set(shares(labels, records).values()) == {(4, 4)}
    assert merging_scores(labels, records) == (1, 1)
    unseen[0].record["sports"] = 0.1
    screened = shares(labels, predict(unseen, weights))
    assert (screened["sport that is kept"], screened["name"]) == ((3, 4), (3, 4))


def test_an_article_is_cut_out_of_its_documents():
    texts = {"7": "正文：甲队夺冠昨晚，甲队", "8": "战胜乙队。", "9": "另一篇。"}
    documents = {("news", name): Document(text) for name, text in texts.items()}
    label = {"source": "news", "doc": "7", "rows": 2, "start": 3, "title": 4, "published": None}
    article = {"title": "甲队夺冠", "body": "昨晚，甲队\n战胜乙队。", "date": None}
    assert cut_out(label, documents) == article


def test_a_document_keeps_its_own_title():
    documents = {("news", "a.xml"): Document("昨晚开赛。", title="联赛开赛")}
    label = {"source": "news", "doc": "a.xml", "published": None}
    assert cut_out(label, documents) == {"title": "联赛开赛", "body": "昨晚开赛。", "date": None}


def untagged(city, province, day):
    label, record = article(city, province, day)
    return Labelled(label, record | {"ents": record["ents"][-1:]})


def test_names_that_the_tagger_misses_are_learned():
    articles = [untagged(*pair.split("="), day) for pair in HOSTS.split() for day in (7, 8)]
    records = predict(articles[-2:], learn(articles[:-2]))
    assert [record["event"]["name"] for record in records] == ["合肥网球公开赛"] * 2


def test_another_kind_of_contest_does_not_teach_what_is_an_event():
    label, record = article("南京", "江苏", 7)
    examples = list(choices(Labelled(label | {"sport": None}, record), {}))
    assert {scorer for scorer, _ in examples} == {"competition", "name", "host", "day"}
    topics = [choice for scorer, choice in examples if scorer == "competition"]
    assert not any("none" in features for topic in topics for features in topic.candidates)


def test_an_unlabelled_contest_is_no_example_of_words_that_are_no_name():
    label, record = untagged("南京", "江苏", 7)
    assert list(untagged_choices(Labelled(label, record)))
    assert not list(untagged_choices(Labelled(label | {"sport": None, "names": []}, record)))
