import warnings

import pytest

from spacy_cgcn.corpus import read_corpus


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Read `content` (text or bytes) as a corpus file; its notes are on the result."""
    folder = tmp_path_factory.mktemp("corpus")

    def read_content(content, name="sample.txt", **options):
        path = folder / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            return read_corpus(path, **options)

    return read_content
