"""Imports point one way, and notebooks keep to the public interface."""

import ast
import importlib
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

import lscnb
from lscnb.study.params import Params
from lscnb.study.templates import packaged

ROOT = Path(lscnb.__file__).parent
LAYERS = [
    *("errors progress cache parallel moved", "files", "data", "corpus", "embedding"),
    *(
        "measures senses word2vec training",
        "discovery evaluation",
        "workbench",
        "plots",
        "report",
        "study",
    ),
    *("widgets cli __main__", "compat"),
]
HEIGHT = {name: height for height, names in enumerate(LAYERS) for name in names.split()}
NOTEBOOKS = sorted(packaged("notebooks").glob("*.ipynb"))


def test_no_module_imports_from_a_higher_layer():
    upward = [
        f"{path.relative_to(ROOT)} imports {node.module}"
        for path in ROOT.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("lscnb.")
        if HEIGHT[node.module.split(".")[1]] > HEIGHT[Path(path.relative_to(ROOT).parts[0]).stem]
    ]
    assert upward == []


def test_a_notebooks_imports_load_neither_compat_nor_the_slowest_libraries():
    listing = "import sys, lscnb.widgets, lscnb.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", listing], text=True).split()
    assert "lscnb.widgets" in loaded
    assert {"lscnb.compat", "nbformat", "torch"} & set(loaded) == set()


def code_of(path):
    cells = nbformat.read(path, 4).cells
    return ast.parse("\n".join(cell.source for cell in cells if cell.cell_type == "code"))


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_uses_only_public_names(path):
    used, packages = [], {"lscnb": "lscnb"}
    for node in ast.walk(code_of(path)):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("lscnb"):
            used += [(node.module, alias.name) for alias in node.names]
            packages |= {a.name: f"lscnb.{a.name}" for a in node.names if a.name in HEIGHT}
        elif isinstance(node, ast.Attribute) and getattr(node.value, "id", None) in packages:
            used.append((packages[node.value.id], node.attr))
    assert used
    for module, name in used:
        assert module.count(".") <= 1 and name in importlib.import_module(module).__all__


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
