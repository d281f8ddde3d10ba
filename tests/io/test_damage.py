"""A stray quote, a surplus cell or a cut costs at most its own row, and losses are counted."""

import csv
import gzip
import io
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_cgcn import InputError
from spacy_cgcn.io.tables import read_table
from spacy_cgcn.io.texts import Layout, read_texts

TEXTS = [f'青岚队在第{n}轮战胜云溪队,全场欢呼。\n赛后“教练”说"好"。' for n in range(9)]
RECORDS = [{"id": n, "text": text, "day": "周六"} for n, text in enumerate(TEXTS)]


def as_csv():
    writer = csv.DictWriter(file := io.StringIO(), list(RECORDS[0]))
    writer.writeheader()
    writer.writerows(RECORDS)
    return file.getvalue()


FILES = {
    "a.csv": as_csv(),
    "a.jsonl": "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS),
    "array.json": json.dumps(RECORDS, ensure_ascii=False),
    "indented.json": json.dumps(RECORDS, ensure_ascii=False, indent=2),
    "wrapped.json": json.dumps({"code": 0, "data": {"list": RECORDS}}, ensure_ascii=False),
}


def table(text):
    lost = []
    found = read_table(Path("t.csv"), data=text.encode(), on_lost=lost.append)
    return [cells[1] for _, cells in found.rows], [one.line for one in lost]


def texts(path, data):
    path.write_bytes(data)
    return [text.text for text in read_texts([path], Layout())]


@pytest.mark.parametrize("separator", ",\t")
@pytest.mark.parametrize(
    "cell", ['"云马"今天开跑', '"云马今天开跑', '云马"今天开跑', '"云马"对"岚马"', '"', '""云马']
)
def test_a_stray_quote_is_text(cell, separator):
    rows = ["id,text,day", "1,甲,六", f"2,{cell},六", '3,"丙",六', "4,丁,六", ""]
    assert table("\n".join(rows).replace(",", separator)) == (["甲", cell, "丙", "丁"], [])


def test_two_stray_quotes_do_not_swallow_the_rows_between_them():
    cells = ['"甲', "乙", "丙", '丁"', "戊"]
    assert table("id,text\n" + "".join(f"{n},{c}\n" for n, c in enumerate(cells))) == (cells, [])


def test_quotes_that_were_not_doubled_inside_a_quoted_cell():
    text = 'id,text,day\n1,"他说"好",对吧",六\n2,"上段\n他说"好"了",六\n3,丙,六\n'
    assert table(text) == (['他说"好",对吧', '上段\n他说"好"了', "丙"], [])


def test_a_surplus_cell_costs_its_row_and_is_counted(caplog):
    text = "id,text\n1,甲\n2,乙,多\n3,丙\n4,丁,多\n"
    assert table(text) == (["甲", "丙"], [3, 5])
    assert len(list(read_table(Path("t.csv"), data=text.encode()).rows)) == 2
    assert "2 rows not read; first t.csv, line 3: 3 cells under a header of 2" in caplog.text


def test_quotes_that_never_close_are_refused_before_they_take_long():
    with pytest.raises(InputError, match="too many quotes"):
        table("a,b,c\n" + "1,2,3\n" * 300 + 'x",y,"z\n' * 3000)


@pytest.mark.parametrize("name", FILES)
@given(st.sampled_from(["utf-8", "gbk", "utf-16"]), st.floats(0.6, 0.99))
def test_a_cut_leaves_every_whole_row_and_no_part_of_one(tmp_path_factory, name, encoding, share):
    data = FILES[name].encode(encoding)
    data = data[: int(share * len(data))]
    whole = data.decode(encoding, "ignore").count("周六")
    found = texts(tmp_path_factory.getbasetemp() / name, data)
    assert [text for text in found if text] in [TEXTS[: whole + n] for n in (-1, 0, 1)]


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl"])
def test_a_cut_gzip_file_gives_what_precedes_the_cut(tmp_path, name, caplog):
    found = texts(tmp_path / f"{name}.gz", gzip.compress(FILES[name].encode(), 0)[:-40])
    assert found == TEXTS[:-1]
    assert "1 row not read" in caplog.text


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("junk", [b'"', b"\xe4"])
def test_damage_inside_a_file_costs_one_row(tmp_path, name, junk, caplog):
    data = FILES[name].encode().replace("第4".encode(), junk + b"4")
    found = texts(tmp_path / name, data)
    assert [text for text in found if "4轮" not in text] == TEXTS[:4] + TEXTS[5:]
    assert len(found) == len(TEXTS) or "1 row not read" in caplog.text
