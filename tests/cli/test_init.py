from pathlib import Path

from spacy_cgcn.cli import main

ROOT = Path(__file__).parents[2]


def test_it_copies_the_workflow_and_never_replaces_an_edited_file(tmp_path, capsys):
    folder = tmp_path / "mine"
    assert main(["init", str(folder)]) == 0
    for path in [ROOT / "project.yml", *ROOT.glob("configs/*")]:
        assert (folder / path.relative_to(ROOT)).read_bytes() == path.read_bytes()
    (folder / "project.yml").unlink()
    assert main(["init", str(folder)]) == 0
    assert (folder / "project.yml").is_file() and (folder / "assets").is_dir()
    (folder / "configs/default.cfg").write_text("edited")
    assert main(["init", str(folder)]) == 1
    assert "default.cfg: is there already" in capsys.readouterr().err
    assert (folder / "configs/default.cfg").read_text() == "edited"
