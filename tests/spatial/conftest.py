import pytest

from spacy_cgcn.spatial import Layout, analyse_table


@pytest.fixture
def read(tmp_path):
    """Analyses a table whose rows are written with | between them."""

    def analyse(text, settings=None, encoding="utf-8", **layout):
        path = tmp_path / "table.csv"
        path.write_text(text.replace("|", "\n"), encoding=encoding)
        return analyse_table(path, layout=Layout(**layout), settings=settings)

    return analyse
