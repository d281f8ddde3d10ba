"""Whatever one command reads, the others read too."""

import bz2
import gzip
import io
import json
import tarfile
import zipfile

import pytest

from spacy_cgcn import InputError
from spacy_cgcn.corpus import read_corpus
from spacy_cgcn.io.tables import read_table
from spacy_cgcn.io.texts import Layout, find_files, read_texts
from spacy_cgcn.news.reading.crawl import read_articles

TEXTS = ["中國女排在臺北擊敗日本隊。", "青嵐隊昨晚奪得聯賽冠軍。"]
RECORDS = [{"text": text, "label": [[0, 3, "ORG"]]} for text in TEXTS]


def dumps(value, **options):
    return json.dumps(value, ensure_ascii=False, **options)


LINES = "".join(dumps(record) + "\n" for record in RECORDS)
DIALECTS = {
    "lines": LINES,
    "lines with commas": LINES.replace("\n", ",\r\n"),
    "no line breaks": LINES.replace("\n", ""),
    "joined with BOMs": LINES.replace("\n", "\n\ufeff"),
    "array": dumps(RECORDS),
    "indented array": dumps(RECORDS, indent=2),
    "comma at the end": dumps(RECORDS)[:-1] + ",]",
    "jq": "\n".join(dumps(record, indent=2) for record in RECORDS),
    "wrapped": dumps({"code": 0, "description": "列表", "data": {"list": RECORDS}}, indent=1),
    "by id": dumps({"a1": RECORDS[0], "a2": RECORDS[1]}),
    "comma in a record": LINES.replace("]]}", "]],}"),
    "wrapped by hand": '{"data": [' + ",\n".join(LINES.splitlines()) + "]}",
    "NaN": LINES.replace("}", ', "score": NaN}'),
    "printed by Python": "\n".join(map(str, RECORDS)),
    "spaCy's pairs": dumps([[r["text"], {"entities": r["label"]}] for r in RECORDS]),
    "pandas": dumps({name: dict(enumerate(r[name] for r in RECORDS)) for name in RECORDS[0]}),
    "pandas split": dumps({"columns": [*RECORDS[0]], "data": [[*r.values()] for r in RECORDS]}),
}


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def tarred(files):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz") as archive:
        for name, data in files.items():
            (info := tarfile.TarInfo(name)).size = len(data)
            archive.addfile(info, io.BytesIO(data))
    return buffer.getvalue()


def table_texts(path):
    table = read_table(path, expected=["text"])
    return [cells[table.find("text")] for _, cells in table.rows]


READERS = {
    "extract": lambda path: [text.text for text in read_texts(find_files([path]), Layout())],
    "news": lambda path: [article.body for article in read_articles(path)],
    "convert": lambda path: [sentence.text for sentence in read_corpus(path)],
    "spatial": table_texts,
}


def read_by(commands, path, data):
    path.write_bytes(data)
    return {command: READERS[command](path) for command in commands}


@pytest.mark.parametrize("name", ["a.json", "a.txt"])
@pytest.mark.parametrize("dialect", DIALECTS)
def test_json_dialects(tmp_path, dialect, name):
    found = read_by(READERS, tmp_path / name, DIALECTS[dialect].encode())
    assert found == dict.fromkeys(READERS, TEXTS)


@pytest.mark.parametrize("dialect", ["lines", "indented array"])
def test_fences_and_comments_around_json(tmp_path, dialect):
    data = f"```json\n// 导出\n{DIALECTS[dialect]}\n```\n".encode()
    commands = ["extract", "news", "convert"]
    assert read_by(commands, tmp_path / "a.json", data) == dict.fromkeys(commands, TEXTS)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "big5", "utf-16", "utf-16-be"])
def test_encodings(tmp_path, encoding):
    found = read_by(READERS, tmp_path / "a.jsonl", LINES.encode(encoding))
    assert found == dict.fromkeys(READERS, TEXTS)


@pytest.mark.parametrize(
    ("name", "pack"),
    [
        ("a.jsonl.gz", gzip.compress),
        ("a.jsonl.bz2", bz2.compress),
        ("a.zip", lambda data: zipped({"语料/a.jsonl": data, "__MACOSX/._a.jsonl": b"x"})),
        ("a.tar.gz", lambda data: tarred({"./a.jsonl": data})),
    ],
)
def test_archives(tmp_path, name, pack):
    assert read_by(READERS, tmp_path / name, pack(LINES.encode())) == dict.fromkeys(READERS, TEXTS)


@pytest.mark.parametrize("name", ["微博内容", "Full Text", "article_body", "句子", "內文", "评论"])
def test_names_of_the_text(tmp_path, name):
    commands = ["extract", "news", "convert"]
    found = read_by(commands, tmp_path / "a.jsonl", LINES.replace("text", name).encode())
    assert found == dict.fromkeys(commands, TEXTS)
    table = f"页码,{name}\n" + "".join(f"1,{text}\n" for text in TEXTS)
    found = read_by(commands[:2], tmp_path / "a.csv", table.encode())
    assert found == dict.fromkeys(commands[:2], TEXTS)


@pytest.mark.parametrize("row", ["{}", "7,{}", "https://example.com/1,{},2022-03-01 10:00"])
def test_a_table_of_texts_with_no_header(tmp_path, row):
    data = "".join(row.format(text) + "\n" for text in TEXTS).encode()
    found = read_by(["extract", "news"], tmp_path / "a.csv", data)
    assert found == {"extract": TEXTS, "news": TEXTS}


def test_one_table_is_named_in_an_archive_of_several(tmp_path):
    (path := tmp_path / "a.zip").write_bytes(zipped({"a.csv": "text\n甲\n", "b.csv": "text\n乙\n"}))
    with pytest.raises(InputError, match="holds 2 files; name one of them, as in .*a.csv"):
        read_table(path)
    assert table_texts(path / "b.csv") == ["乙"]
    assert READERS["extract"](tmp_path) == ["甲", "乙"]
