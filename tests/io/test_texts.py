import io
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_cgcn import InputError
from spacy_cgcn.io import lines
from spacy_cgcn.io.texts import Layout, find_files, read_texts


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(name, content, **layout):
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_texts([Path(name)], Layout(**layout)))

    return read


@pytest.mark.parametrize(
    ("text", "encoding"), [("青嵐隊在臺北擊敗雲溪隊，奪得冠軍", "big5"), ("西班牙队", "utf-8")]
)
def test_big5_and_very_short_texts(read, text, encoding):
    assert read("a.txt", text.encode(encoding))[0].text == text


def test_the_encoding_is_told_where_the_ascii_ends(read):
    texts = read("a.txt", ("line\n" * 300_000 + "青岚队在云溪市获胜\n").encode("gbk"))
    assert texts[0].text.endswith("line\n青岚队在云溪市获胜\n")


@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "utf-16"])
def test_half_a_last_character_is_left_out_with_a_notice(read, encoding, caplog):
    assert read("a.txt", "青岚队在云溪市获胜".encode(encoding)[:-1])[0].text == "青岚队在云溪市获"
    assert "a.txt: the file is cut off" in caplog.text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
def test_a_file_is_one_unchanged_text(read, encoding):
    text = " 主场\u3000云溪市\r\n\r\n客队  青岚队\n"
    assert read("a.txt", text.encode(encoding)) == [(text, "a.txt", None)]


def test_a_text_per_line(read):
    texts = read("a.txt", "\ufeff甲\r\n\n乙\u2028丙\r丁\n", lines=True)
    assert [text.text for text in texts] == ["甲", "", "乙\u2028丙", "丁"]
    assert texts[-1].source == "a.txt:4"


@given(st.text("云a\r\n"), st.integers(1, 9))
def test_lines_do_not_depend_on_how_the_bytes_arrive(text, size):
    class Trickle(io.BytesIO):
        def read1(self, _):
            return self.read(size)

    found = filter(None, lines.stream_lines(Trickle(text.encode()), "in"))
    assert list(found) == list(enumerate(text.splitlines(), 1))


@pytest.mark.parametrize(
    ("name", "content", "places"),
    [
        ("a.jsonl", '\ufeff{"text": "甲"}\r\n\n{"Content": "乙"}', [":1", ":3"]),
        ("a.json", '"甲"\n"乙"\n', [":1", ":2"]),
        ("a.json", '{\n"正文": "甲"\n}\n{\n"正文": "乙"\n}\n', [":1", ":4"]),
        ("a.jsonl", '[{"text": "甲"},\n"乙"]', ["[0]", "[1]"]),
        ("a.CSV", "标题,正文\n一,甲\n\n二,乙\n", [":2", ":4"]),
        ("a.tsv", "content\tTEXT\n一\t甲\n二\t乙\n", [":2", ":3"]),
    ],
)
def test_records_and_their_sources(read, name, content, places):
    found = [text[:2] for text in read(name, content)]
    assert found == [("甲", name + places[0]), ("乙", name + places[1])]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "ID,text,报道\n07,乙,甲\n"),
        ("a.jsonl", '{"ID": "07", "text": "乙", "报道": "甲"}'),
    ],
)
def test_chosen_and_kept_columns(read, name, content):
    [text] = read(name, content, column="报道", keep=["id"])
    assert (text.text, text.kept) == ("甲", {"ID": "07"})


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "标题,报道\n一,甲\n", "--column one of: 标题, 报道"),
        ("a.jsonl", '{"text": "甲"}\n{"id": 2}', "a.jsonl:2: no column or field"),
        ("a.jsonl", '\n\n{"text": "乙', "line 3: not valid JSON"),
        ("a.jsonl", '{"text": [1]}', "does not hold a string"),
        ("a.json", "[1]", "a.json[0]: not a record"),
        ("a.json", "[" * 100_000, "nested"),
        ("a.txt", "甲\n云溪市下雨".encode() + b"\xff" + "了".encode(), "line 2: not UTF-8"),
        ("a.jsonl", '"a"\n' + "a" * 2000, "line 2: longer than the limit"),
        ("a.docx", b"PK\x03\x04", "a Word document"),
        ("a.doc", b"\xd0\xcf\x11\xe0", "a Word document"),
        ("a.txt", r"{\rtf1\ansi 1}", "an RTF document"),
        ("a.txt", "%PDF-1.7\n", "a PDF document"),
        ("a.parquet", b"PAR1\x15\x04", "a Parquet file"),
        ("a.txt", bytes(range(256)), "not UTF-8"),
    ],
    ids=lambda _: "",
)
def test_refusals_name_the_cause(read, name, content, message, monkeypatch):
    monkeypatch.setattr(lines, "MAX_LINE_CHARACTERS", 1000)
    with pytest.raises(InputError, match=re.escape(message)):
        read(name, content)


def test_folders_are_read_in_order_and_what_is_left_out_is_told(tmp_path, caplog):
    (tmp_path / "b").mkdir()
    (tmp_path / "b" / "loop").symlink_to(tmp_path)
    for name in ("c.txt", "b/x.csv", "a.jsonl", "out.jsonl", "d.pdf", ".DS_Store", "~$e.xlsx"):
        (tmp_path / name).touch()
    found = find_files([tmp_path], outputs=[tmp_path / "out.jsonl"])
    assert found == [tmp_path / name for name in ("a.jsonl", "b/x.csv", "c.txt")]
    assert "left out 2 file(s), such as d.pdf" in caplog.text
