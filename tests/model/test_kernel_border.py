"""The kernel refuses arrays that do not fit, and says why it is not in use."""

import shutil
import sys
from types import ModuleType

import emulation
import numpy as np
import pytest
import toy

from spacy_cgcn import InputError
from spacy_cgcn.cli import info
from spacy_cgcn.model.kernel import builds, compiled, folding
from spacy_cgcn.model.passages import Passages
from spacy_cgcn.model.predictor import Predictor

GOOD = Passages.join(["青岚队来到", "云溪市"], [np.full(5, 7), np.full(3, 7)])
BAD = [
    GOOD._replace(starts=np.array([0, 10**6])),
    GOOD._replace(starts=np.array([-3, 6])),
    GOOD._replace(lengths=np.array([5, 0])),
    GOOD._replace(lengths=np.array([5, -1])),
    GOOD._replace(lengths=np.array([5, 2**31 - 1])),
    GOOD._replace(annotations=np.full(3, 7)),
    GOOD._replace(text="云"),
]


@pytest.fixture(scope="module")
def shim():
    return toy.trained(steps=0).get_pipe("cgcn_ner").shim


@pytest.fixture
def build(monkeypatch):
    monkeypatch.setattr(folding, "_COMMON_WORDS", 6)  # So that both kinds of table are there
    return builds.chosen_build() or pytest.skip("needs the compiled kernel")


@pytest.fixture
def fresh_imports():
    builds._import.cache_clear()
    yield
    builds._import.cache_clear()


def arguments(shim, passages):
    features = shim.inventory.encode(passages.text, shim.network.reads)
    return compiled.compile_tagger(shim.network).arguments(features, passages)


def trie_calls():
    slots, codes = np.zeros(8, np.uint64), np.arange(4, dtype=np.uint32)
    lengths, output = np.array([2, 2], np.int32), np.zeros(4, np.int32)
    return {
        "index_words": [slots, codes, lengths],
        "find_words": [slots, codes, lengths, output],
        "match_words": [slots, codes, lengths[:1], output, output.copy()],
    }


@pytest.mark.parametrize("passages", BAD)
def test_bad_passages_raise(shim, build, passages):
    with pytest.raises(ValueError, match="passages"):
        Predictor(shim.network).find_entities(shim.inventory, passages)
    with pytest.raises(ValueError, match="passage is empty or lies outside|one for each character"):
        build.tag(*arguments(shim, passages))


def test_any_array_of_the_wrong_type_or_shape_is_refused(shim, build):
    for name, arrays in (trie_calls() | {"tag": arguments(shim, GOOD)}).items():
        call = getattr(build, name)
        call(*arrays)
        for place, array in enumerate(arrays):
            wrong = [
                np.zeros_like(array, np.int64),
                array[None],
                array[:0],
                array.repeat(2, 0)[::2],
                None,
            ]
            wrong.append(array.astype(array.dtype.newbyteorder()) if array.itemsize > 1 else None)
            for other in wrong:
                if len(array) > 1 or other is not wrong[3]:
                    with pytest.raises((ValueError, TypeError)):
                        call(*arrays[:place], other, *arrays[place + 1 :])
        for count in (0, 1, len(arrays) - 1, 200):
            with pytest.raises(ValueError):
                call(*(arrays * 100)[:count])


def test_numbers_out_of_range_are_refused(shim, build):
    arrays = arguments(shim, GOOD)
    ids, table = arrays[-2:]
    for wrong in (-1, len(table)):
        with pytest.raises(ValueError, match="id is out of range"):
            build.tag(*arrays[:-2], np.full_like(ids, wrong), table)
    with pytest.raises(ValueError, match="permission is out of range"):
        build.tag(*arguments(shim, GOOD._replace(annotations=GOOD.annotations + 1)))
    arrays[3].flags.writeable = False
    with pytest.raises(ValueError, match="writable"):
        build.tag(*arrays)
    slots, codes, lengths = trie_calls()["index_words"]
    for problem, wrong in {
        "too few slots": (slots[:2], codes, lengths),
        "power of 2": (slots[:7], codes, lengths),
        "code points": (slots, codes + 0x110000, lengths),
        "not negative": (slots, codes, np.array([5, -1], np.int32)),
    }.items():
        with pytest.raises(ValueError, match=problem):
            build.index_words(*wrong)


def test_weights_that_are_no_numbers_give_tags_in_range(shim, build):
    arrays = [np.full_like(a, np.nan) if a.dtype.kind == "f" else a for a in arguments(shim, GOOD)]
    build.tag(*arrays)
    assert set(arrays[3]) <= set(range(shim.network.crf.num_tags))


@pytest.mark.skipif(not shutil.which("x86_64-w64-mingw32-gcc"), reason="needs MinGW's compiler")
def test_the_kernel_compiles_for_windows(tmp_path):
    program = tmp_path / "kernel.exe"
    emulation.compile_harness("x86_64-w64-mingw32-gcc", "x86.h", program, "-O1", "-DLANES=8")
    assert program.read_bytes().startswith(b"MZ")


@pytest.mark.parametrize(
    ("module", "reason"), [(None, "was not compiled"), (ModuleType("old"), "another version")]
)
def test_a_missing_or_stale_build_leaves_torch(module, reason, fresh_imports, monkeypatch, capsys):
    monkeypatch.delenv("CGCN_BACKEND", raising=False)
    for name in builds.BUILDS:
        monkeypatch.setitem(sys.modules, f"{builds.__package__}._{name}", module)
    assert toy.ents(toy.trained(steps=30)("青岚队来到云溪市。")) == [(0, 3, "TEAM"), (5, 8, "LOC")]
    info.run(None)
    said = capsys.readouterr().out
    assert "Backend: torch" in said
    assert reason in said


def test_info_names_the_version_the_backend_and_the_pipelines(build, capsys):
    info.run(None)
    said = capsys.readouterr().out
    assert said.startswith("spacy-cgcn 0.")
    assert f"the C kernel ({build.__name__.rpartition('_')[2]})" in said
    assert "STeam" in next(line for line in said.splitlines() if line.startswith("  sports"))


def test_an_unknown_backend_is_refused(shim, monkeypatch):
    monkeypatch.setenv("CGCN_BACKEND", "cuda")
    with pytest.raises(InputError, match="CGCN_BACKEND is 'cuda'"):
        compiled.compile_tagger(shim.network)
