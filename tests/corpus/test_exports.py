"""What doccano, Label Studio, brat, YEDDA, Boson and MRC data sets write."""

import csv
import io
import json
import zipfile

import openpyxl
import pytest

from spacy_cgcn import InputError
from spacy_cgcn.corpus import Sentence, read_corpus

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

FIRST = Sentence("飞羽队在云溪夺冠。", ((0, 3, "ORG"), (4, 6, "LOC")))
SECOND = Sentence("许逐光得到19分。", ((0, 3, "PER"),))
EMPTY = Sentence("明天休战。")


def doccano(*labelled, **columns):
    records = (
        {"id": n, "text": text, **columns, "label": spans, "Comments": []}
        for n, (text, spans) in enumerate(labelled)
    )
    return "".join(json.dumps(record) + "\n" for record in records)


def covered(corpus):
    return [s.text[start:end] for s in corpus for start, end, _ in s.spans]


def saved(tmp_path, files, packed):
    if packed:
        with zipfile.ZipFile(tmp_path / "export.zip", "w") as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return tmp_path / "export.zip"
    for name, content in files.items():
        (tmp_path / name).write_bytes(content.encode())
    return tmp_path


@pytest.mark.parametrize("packed", [False, True])
def test_doccanos_file_per_member(tmp_path, packed):
    files = {
        "a.jsonl": doccano((FIRST.text, FIRST.spans), (SECOND.text, []), (EMPTY.text, [])),
        "b.jsonl": doccano((FIRST.text, []), (SECOND.text, SECOND.spans), (EMPTY.text, [])),
        "c.jsonl": doccano((FIRST.text, FIRST.spans), (SECOND.text, []), (EMPTY.text, [])),
    }
    assert read_corpus(saved(tmp_path, files, packed)) == [FIRST, SECOND, EMPTY]


def test_an_archive_beside_its_unpacked_files_counts_once(tmp_path):
    saved(tmp_path, {"a.txt": "云/LOC 好/o", "b.txt": "溪/LOC 好/o"}, packed=True)
    corpus = read_corpus(saved(tmp_path, {"a.txt": "云/LOC 好/o"}, packed=False))
    assert covered(corpus) == ["云", "溪"]


def test_members_that_disagree_are_a_fault(tmp_path):
    files = {
        name: doccano((FIRST.text, spans), (SECOND.text, SECOND.spans))
        for name, spans in {"a.jsonl": FIRST.spans[:1], "b.jsonl": FIRST.spans}.items()
    }
    folder = saved(tmp_path, files, packed=False)
    with pytest.raises(InputError, match="b.jsonl, line 1: .* disagree with .*a.jsonl, line 1"):
        read_corpus(folder)
    assert read_corpus(folder, on_error="repair") == [FIRST, SECOND]
    assert read_corpus(folder, on_error="skip") == [SECOND]


@pytest.mark.parametrize("spans", [SECOND.spans, ()])
@pytest.mark.parametrize(
    "columns",
    [
        {"answer": "accept"},
        {"entities": [{"start": 3, "end": 5, "label": "LOC"}], "answer": "第2题"},
        {"entities": [[3, 5, "LOC"]], "spans": [[5, 7, "NUM"]]},
        {"tags": ["体育"], "data": {"page": 2}, "Label": "旧"},
    ],
)
def test_only_doccanos_own_labels_count(read, columns, spans):
    assert read(doccano((SECOND.text, spans), **columns)) == [Sentence(SECOND.text, spans)]


SHIFTED = [
    ("🏀好许逐光得分了", 2, "characters"),
    ("好🏀许逐光得分了", 3, "utf16"),
    ("快讯\r\n许逐光得分了", 3, "graphemes"),
    ("👍🏽好许逐光得分了", 2, "graphemes"),
]


@pytest.mark.parametrize(("text", "start", "unit"), SHIFTED)
def test_offsets_that_the_file_cannot_settle_are_refused(read, text, start, unit):
    content = doccano((text, [(start, start + 3, "PER")]))
    with pytest.raises(InputError, match=f"line 1: .*'许逐光'.*--offsets .*{unit}"):
        read(content)
    assert covered(read(content, offsets=unit)) == ["许逐光"]


@pytest.mark.parametrize(("text", "start", "unit"), SHIFTED)
def test_a_name_marked_elsewhere_or_a_quoted_text_settles_them(read, text, start, unit):
    other = text.replace("许逐光", "钱闻莺")
    spans = [(start, start + 3, "PER")]
    corpus = read(doccano((SECOND.text, SECOND.spans), (text, spans), (other, spans)))
    assert covered(corpus) == ["许逐光", "许逐光", "钱闻莺"]
    assert covered(read(doccano((text, [(*spans[0], "许逐光")])))) == ["许逐光"]


def test_an_offset_past_the_end_settles_them(read):
    assert covered(read(doccano(("🏀许逐光到云溪", [(2, 5, "PER"), (6, 8, "LOC")])))) == [
        "许逐光",
        "云溪",
    ]
    with pytest.raises(InputError, match="cuts a character"):
        read(doccano(("🏀去云", [(1, 3, "LOC")])), utf16=True)


def minimal(sentence, task, annotation):
    regions = [
        {"start": start, "end": end, "text": sentence.text[start:end], "labels": [label]}
        for start, end, label in sentence.spans
    ]
    fields = {"title": "飞羽队", "报道": sentence.text, "id": task, "annotation_id": annotation}
    return fields | ({"实体": regions} if regions else {})


def as_csv(records):
    writer = csv.DictWriter(file := io.StringIO(), list(records[0]))
    writer.writeheader()
    writer.writerows({**r, "实体": json.dumps(r["实体"])} if "实体" in r else r for r in records)
    return file.getvalue()


@pytest.mark.parametrize("write", [json.dumps, as_csv])
def test_label_studios_row_per_annotation(read, write):
    unlabelled = minimal(Sentence(SECOND.text), 2, None)
    rows = [minimal(FIRST, 1, 1), minimal(FIRST, 1, 2), unlabelled, minimal(EMPTY, 3, 3)]
    corpus = read(write(rows))
    assert corpus == [FIRST, EMPTY]
    assert "nobody has annotated left out: 1" in corpus.notes[0]
    with pytest.raises(InputError, match="disagree"):
        read(write([*rows, minimal(Sentence(FIRST.text), 1, 4)]))


def test_label_studios_skipped_completions_are_left_out(read):
    tasks = [
        {"data": {"text": text}, "completions": [{"result": [], "skipped": skipped}]}
        for text, skipped in ((FIRST.text, True), (EMPTY.text, False))
    ]
    assert read(json.dumps(tasks)) == [EMPTY]


BRAT = (
    "T1\tORG 0 3\t飞羽队\nT3\tPER 11 14\t许逐光\nT2\tLOC 4 6\t云溪\n"
    "T4\tWin 6 8\t夺冠\nE1\tWin:T4 Who:T1\n"
)


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_brat(tmp_path, end, packed):
    text = end.join([FIRST.text, "", SECOND.text, EMPTY.text])
    files = {"a.txt": text, "a.ann": BRAT.replace("\n", end), "b.txt": "未标注", "b.ann": ""}
    source = saved(tmp_path, files, packed)
    for path in (source, source / "a.txt", source / "a.ann"):
        assert read_corpus(path) == [FIRST, SECOND, EMPTY]


def test_brat_with_a_bom_a_broken_line_and_a_gap(tmp_path):
    saved(tmp_path, {"a.txt": "\ufeff" + SECOND.text, "a.ann": "T1\tPER 1 4\t许逐光\n"}, False)
    assert read_corpus(tmp_path) == [SECOND]
    saved(tmp_path, {"a.txt": "到云溪\n市去\n好", "a.ann": "T1\tLOC 1 3;4 5\t云溪 市\n"}, False)
    assert read_corpus(tmp_path) == [Sentence("到云溪\n市去", ((1, 5, "LOC"),)), Sentence("好")]
    saved(tmp_path, {"a.ann": "R1\tIn Arg1:T1 Arg2:T1\nT1\tLOC 1 2;4 5\t云 市\n"}, False)
    with pytest.raises(InputError, match="a.ann, line 2: '云 市' has a gap"):
        read_corpus(tmp_path)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt.ann", "[@飞羽队#ORG*]在[$云溪#LOC*]夺冠。\n\n[@许逐光#PER*]得到19分。\n明天休战。"),
        ("a.txt", "{{ORG:飞羽队}}在{{LOC:云溪}}夺冠。\n{{PER:许逐光}}得到19分。\n明天休战。"),
    ],
)
def test_inline_markup(read, name, content):
    assert read(content, name) == [FIRST, SECOND, EMPTY]


def test_faults_in_inline_markup(read):
    nested = "[@[@云溪#LOC*]队#ORG*]"
    with pytest.raises(InputError, match="line 1: LOC '云溪' overlaps ORG '云溪队'"):
        read(nested)
    assert covered(read(nested, on_error="repair")) == ["云溪队"]
    with pytest.raises(InputError, match="line 2: .* is never closed"):
        read("{{LOC:云溪}}\n去{{LOC:青岚")


@pytest.mark.parametrize("by_type", [False, True])
def test_mrc(read, by_type):
    sentences = [FIRST, SECOND, EMPTY, FIRST]
    records = [
        {
            "context": " ".join(sentence.text),
            "entity_label": asked,
            "span_position": [f"{a};{b - 1}" for a, b, label in sentence.spans if label == asked],
        }
        for sentence in sentences
        for asked in ("ORG", "LOC", "PER")
    ]
    if by_type:
        records.sort(key=lambda record: record["entity_label"])
    assert read(json.dumps(records, indent=1)) == sentences


def test_a_workbook_of_characters_and_tags(tmp_path):
    book = openpyxl.Workbook()
    for row in (["字", "标签"], ["云", "B-LOC"], ["溪", "I-LOC"], [], [7, "O"], ["号", "O"]):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert read_corpus(tmp_path / "a.xlsx") == [Sentence("云溪", ((0, 2, "LOC"),)), Sentence("7号")]


def test_big5_columns(read):
    content = "林 B-PER\n遠 M-PER\n舟 E-PER\n奪 O\n冠 O\n\n臺 B-LOC\n北 E-LOC\n"
    assert covered(read(content.encode("big5"))) == ["林遠舟", "臺北"]
