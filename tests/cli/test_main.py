import configparser
import re
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

from spacy_cgcn.cli import main
from spacy_cgcn.errors import EXTRAS, missing_module


def test_version(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"cgcn {version('spacy-cgcn')}\n"


@pytest.mark.parametrize(
    ("module", "needed", "requirement"),
    [
        ("scipy.stats", "spatial", '"spacy-cgcn[spatial]"'),
        ("scipy", "news", '"spacy-cgcn[news]"'),
        ("transformers", "news", '"spacy-cgcn[bert]"'),
        ("a_dependency_of_ours", None, "spacy-cgcn"),
    ],
)
def test_the_extra_is_the_one_that_makes_the_command_work(module, needed, requirement):
    error = missing_module(ModuleNotFoundError(name=module), needed)
    assert str(error).endswith(f"pip install {requirement}")


def test_a_command_without_its_extra_names_it(tmp_path):
    script = "import sys, spacy_cgcn.cli as cli; sys.modules['numpy'] = None; sys.exit(cli.main())"
    words = [sys.executable, "-c", script, "spatial", "table.csv", "-o", "out"]
    done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.endswith(' is not installed; run: pip install "spacy-cgcn[spatial]"\n')


@pytest.mark.parametrize("extra", EXTRAS)
def test_every_package_of_an_extra_is_known(extra):
    setup = configparser.ConfigParser(interpolation=None)
    setup.read(Path(__file__).parents[2] / "setup.cfg")
    packages = re.findall(r"(?m)^[\w-]+", setup["options.extras_require"][extra])
    # An extra may also narrow the range of a core dependency.
    core = re.findall(r"(?m)^[\w-]+", setup["options"]["install_requires"])
    own = {name.replace("-", "_") for name in set(packages) - set(core)}
    assert own and own <= set(EXTRAS[extra])
