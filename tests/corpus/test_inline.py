"""Slash-tagged text and the OntoNotes forms."""

import pytest

from spacy_cgcn import InputError
from spacy_cgcn.corpus import Sentence


def conll(*rows):
    return "".join(f"doc 0 {i} {w} NN * - - - - {tag} -\n" for i, (w, tag) in enumerate(rows))


def test_slashes_in_the_text_and_tags_after_the_slash(read):
    assert read("1/2/o 云溪/地点 //o 吧/?") == [
        Sentence("1/2云溪/吧", ((3, 5, "地点"),), ((6, 7),))
    ]
    assert read("去/O 云/B-LOC 溪/I-LOC") == [Sentence("去云溪", ((1, 3, "LOC"),))]


def test_parts_of_speech_are_not_entities(read):
    corpus = read("19980101-01-001-001/m 林/nr 远舟/nr 加盟/v [云溪/ns 队/n]nt 。/w")
    assert corpus == [Sentence("林远舟加盟云溪队。", ((0, 3, "nr"), (5, 8, "nt")))]
    assert len(corpus.notes) == 3


@pytest.mark.parametrize(
    "content",
    [
        "林/nrf 远舟/nrg 同/p 维斯塔/nr 愉快/a 地{de5}/ui 从/p 巴黎/ns 到/v "
        "[[云溪/ns 市/n]ns 队/n]nt 。/wj",
        "林远舟/nr 同/p 维斯塔/nrf 愉快/a 地/ude2 从/p 巴黎/nsf 到/v [云溪/ns 市/n 队/nis]/nt 。/w",
        "林远舟/nr 同/cc 维斯塔/nrj 愉快/a 地/ude2 从/p 巴黎/nsf 到/v 云溪市队/nto 。/w",
    ],
)
def test_the_later_tag_sets_of_the_peoples_daily(read, content):
    spans = ((0, 3, "nr"), (4, 7, "nr"), (11, 13, "ns"), (14, 18, "nt"))
    assert read(content) == [Sentence("林远舟同维斯塔愉快地从巴黎到云溪市队。", spans)]


def test_whole_names_side_by_side_stay_two_people(read):
    assert read("林舟/nr 许光/nr 到/v 巴黎/nsf 。/w")[0].spans[:2] == ((0, 2, "nr"), (2, 4, "nr"))


def test_name_files_cut_words_and_unescape(read):
    line = '<ENAMEX TYPE="GPE" S_OFF="1">访华</ENAMEX> *pro* -AMP- <ENAMEX TYPE="GPE" E_OFF="1">中方</ENAMEX>'  # noqa: E501
    assert read(line) == [Sentence("访华&中方", ((1, 2, "GPE"), (3, 4, "GPE")))]


@pytest.mark.parametrize(
    "content",
    [
        '<ENAMEX TYPE="ORG"><ENAMEX TYPE="GPE">云溪</ENAMEX> 队</ENAMEX>',
        conll(("云溪", "(ORG(GPE*)"), ("队", "*)")),
    ],
)
def test_nested_entities_stop_or_give_way_to_the_outer(read, content):
    with pytest.raises(InputError, match="line 1: GPE '云溪' overlaps ORG '云溪队'"):
        read(content)
    assert read(content, on_error="repair") == [Sentence("云溪队", ((0, 3, "ORG"),))]


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("去/o 云溪/ns\n在/o 青岚", "line 2: '青岚' has no /label"),
        ("去/v 了/u [云溪/ns 队/n", "line 1: a bracket is never closed"),
        (conll(("去", "*"), ("云溪", "(GPE*")), r"line 2: \(GPE is never closed"),
        (conll(("去", "*"), ("云溪", "*)")), "line 2: .* not open"),
        (conll(("[WORD]", "*")), "line 1: a skeleton"),
        ('去\n<ENAMEX TYPE="GPE">云溪', "line 2: .* never closed"),
        ("去 云溪</ENAMEX>", "line 1: </ENAMEX> closes no entity"),
        ("<ENAMEX>云溪</ENAMEX>", "line 1: .* needs a TYPE"),
    ],
)
def test_faults_name_their_line(read, content, complaint):
    with pytest.raises(InputError, match=complaint):
        read(content)
