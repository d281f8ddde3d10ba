"""The fixtures hold the same three sentences in every layout."""

import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from spacy_cgcn import InputError
from spacy_cgcn.corpus import Sentence, read_corpus

FIXTURES = Path(__file__).parent / "fixtures"
EXPECTED = [
    Sentence("林远舟在云溪市加盟青岚队。", ((0, 3, "PER"), (4, 7, "LOC"), (9, 12, "ORG"))),
    Sentence("今天没有比赛。"),
    Sentence("青岚队云溪队赴京决赛！", ((0, 3, "ORG"), (3, 6, "ORG"), (7, 8, "LOC"))),
]
LAYOUTS = {
    "characters.bmes": "character columns, BMES",
    "weibo.conll": "character columns with word positions, BIO",
    "words.conll": "word columns, BIO",
    "table.csv": "character columns, BIO",
    "slash.txt": "slash-tagged text",
    "doccano.jsonl": "doccano JSON",
    "doccano_relations.jsonl": "doccano JSON",
    "label_studio.json": "Label Studio JSON",
    "label_studio_min.json": "Label Studio JSON",
    "prodigy.jsonl": "Prodigy JSON",
    "cluener.json": "CLUENER JSON",
    "entity_list.jsonl": "entity_list JSON",
    "demo.gold_conll": "CoNLL-2012",
    "demo.name": "OntoNotes .name",
}
SAVED_AS = {
    "clean": lambda text: text.encode(),
    "Notepad": lambda text: text.rstrip().replace("\n", "\r\n").encode("utf-8-sig"),
    "GBK": lambda text: text.encode("gbk"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "old Mac": lambda text: text.replace("\n", "\r").encode(),
    "doubled CR": lambda text: text.replace("\n", "\r\r\n").encode(),
    "padded": lambda text: ("\n\n" + text.replace("\n", " \n") + "\n\n").encode(),
}
quiet = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize("name", LAYOUTS)
def test_a_layout_is_recognised_without_its_file_name(read, name, saved_as):
    corpus = read(SAVED_AS[saved_as]((FIXTURES / name).read_text("utf-8")))
    assert corpus == EXPECTED
    assert f": {LAYOUTS[name]}; 3 sentences" in corpus.summary()


@pytest.mark.parametrize("name", ["sentences.txt", "tags.txt"])
def test_either_file_of_a_pair_finds_the_other(name):
    assert read_corpus(FIXTURES / name) == EXPECTED


def test_a_pair_with_other_names_and_unspaced_text(read):
    text = "\n".join(sentence.text for sentence in EXPECTED)
    assert read(text, tags=FIXTURES / "tags.txt") == EXPECTED
    with pytest.raises(InputError, match="3 lines of tags for 4 sentences"):
        read(text + "\n多一句", tags=FIXTURES / "tags.txt")
    with pytest.raises(InputError, match="tags.txt, line 2: 7 tags for a sentence of 6"):
        read(text.replace("今天", "今"), tags=FIXTURES / "tags.txt")


@pytest.mark.parametrize("gap", [" ", "\x02"])
def test_sentence_and_tags_on_one_line(read, gap):
    line = f"{gap.join('去云溪')}\t{gap.join(['O', 'B-LOC', 'I-LOC'])}\n"
    assert read("text_a\tlabel\n" + line) == [Sentence("去云溪", ((1, 3, "LOC"),))]


def test_a_folder_reads_each_corpus_once_and_names_the_rest(tmp_path):
    folder = shutil.copytree(FIXTURES, tmp_path / "all" / "deeper").parent
    (folder / "deeper" / "demo.name").rename(folder / "other.name")
    (folder / "README.md").write_text("# 语料", "utf-8")
    (folder / "vocab.txt").write_text("云\n溪\n", "utf-8")
    (folder / "loop").symlink_to(folder)
    with pytest.warns(UserWarning, match="vocab.txt: not read"):
        assert read_corpus(folder) == EXPECTED * (len(LAYOUTS) + 1)


@quiet
def test_a_release_of_ontonotes_gives_only_its_chinese_entities(tmp_path):
    for language in ("chinese", "english"):
        (tmp_path / language).mkdir()
        for suffix in ("name", "parse", "coref"):
            shutil.copy(FIXTURES / "demo.name", tmp_path / language / f"demo.{suffix}")
    corpus = read_corpus(tmp_path)
    assert corpus == EXPECTED
    assert corpus.notes[0].endswith("other layers or languages not read: 5")


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        ("", "a.txt", "empty"),
        ("青岚队主场获胜。\n云溪队客场告负。\n", "a.txt", "no entity labels"),
        ("青岚队获胜\t0\n云溪下雨\t0\n", "a.txt", "no entity labels"),
        ("O B-LOC I-LOC\nO O\n", "a.txt", "tags with no text"),
        ('{"id": 1, "text": "青岚队"}\n', "a.jsonl", "JSON with no labelled text"),
        ("PK", "a.zip", "cannot be read to its end"),
        ("PK\x03\x04", "a.xlsx", "not a readable xlsx"),
        ("%PDF-1.7", "a.pdf", "a PDF document"),
        ("云 O", "a.spacy", "not a whole .spacy file"),
    ],
)
def test_what_is_no_corpus_is_refused_with_the_cause(read, content, name, cause):
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        read(content, name)


def test_reading_does_not_import_spacy():
    code = (
        "import sys; from spacy_cgcn.corpus import read_corpus;"
        "read_corpus(sys.argv[1]); sys.exit('spacy' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code, FIXTURES / "slash.txt"], check=True)


def test_copies_of_msra_in_circulation_agree(data_dir):
    folder = data_dir / "formats"
    if not folder.is_dir():
        pytest.skip("this mirror has no excerpts of MSRA's copies")
    with pytest.warns(UserWarning, match="renamed"):
        slash = read_corpus(folder / "msra_slash.txt", rename={"nr": "NR", "ns": "NS", "nt": "NT"})
    assert slash == read_corpus(folder / "msra_char_nrnsnt.bmes")
    bio = read_corpus(folder / "msra_char.bio")
    assert bio == read_corpus(folder / "msra_char_perlocorg.bmes")
    tags = (folder / "tags.txt").read_text("utf-8").split()
    assert Counter(
        span.label for s in read_corpus(folder / "sentences.txt") for span in s.spans
    ) == (Counter(tag[2:] for tag in tags if tag.startswith("B-")))
