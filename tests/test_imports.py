"""The layout: imports run one way, down the layers."""

import ast
from collections import Counter
from importlib.util import resolve_name
from pathlib import Path

import networkx

SOURCE = Path(__file__).parent.parent / "spacy_cgcn"


def imports():
    """Pairs of our modules, as paths of names; imports inside functions count too."""
    files = {path.relative_to(SOURCE).with_suffix("").parts: path for path in SOURCE.rglob("*.py")}
    modules = {tuple(part for part in parts if part != "__init__") for parts in files}
    for parts, path in files.items():
        package = ".".join([SOURCE.name, *parts[:-1]])
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.level:
                base = resolve_name("." * node.level + (node.module or ""), package).split(".")[1:]
                for alias in node.names:
                    target = (*base, alias.name) if (*base, alias.name) in modules else tuple(base)
                    yield tuple(part for part in parts if part != "__init__"), target


# A package imports only from the rows below its own. CONTRIBUTING.md draws the same rows.
LAYERS = [
    "__init__ __main__",
    "cli workflow",
    "news",
    "report",
    "spatial extraction evaluation",
    "pipeline corpus",
    "training",
    "model",
    "chinese workers",
    "io",
    "pretrained errors",
]
ROWS = {name: row for row, names in enumerate(LAYERS) for name in names.split()}


def test_packages_import_only_from_the_layers_below():
    edges = {((one or ["__init__"])[0], (other or ["__init__"])[0]) for one, other in imports()}
    assert len(edges) > 20
    assert [(a, b) for a, b in sorted(edges) if a != b and ROWS[a] >= ROWS[b]] == []


def test_modules_have_no_cycles():
    graph = networkx.DiGraph([(one, other) for one, other in imports() if one != other])
    groups = networkx.strongly_connected_components(graph)
    assert [group for group in groups if len(group) > 1] == []


def test_no_folder_is_crowded():
    sizes = Counter(path.parent for path in SOURCE.rglob("*.py") if path.stem != "__init__")
    assert [folder.name for folder, size in sizes.items() if size > 16] == []
