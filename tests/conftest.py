import os
from pathlib import Path

import pytest
from hypothesis import settings

# Test processes run side by side; threads within each would only get in the way.
os.environ.setdefault("OMP_NUM_THREADS", "1")

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("quick")

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def data_dir():
    """Other people's corpora: a mirror folder, as the workflow takes it from CGCN_MIRROR."""
    folder = Path(os.environ.get("CGCN_MIRROR", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        reason = "needs the public corpora: set CGCN_MIRROR to a folder that holds them"
        if os.environ.get("CI"):
            pytest.fail(reason)
        pytest.skip(reason)
    return folder


@pytest.fixture(scope="session")
def sports():
    """The built-in pipeline. Tests share it, so they must not change it."""
    import spacy_cgcn

    return spacy_cgcn.load()
