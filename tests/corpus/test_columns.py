import pytest

from spacy_cgcn import InputError
from spacy_cgcn.corpus import Sentence

TO_YUNXI = [Sentence("去云溪市", ((1, 4, "LOC"),))]


def column(tags, text="去云溪市", form="{} {}"):
    return "\n".join(form.format(*pair) for pair in zip(text, tags.split(), strict=True))


@pytest.mark.parametrize(
    ("tags", "scheme"),
    [
        ("O B-LOC I-LOC I-LOC", "BIO"),
        ("O B-LOC M-LOC E-LOC", "BMES"),
        ("O B-LOC I-LOC E-LOC", "BIOES"),
        ("O B-LOC I-LOC L-LOC", "BILUO"),
        ("O B_LOC M_LOC E_LOC", "BMES"),
        ("o b-LOC i-LOC i-LOC", "BIO"),
        ("0 LOC-B LOC-I LOC-I", "BIO"),
    ],
)
def test_every_scheme_gives_the_same_sentence_and_is_named(read, tags, scheme):
    corpus = read(column(tags))
    assert corpus == TO_YUNXI
    assert f"character columns, {scheme};" in corpus.summary()


@pytest.mark.parametrize(
    "form",
    ["{}\t{}", "{}   {}", "{}\u3000{}", "  {} {}", "{}\t{}\t\t", "{} n {} -", "7 {} 0 {}"]
    + ["{},{}", "{}, {}", "{};{}", '"{}","{}"', '"{}"\t"{}"', "{1} {0}", "{} \t{}"],
)
def test_separators_and_extra_columns(read, form):
    assert read(column("O B-LOC I-LOC I-LOC", form=form)) == TO_YUNXI


def test_headings_and_comments_are_not_text(read):
    body = column("O B-LOC I-LOC I-LOC", form="{}\t{}")
    assert read(f"# text = 去云溪市\n{body}") == TO_YUNXI
    assert read(f"我的语料\n\n字\t标签\n{body}") == TO_YUNXI
    assert read(f"# O\n{body}")[0].text == "#去云溪市"
    assert read(f"{body}\n\n\ufeff{body}") == TO_YUNXI * 2


def test_sentence_numbers_separate_sentences_wherever_they_stand(read):
    texts = [s.text for s in read("tag,word,sentence_id\nO,去,1\nO,云,1\nO,溪,2\nO,市,2\n")]
    assert texts == ["去云", "溪市"]
    assert len(read("1 去 O\n2 云 O\n3 溪 O\n")) == 1


@pytest.mark.parametrize(
    ("line", "character"),
    [("  O", " "), (" O", " "), ("O", " "), ("\u3000 O", "\u3000"), ("\u2028 O", "\u2028")],
)
def test_a_space_in_the_first_column_is_a_character(read, line, character):
    corpus = read(f"去 O\n{line}\n云 B-LOC\n溪 E-LOC\n")
    assert corpus == [Sentence(f"去{character}云溪", ((2, 4, "LOC"),))]


def test_quotes_and_commas_as_characters(read):
    assert read('去,O\n",",O\n"""",O\n,,O\n",O\n云,O\n')[0].text == '去,","云'


def test_word_positions_go_but_digits_stay(read):
    assert read("10\tO\n01\tO\n 0\tO\n号0\tO\n510\tO\n")[0].text == "10 号5"
    assert read("1 O\n0 O\n号 O\n")[0].text == "10号"


def test_latin_words_keep_apart(read):
    corpus = read("在 O\nNew B-LOC\nYork I-LOC\n看 O\nN O\nB O\nA O\n")
    assert corpus == [Sentence("在New York看NBA", ((1, 9, "LOC"),))]
    assert "spaces put between Latin words: 1" in corpus.notes[0]
    assert read("在\tO\nNew York\tB-LOC\n")[0].spans == ((1, 9, "LOC"),)


def test_two_columns_of_tags_are_pointed_out(read):
    content = "云 B-LOC B-ORG\n溪 I-LOC I-ORG\n"
    assert "tags from column 3" in read(content).summary()
    assert read(content, tag_column=2)[0].spans == ((0, 2, "LOC"),)


def test_a_question_mark_is_unknown_and_not_outside(read):
    corpus = read(column("? ? S-LOC O"))
    assert corpus == [Sentence("去云溪市", ((2, 3, "LOC"),), unknown=((0, 2),))]


@pytest.mark.parametrize(
    ("tags", "complaint", "repaired"),
    [
        ("B-LOC E-ORG O M-ORG", "line 5: E-ORG", [(0, 1, "LOC"), (1, 2, "ORG"), (3, 4, "ORG")]),
        ("O B-LOC M-LOC O", "line 6: M-LOC leaves", [(1, 3, "LOC")]),
        ("O O O B-LOC", "line 7: B-LOC leaves", [(3, 4, "LOC")]),
        ("M-LOC E-LOC O O", "line 4: M-LOC starts", [(0, 2, "LOC")]),
        ("B-LOC S-LOC O O", "line 4: B-LOC leaves", [(0, 1, "LOC"), (1, 2, "LOC")]),
    ],
)
def test_ill_formed_tags_stop_unless_asked(read, tags, complaint, repaired):
    content = "青 B-ORG\n岚 E-ORG\n\n" + column(tags)
    with pytest.raises(InputError, match=f"sample.txt, {complaint}"):
        read(content)
    corpus = read(content, on_error="repair")
    assert list(corpus[1].spans) == repaired
    assert "ill-formed tags repaired" in corpus.notes[0]
    corpus = read(content, on_error="skip")
    assert [sentence.text for sentence in corpus] == ["青岚"]
    assert "faulty sentences skipped: 1" in corpus.notes[0]


@pytest.mark.parametrize("line", ["溪 X-LOC", "溪 B-", "溪", "溪 O 市 O", "#"])
def test_a_bad_line_is_named_and_cannot_be_repaired(read, line):
    content = f"去 O\n云 O\n{line}\n市 O\n\n好 O\n"
    with pytest.raises(InputError, match="line 3: "):
        read(content)
    assert read(content, on_error="repair") == [Sentence("好")]


def test_iob1_is_never_guessed(read):
    content = column("O I-LOC I-LOC B-LOC")
    with pytest.raises(InputError, match="line 2: .*--iob1"):
        read(content)
    assert read(content, iob1=True)[0].spans == ((1, 3, "LOC"), (3, 4, "LOC"))


def test_bio_with_single_tags(read):
    assert read(column("S-PER B-LOC I-LOC O"))[0].spans == ((0, 1, "PER"), (1, 3, "LOC"))


def test_a_latin_word_at_the_start_gets_no_space(read):
    assert read("NBA B-ORG\n开赛 O\n") == [Sentence("NBA开赛", ((0, 3, "ORG"),))]
