import csv

import pytest

from spacy_cgcn.io.tables import write_csv


@pytest.mark.parametrize(
    ("value", "cell"),
    [
        *((text, f"'{text}") for text in ("=1+1", "+甲", "-1+2", "@甲", "\t=1", " =1")),
        *((text, f"{text}\t") for text in ("2-1", "3:0", "1/4", "007", "1e5", "10月1日", "Mar-1")),
        ("440106199001011234", "440106199001011234\t"),
        *((text, text) for text in ("青岚队", "2023-12-10", "2023", "2比1", "E2", 'a,"b"\nc', "")),
        *((-3, "-3"), (-0.25, "-0.25"), (None, "")),
    ],
)
def test_cells_keep_their_meaning_in_a_spreadsheet(value, cell, tmp_path):
    path = tmp_path / "out.csv"
    write_csv(path, ["n", value], [[1, value]])
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    with path.open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [["n", cell], ["1", cell]]


def test_a_failure_leaves_the_earlier_file(tmp_path):
    (path := tmp_path / "out.csv").write_text("earlier")
    with pytest.raises(ZeroDivisionError):
        write_csv(path, ["n"], ([1 / n] for n in (1, 0)))
    assert path.read_text() == "earlier"
