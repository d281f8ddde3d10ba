import csv
import datetime
import io
import json
import zipfile
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_cgcn import InputError
from spacy_cgcn.io.tables import read_table, workbook

CLEAN = "省份,数量,正文\n广东,12,青岚队获胜，全场欢呼\n北京,7,云溪市下雨\n"
CONTENT = (
    ["省份", "数量", "正文"],
    [["广东", "12", "青岚队获胜，全场欢呼"], ["北京", "7", "云溪市下雨"]],
)


def read(content, **options):
    data = content.encode() if isinstance(content, str) else content
    table = read_table(Path("t.csv"), data=data, **options)
    return table.columns, [cells for _, cells in table.rows]


def xlsx(change=lambda sheet: None, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    change(sheet)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


@pytest.mark.parametrize("expected", [(), ["正文"]])
@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.replace(",", mark) for mark in (",", ";", "\t", "|", ", ")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\n\n", ",,\n", "\n,,\n")),
        *(CLEAN.encode(encoding) for encoding in ("gbk", "utf-16", "utf-8-sig")),
        (Path(__file__).parent / "fixtures" / "table.xls").read_bytes(),
        json.dumps([dict(zip(CONTENT[0], row, strict=True)) for row in CONTENT[1]]),
        "sep=^\r\n" + CLEAN.replace(",", "^"),
        "赛事报道\n" + CLEAN,
        "赛事报道,,\n导出时间：,2024-01-05,\n,,\n" + CLEAN,
        "赛事, 报道, 一览\n\n" + CLEAN.replace(",", ";"),
        CLEAN.replace("北京", "省份,数量,正文\n北京"),
        xlsx(data=[["赛事报道"], [], CONTENT[0], *CONTENT[1]]),
    ],
    ids=lambda _: "",
)
def test_a_table_as_people_save_it(content, expected):
    assert read(content, expected=expected) == CONTENT


@pytest.mark.parametrize(
    ("content", "columns", "count"),
    [
        ("正文\n甲, 乙\n丙, 丁\n", ["正文"], 2),
        ("名称\n甲\n乙;丙\n", ["名称"], 2),
        ("报道\n正文\n甲\n", ["正文"], 1),
        ("编号，正文\n1，甲\n", ["编号", "正文"], 1),
        (",正文\n0,甲\n1,乙\n", ["", "正文"], 2),
        ("类型,文字\n评论,甲\n评论,乙\n", ["类型", "文字"], 2),
        ("类型,正文\n评论,正文\n", ["类型", "正文"], 1),
        ("编号,正文\n1,甲，评论，正文，乙\n", ["编号", "正文"], 1),
        ("导出,2024-01-05\n编号,正文\n1,甲\n", ["编号", "正文"], 1),
        ("编号,正文,备注\n1,甲\n2,乙\n", ["编号", "正文", "备注"], 2),
    ],
)
def test_the_header_is_told_from_values_and_notes(content, columns, count):
    found, rows = read(content, expected=["正文", "评论"])
    assert (found, [len(row) for row in rows]) == (columns, [len(columns)] * count)


@given(
    st.lists(st.lists(st.text('云a1 ,;|\t"\n\r，'), min_size=2, max_size=2), max_size=8),
    st.sampled_from(",;\t"),
)
def test_whatever_the_csv_module_writes_is_read_back(pairs, separator):
    rows = [[str(number), *pair] for number, pair in enumerate(pairs)]
    csv.writer(file := io.StringIO(), delimiter=separator).writerows([["n", "a", "b"], *rows])
    assert read(file.getvalue()) == (["n", "a", "b"], rows)


def test_line_numbers_count_the_lines_inside_long_cells(tmp_path):
    long = "云\n" * 700_000
    (tmp_path / "t.csv").write_bytes(f'id,text\n1,"{long}"\n\n2,b\n'.encode())
    assert list(read_table(tmp_path / "t.csv").rows) == [(2, ["1", long]), (700_004, ["2", "b"])]


def test_the_rows_above_the_header_are_its_titles():
    data = f"赛事报道,,\n指标：,场次,\n{CLEAN}".encode()
    assert read_table(Path("t.csv"), data=data).titles == ["赛事报道", "指标： 场次"]


def test_find_ignores_spelling_and_follows_preference():
    table = read_table(Path("t.csv"), data="Ｔｉｔｌｅ,正 文,x,X\n".encode())
    assert [table.find(names) for names in (["正文", "title"], ["TITLE"], ["y"])] == [1, 0, None]
    with pytest.raises(InputError, match="several columns"):
        table.find(["x"])


def test_workbook_cells_become_the_text_that_they_show():
    day, moment = datetime.date(2023, 1, 2), datetime.datetime(2023, 1, 2, 3, 4, 5)
    data = xlsx(data=[list("abcdef"), [day, moment, 12, 0.1 + 0.2, True, None]])
    assert read(data)[1] == [["2023-01-02", "2023-01-02 03:04:05", "12", "0.3", "TRUE", ""]]


def test_merged_labels_repeat_but_merged_numbers_count_once():
    def merge(sheet):
        sheet.merge_cells("A2:A3")
        sheet.merge_cells("C2:C3")

    data = xlsx(merge, data=[["省", "市", "数"], ["广东", "广州", 5], [None, "深圳"]])
    assert read(data)[1] == [["广东", "广州", "5"], ["广东", "深圳", ""]]


def test_a_sheet_must_be_chosen_among_several():
    data = xlsx(one=[["a"], ["1"]], two=[["b"], ["2"]])
    assert read(data, sheet="TWO") == (["b"], [["2"]])
    for sheet in (None, "three"):
        with pytest.raises(InputError, match="one, two"):
            read(data, sheet=sheet)


def zipped(name, content):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b\n1,2,3\n4,5,6\n", "line 2: 3 cells under a header of 2"),
        ('a,b\n1,"open\nstill open\n', "line 2: a quoted cell"),
        (b"PAR1\x15\x04", "a Parquet file"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
        (" \n\n", "empty"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "not a readable xlsx or xls"),
        ("<html><table>", "neither CSV nor xlsx"),
        (xlsx(data=[["a"]])[:300], "not a readable xlsx"),
        (zipped("word/document.xml", "<a/>"), "a Word document"),
        (zipped("xl/sharedStrings.xml", " " * 200_000), "unpacks to more"),
        (xlsx(lambda sheet: sheet.cell(1_000_000, 16_000, "x"), data=[["a"]]), "stray cells"),
        (xlsx(data=[["a"], ["=1+1"]]), "formula in A2"),
    ],
    ids=lambda _: "",
)
def test_refusals_name_the_cause(content, message, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_UNPACKED_BYTES", 100_000)
    with pytest.raises(InputError, match=f"^t.csv.*{message}"):
        read(content)
