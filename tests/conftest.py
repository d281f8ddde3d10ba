import os
from pathlib import Path

import pytest
from hypothesis import settings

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
