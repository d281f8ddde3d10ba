"""Imports run one way, between the packages and between the modules."""

import ast
from importlib.util import resolve_name
from pathlib import Path

import networkx
import pytest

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


@pytest.mark.parametrize("depth", [1, None], ids=["packages", "modules"])
def test_no_cycles(depth):
    edges = [(one[:depth], other[:depth]) for one, other in imports()]
    graph = networkx.DiGraph([(one, other) for one, other in edges if one != other])
    assert graph.number_of_edges() > 20
    assert [
        group for group in networkx.strongly_connected_components(graph) if len(group) > 1
    ] == []
