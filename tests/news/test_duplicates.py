import random
from itertools import combinations

import pytest

from spacy_cgcn.news.article import Article
from spacy_cgcn.news.duplicates import Copies, fingerprint


def prose(seed, length=400):
    chance = random.Random(seed)
    return "".join(chr(0x4E00 + chance.randrange(2000)) for _ in range(length))


def originals(*articles):
    copies = Copies()
    for article in articles:
        copies.add(fingerprint(article), article.published)
    return copies.originals()


def article(body, **fields):
    return Article("", body, **fields)


def test_the_earliest_copy_stays():
    days = [None, "2025-03-02", "2025-03-01T23:00:00", "2025-03-03"]
    assert originals(*(article(prose(0), published=day) for day in days)) == [2] * 4


def test_an_updated_page_is_one_article_but_a_front_page_is_none():
    urls = ["http://www.example.com/1?utm_source=a", "https://example.com/1", "example.com/1?id=2"]
    urls += ["https://example.com/"] * 2
    updates = (article(prose(0, 280) + prose(n + 1, 120), url=url) for n, url in enumerate(urls))
    assert originals(*updates) == [0, 0, 2, 3, 4]


def test_an_address_alone_does_not_make_texts_the_same():
    listed = (article(prose(n), url="https://example.com/list.html") for n in range(3))
    assert originals(*listed) == [0, 1, 2]


@pytest.mark.parametrize(
    ("urls", "reprints"),
    [
        (["a.example/1", "https://www.a.example/1?from=feed"], 0),
        (["a.example/1", "a.example/1", "b.example/7", "b.example/7"], 1),
        ([None, None, None], 2),
    ],
)
def test_a_page_fetched_twice_is_no_reprint(urls, reprints):
    copies = Copies()
    for url in urls:
        copies.add(fingerprint(article(prose(0), url=url)), None)
    assert copies.reprints(copies.originals())[0] == reprints


def test_a_reprint_with_another_by_line():
    body = prose(0, 60) + "。"
    first = article(f"示例社广州12月7日电（记者 甲乙）{body}（完）", title="甲")
    assert originals(first, article(f"本报讯 {body}\n责任编辑：丙丁", title="乙")) == [0, 0]


def test_a_stock_body_does_not_join_different_titles():
    assert originals(*(article("点击观看视频", title=prose(n, 20)) for n in range(2))) == [0, 1]


def test_two_rounds_from_one_template_stay_apart():
    rounds = ["第8轮88比85，得到27分", "第9轮101比96，得到31分"]
    assert originals(*(article(prose(0) + scores) for scores in rounds)) == [0, 1]


def test_groups_agree_with_exact_jaccard():
    texts = [
        prose(n)[:kept] + prose(f"{n} {kept}")[kept:] for n in range(30) for kept in (400, 385, 200)
    ]
    runs = [{text[i : i + 5] for i in range(len(text) - 4)} for text in texts]
    groups = originals(*map(article, texts))
    assert len(set(groups)) == 60
    for a, b in combinations(range(len(texts)), 2):
        similarity = len(runs[a] & runs[b]) / len(runs[a] | runs[b])
        assert (groups[a] == groups[b]) == (similarity >= 0.7)
