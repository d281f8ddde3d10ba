import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from spacy_cgcn.chinese.alphabet import fold, to_codes
from spacy_cgcn.model.features.lexicon import MAX_WORD_LENGTH, Lexicon
from spacy_cgcn.model.features.segmentation import segment


@given(st.text())
def test_folding_keeps_length_and_is_done_in_one_go(text):
    assert len(fold(text)) == len(text)
    assert fold(fold(text)) == fold(text) == "".join(map(fold, text))


def test_folding_joins_width_script_and_blanks():
    assert (
        fold("ＱＬ２０３１，青嵐隊在「雲溪」\u3000\t\x00\r…㈱𠮷")
        == "QL2031,青岚队在“云溪”   \n…㈱𠮷"
    )


@given(st.sets(st.text("甲乙𠮷", min_size=1, max_size=10), max_size=30), st.text("甲乙𠮷\n"))
def test_lexicon_agrees_with_a_plain_search(words, text):
    words = sorted(words, key=lambda word: (len(word), word))
    expected = np.zeros((2, len(text)), int)
    for number, word in enumerate(words, start=1):
        for start in range(len(text)):
            if 2 <= len(word) <= MAX_WORD_LENGTH and text.startswith(word, start):
                expected[0, start] = expected[1, start + len(word) - 1] = number
    np.testing.assert_array_equal(Lexicon(words).match(to_codes(text)), expected)


@given(st.lists(st.text("中国女排 ab1.5%👍。"), min_size=1))
def test_lines_segment_the_same_alone_and_joined(lines):
    words, _, tags = segment("\n".join(lines) + "\n")
    assert "".join(words) == "\n".join(lines) + "\n"
    np.testing.assert_array_equal(tags, np.concatenate([segment(f"{x}\n")[2] for x in lines]))
