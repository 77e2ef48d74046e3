"""Notebooks keep to the public interface."""

import ast
import importlib
import subprocess
import sys

import nbformat
import pytest

from lscnb.study.params import Params
from lscnb.study.templates import packaged

NOTEBOOKS = sorted(packaged("notebooks").glob("*.ipynb"))


def test_a_notebooks_imports_load_none_of_the_slowest_libraries():
    listing = "import sys, lscnb.widgets, lscnb.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", listing], text=True).split()
    assert "lscnb.widgets" in loaded
    assert {"nbformat", "torch"} & set(loaded) == set()


def is_package(node, alias):
    return packaged("lscnb").joinpath(*node.module.split(".")[1:], alias.name).is_dir()


def code_of(path):
    cells = nbformat.read(path, 4).cells
    return ast.parse("\n".join(cell.source for cell in cells if cell.cell_type == "code"))


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_uses_only_public_names(path):
    used, packages = [], {"lscnb": "lscnb"}
    for node in ast.walk(code_of(path)):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("lscnb"):
            used += [(node.module, alias.name) for alias in node.names]
            packages |= {
                a.name: f"{node.module}.{a.name}" for a in node.names if is_package(node, a)
            }
        elif isinstance(node, ast.Attribute) and getattr(node.value, "id", None) in packages:
            used.append((packages[node.value.id], node.attr))
    assert used
    for module, name in used:
        if module not in ("lscnb.papers", "lscnb.settings"):
            assert name in importlib.import_module(module).__all__


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_never_assigns_a_params_name(path):
    """It would be taken for the param when the notebook is run a second time."""
    waiting, assigned = [code_of(path)], set()
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            assigned.add(node.id)
        elif isinstance(node, ast.alias | ast.FunctionDef):
            assigned.add(node.name)
        elif not isinstance(node, ast.comprehension):
            waiting += ast.iter_child_nodes(node)
    tables = {"corpus", "usages"}  # only text, numbers and lists are taken for params
    assert assigned & set(Params.model_fields) <= tables
