from hypothesis import given
from hypothesis import strategies as st

from spacy_cgcn.workflow.datasets.overlap import HeldOut


@given(
    st.lists(st.text("云溪𠮷", min_size=2, max_size=9), max_size=6), st.text("云溪𠮷", max_size=60)
)
def test_it_agrees_with_plain_search(sentences, text):
    assert HeldOut(sentences).found_in(text) == any(sentence in text for sentence in sentences)


def test_width_spacing_and_punctuation_do_not_hide_a_reprint():
    held_out = HeldOut(["青岚队3:1获胜。"])
    assert held_out.found_in("据报道，青岚队 ３：１ 获胜！")
    assert not held_out.found_in("据报道，青岚队3:2获胜。")
