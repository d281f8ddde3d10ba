import gzip
import io
import json
import tarfile
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_cgcn.chinese.dates import read_timestamp
from spacy_cgcn.io.files import archives
from spacy_cgcn.news import Layout
from spacy_cgcn.news.article import Article, Skipped
from spacy_cgcn.news.reading.crawl import read_articles

TITLE, BODY = (
    "全国帆船锦标赛落幕",
    "十月二十六日，全国帆船锦标赛在厦门落幕，福建队获得女子单人艇冠军。",
)
WHEN, URL = "2025-10-26 18:30", "https://example.com/a/1.html"
RECORD = {"title": TITLE, "content": BODY, "date": WHEN, "url": URL}
DOC = (
    f"<doc><url>{URL}</url><title>{TITLE}</title>"
    f"<datetime>{WHEN}</datetime><body>{BODY}</body></doc>"
)
LAYOUTS = {
    "a.xml": DOC,
    "declared.xml": f'<?xml version="1.0" encoding="gb2312"?>\n{DOC}',
    "list.xml": f"<docs>{DOC}</docs>",
    "feed.rss": f"<rss><channel><title>体育</title><description>频道</description><item>"
    f"<title>{TITLE}</title><link>{URL}</link><pubDate>Sun, 26 Oct 2025 10:30:00 GMT</pubDate>"
    f"<description><![CDATA[<p>{BODY}</p>]]></description></item></channel></rss>",
    "a.txt": f"{TITLE}\r\n{WHEN} 来源：示例网\r\n{URL}\r\n\r\n　　{BODY}\r\n",
    "labelled.txt": f"标题：{TITLE}\n发布时间：{WHEN}\n链接：{URL}\n正文：{BODY}",
    "a.csv": f"标题,正文,发布时间,链接\n{TITLE},{BODY},{WHEN},{URL}\n",
    "a.tsv": f"Title\tContent\tPub Date\tURL\n{TITLE}\t{BODY}\t{WHEN}\t{URL}\n",
    "a.json": json.dumps({"data": {"list": [RECORD]}}, ensure_ascii=False, indent=1),
}


def read(folder, name, content, **layout):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return list(read_articles(folder / name, layout=Layout(**layout)))


def fields(article):
    return article.title, article.body, article.published, article.url


def kinds(found):
    return [type(item) for item in found]


def tar_of(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(content.encode())
            archive.addfile(info, io.BytesIO(content.encode()))
    return buffer.getvalue()


def zip_of(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


EXPECTED = (TITLE, BODY, "2025-10-26T18:30:00", URL)
PACKERS = [("a.zip", zip_of), ("a.tar.gz", tar_of)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
@pytest.mark.parametrize("name", LAYOUTS)
def test_every_layout_gives_the_same_article(tmp_path, name, encoding):
    assert list(map(fields, read(tmp_path, name, LAYOUTS[name].encode(encoding)))) == [EXPECTED]


def test_workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(list(RECORD))
    book.active.append(list(RECORD.values()))
    book.save(tmp_path / "a.xlsx")
    assert list(map(fields, read_articles(tmp_path / "a.xlsx"))) == [EXPECTED]


def test_a_saved_page_loses_its_menus(tmp_path):
    page = (
        f'<html><head><title>{TITLE}</title><link rel="canonical" href="{URL}"></head><body>'
        f'<nav><a href="/">首页</a></nav><article><h1>{TITLE}</h1><div>2025年10月26日 18:30</div>'
        f"<p>{BODY * 9}</p></article><footer>版权所有 2019</footer></body></html>"
    )
    (article,) = read(tmp_path, "a.html", page.encode("gbk"))
    assert (article.title, article.published, article.url) == (TITLE, EXPECTED[2], URL)
    assert BODY in article.body and "首页" not in article.body and "版权" not in article.body


def test_an_unusual_body_is_asked_for_and_then_found(tmp_path):
    line = json.dumps({"title": TITLE, "neirong": BODY})
    (skipped,) = read(tmp_path, "a.jsonl", line)
    assert "--body" in skipped.reason and "neirong" in skipped.reason
    assert read(tmp_path, "a.jsonl", line, body="neirong")[0].body == BODY


def test_a_bad_line_costs_only_itself(tmp_path):
    line = json.dumps(RECORD)
    found = read(tmp_path, "a.jsonl", f"{line}\n{line[:30]}\n\n{line}\n")
    assert kinds(found) == [Article, Skipped, Article]
    assert found[1].source.endswith("a.jsonl:2")


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (DOC.replace("1.html", "1?a=1&b=2"), [Article]),
        (DOC + "的旧文章。</body></doc>", [Article]),  # Written over a longer file.
        (DOC + DOC, [Article, Article]),
        (f"<docs>{DOC}{DOC[:-30]}", [Article, Skipped]),
        (DOC[:-30], [Skipped]),
        ("", [Skipped]),
    ],
)
def test_damaged_xml_is_recovered_only_where_whole(tmp_path, content, expected):
    found = read(tmp_path, "a.xml", content)
    assert kinds(found) == expected
    assert all(item.body == BODY for item in found if isinstance(item, Article))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gb18030", "utf-16"])
def test_a_long_xml_article_in_any_encoding(tmp_path, encoding):
    body = "甲队昨晚在主场战胜乙队。" * 20
    (found,) = read(tmp_path, "a.xml", f"<doc><body>{body}</body></doc>".encode(encoding))
    assert found.body == body


def test_entities_are_not_expanded(tmp_path):
    content = '<!DOCTYPE doc [<!ENTITY a "哈哈"><!ENTITY b "&a;&a;">]><doc><body>&b;</body></doc>'
    (skipped,) = read(tmp_path, "a.xml", content)
    assert "entities" in skipped.reason


@pytest.mark.parametrize(("name", "pack"), PACKERS)
def test_archives(tmp_path, name, pack):
    files = {"新闻/a.xml": DOC, "../out.xml": DOC, "__MACOSX/._a.xml": "x", "a.png": "x"}
    article, outside, picture = read(tmp_path, name, pack(files))
    assert fields(article) == EXPECTED and article.source.endswith(f"{name}/新闻/a.xml")
    assert "leads out" in outside.reason and isinstance(picture, Skipped)


@pytest.mark.parametrize(("name", "pack"), PACKERS)
def test_an_archive_past_the_limit_is_refused(tmp_path, monkeypatch, name, pack):
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 50_000)
    (skipped,) = read(tmp_path, name, pack({"a.txt": "啊" * 100_000}))
    assert skipped.reason.startswith("refused")


def test_a_cut_archive_gives_what_precedes_the_cut(tmp_path):
    data = tar_of({f"{n}.xml": DOC.replace("1.html", str(n**40)) for n in range(400)})
    found = read(tmp_path, "a.tar.gz", data[: len(data) // 2])
    assert 100 < kinds(found).count(Article) < 400 and isinstance(found[-1], Skipped)


def test_one_gzipped_file(tmp_path):
    data = gzip.compress(json.dumps(RECORD).encode())
    assert list(map(fields, read(tmp_path, "a.jsonl.gz", data))) == [EXPECTED]


@given(
    st.sampled_from(sorted(LAYOUTS)), st.integers(0, 300), st.integers(0, 30), st.binary(max_size=4)
)
def test_damage_never_stops_the_reading(tmp_path_factory, name, start, length, junk):
    data = LAYOUTS[name].encode()
    assert read(
        tmp_path_factory.mktemp("damage"), name, data[:start] + junk + data[start + length :]
    )


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("2023年12月10日 14:20", "2023-12-10T14:20:00"),
        ("２０２３－１２－１０", "2023-12-10"),
        ("2023/1/5 下午3:07", "2023-01-05T15:07:00"),
        ("二〇二三年十二月十日", "2023-12-10"),
        ("发布时间：2023.12.10 来源：示例网", "2023-12-10"),
        ("20231210142000", "2023-12-10T14:20:00"),
        ("1702189200000", "2023-12-10T14:20:00"),
        ("2023-12-10T18:00:00Z", "2023-12-11T02:00:00"),
        ("25/12/2023", "2023-12-25"),
        ("01/02/2024", None),
        ("2023-02-30", None),
        ("12月10日", None),
        ("3小时前", None),
    ],
)
def test_publication_times(written, expected):
    assert read_timestamp(written) == expected


def test_an_order_settles_an_ambiguous_date():
    assert [read_timestamp("01/02/2024", o) for o in ("dmy", "mdy")] == ["2024-02-01", "2024-01-02"]
