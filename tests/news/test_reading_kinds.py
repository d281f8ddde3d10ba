"""Files that are not what their name says, and the titles and dates of saved pages."""

import pytest

from spacy_cgcn.news.reading.crawl import read_articles

HEADLINES = [
    "飞羽队主场大胜踏浪队",
    '"黑马"听涛队闯入四强',
    "许逐光 刷新赛会纪录",
    "晚星杯周六在云溪开赛",
]
PROSE = "飞羽队昨晚以71比69战胜踏浪队，许逐光在最后一分钟命中两记罚球，球队第三次夺得冠军。"
TITLE = "飞羽队夺得晚星杯冠军"


@pytest.fixture
def read(tmp_path):
    def read(name, content, encoding="utf-8"):
        (tmp_path / name).write_bytes(content.encode(encoding))
        return list(read_articles(tmp_path))

    return read


def page(head, top):
    return f"<html><head>{head}</head><body>{top}<div><p>{PROSE * 7}</p></div></body></html>"


def test_rows_with_no_header(read):
    rows = [
        f"'https://example.com/{n}'\t{t}\t2022-03-0{n + 1} 10:00" for n, t in enumerate(HEADLINES)
    ]
    found = read("a.txt", "\n".join(rows).replace("光 ", "光\t").replace("赛\t", "赛\t\t"))
    assert [article.title for article in found] == HEADLINES
    assert (found[2].url, found[2].published) == ("https://example.com/2", "2022-03-03T10:00:00")


@pytest.mark.parametrize("header", ["", "链接,标题\n", "云溪体育\n"])
def test_rows_with_commas_in_a_text_file(read, header):
    rows = "".join(f"https://example.com/{n},{title}\n" for n, title in enumerate(HEADLINES))
    assert [article.title for article in read("a.txt", header + rows)] == HEADLINES


def test_a_headline_on_each_line(read):
    assert [article.title for article in read("a.txt", "\n".join(HEADLINES))] == HEADLINES


@pytest.mark.parametrize("width", [12, 20, 200])
@pytest.mark.parametrize("indent", ["", "\t"])
def test_wrapped_or_indented_prose_stays_one_article(read, width, indent):
    body = PROSE * 9
    lines = [indent + body[at : at + width] for at in range(0, len(body), width)]
    assert [article.title for article in read("a.txt", "\n".join([TITLE, *lines]))] == [TITLE]


@pytest.mark.parametrize("name", ["news.dat", "news.txt", "part-0"])
def test_rootless_xml_under_any_name(read, name):
    docs = (
        f"<doc>\n<docno>1</docno>\n<contenttitle>{t}</contenttitle>\n<content>{PROSE}</content>\n</doc>\n"
        for t in HEADLINES
    )
    found = read(name, "".join(docs), "gbk")
    assert [(a.title, a.body) for a in found] == [(title, PROSE) for title in HEADLINES]


def test_a_folders_scripts_are_no_articles(read):
    (skipped,) = read("crawl.py", "print('爬取完成')")
    assert skipped.reason.startswith("not XML")


def test_a_count_of_comments_is_not_the_body(read):
    (skipped,) = read("a.csv", f"标题,评论,neirong\n{TITLE},12,{PROSE}\n")
    assert "--body" in skipped.reason


def test_a_page_in_big5(read):
    body = "飛羽隊昨晚在臺北擊敗踏浪隊，第三次奪得聯賽冠軍。" * 12
    markup = f"<html><title>飛羽隊奪冠</title><body><article><p>{body}</p></article></body></html>"
    (article,) = read("a.html", markup, "big5")
    assert (article.title, article.body) == ("飛羽隊奪冠", body)


LOGO = f"<h1><a href='/'>云溪市体育局</a></h1><h2>{TITLE}</h2>"
QUOTED = '飞羽队上演"绝杀"夺冠'


@pytest.mark.parametrize(
    ("head", "top", "title"),
    [
        (f'<title>通知</title><meta name="ArticleTitle" content="{TITLE}">', LOGO, TITLE),
        (
            f'<title>{TITLE}_体育局</title><meta name="SiteName" content="云溪市体育局">',
            LOGO,
            TITLE,
        ),
        (f"<title>{TITLE} - 云溪市体育局</title>", LOGO, TITLE),
        (f'<meta property="og:title" content="{QUOTED}">', f"<h1>{QUOTED}</h1>", QUOTED),
        (
            f'<title>{QUOTED}_云溪网</title><meta property="og:title" content="{QUOTED}">',
            "",
            QUOTED,
        ),
        ("<title>云溪体育新闻网</title>", f"<h1>{TITLE}</h1>", TITLE),
    ],
)
def test_the_title_of_a_page(read, head, top, title):
    assert read("a.html", page(head, top))[0].title == title


@pytest.mark.parametrize(
    ("top", "published"),
    [
        ("<span class='date'>发布时间：18-05-11</span><span>20:15</span>", "2018-05-11T20:15:00"),
        ("<span class='date'>18-05-11</span>", None),
        (
            '<em id="publish_time">昨天</em><script>var ct = "1600000000";</script>',
            "2020-09-13T20:26:40",
        ),
    ],
)
def test_the_time_of_a_page(read, top, published):
    assert read("a.html", page("", f"<h1>{TITLE}</h1>{top}"))[0].published == published
