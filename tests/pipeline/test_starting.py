"""`initialize` from the whole network of a trained pipeline."""

from pathlib import Path

import pytest
import spacy
import torch
import toy
import toy_adversarial

from spacy_cgcn import InputError

TEXTS = [toy.parse(marked)[0] for marked in toy.MARKED[::5]]


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    nlp, folder = toy.trained(), tmp_path_factory.mktemp("base")
    nlp.to_disk(folder)
    return nlp, folder


def started(network, marked, nlp=None, **settings):
    nlp = nlp or toy.blank()
    start = nlp.config["initialize"]["components"].setdefault("cgcn_ner", {})
    start.update(network=str(network), **settings)
    nlp.initialize(lambda: [toy.example(nlp, marked)])
    return nlp


def weights(nlp):
    return nlp.get_pipe("cgcn_ner").shim.network.state_dict()


@pytest.mark.parametrize(
    ("marked", "labels"), [(toy.MARKED[0], None), (toy.MARKED[0], ["TEAM", "LOC"]), ("雨", None)]
)
def test_with_the_same_labels_or_none_it_answers_as_its_base(base, marked, labels):
    nlp = started(base[1], marked, labels=labels)
    assert list(nlp.get_pipe("cgcn_ner").labels) == (labels or ["LOC", "TEAM"])
    for ours, theirs in zip(nlp.pipe(TEXTS), base[0].pipe(TEXTS), strict=True):
        assert toy.ents(ours) == toy.ents(theirs) != []
        assert ours.user_data == pytest.approx(theirs.user_data, abs=1e-4)


def test_other_labels_get_a_new_output_on_the_kept_layers(base, tmp_path):
    marked = "[鲲鹏杯|EVENT]在[云溪市|PLACE]开赛"
    nlp = started(base[1], marked)
    ours, theirs = weights(nlp), weights(base[0])
    changed = {n for n, old in theirs.items() if not torch.equal(ours[n][: len(old)], old)}
    assert changed == {name for name in theirs if name.startswith(("output.", "crf."))}
    new, old = (pipeline.get_pipe("cgcn_ner").shim.inventory for pipeline in (nlp, base[0]))
    assert set(new.characters.removeprefix(old.characters)) == set("鲲鹏杯开赛")
    assert new.words == old.words
    toy.update(nlp, [toy.example(nlp, marked)], 20)
    nlp.to_disk(tmp_path)
    text, spans = toy.parse(marked)
    assert toy.ents(spacy.load(tmp_path)(text)) == spans


def test_the_default_config_fits_a_built_in_pipeline_by_name(sports):
    config = spacy.util.load_config(Path(__file__).parents[2] / "configs/default.cfg")
    nlp = started("sports", "[梅西|PER]来了", spacy.util.load_model_from_config(config))
    name = "encoders.0.rightward.0.weight_hh_l0"
    assert torch.equal(weights(nlp)[name], weights(sports)[name])


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        ({"encoder": {"hidden_width": 24}}, "64×32 there, but 96×32 in the config"),
        ({"attention": {"heads": 4, "head_width": 2}}, "heads is 2 there, but 4"),
        ({"bigrams": None}, "bigrams.table is .* there, but absent"),
    ],
)
def test_another_shape_is_refused_in_one_line(base, model, cause):
    with pytest.raises(InputError, match=f"does not fit: .*{cause}") as caught:
        started(base[1], toy.MARKED[0], toy.blank(model))
    assert "\n" not in str(caught.value)


def test_the_adversarial_tagger_starts_from_its_own_kind_only(base, tmp_path):
    settings = {"adversary": None, "segmentation_ratio": 0.0}
    first, second = (toy_adversarial.started(**settings) for _ in range(2))
    toy.update(*first, 30)
    first[0].to_disk(tmp_path)
    nlp = started(tmp_path, toy.MARKED[0], second[0])
    assert toy.ents(nlp(TEXTS[0])) == toy.ents(first[0](TEXTS[0])) != []
    with pytest.raises(InputError, match="does not fit"):
        started(base[1], toy.MARKED[0], nlp)


@pytest.mark.parametrize(
    ("name", "cause"), [("sprots", "no such"), ("blank:xx", "no trained cgcn")]
)
def test_what_is_no_tagger_is_refused(name, cause):
    with pytest.raises(InputError, match=cause):
        started(name, toy.MARKED[0])
