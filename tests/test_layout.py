"""Notebooks keep to the public interface."""

import ast
import importlib
import subprocess
import sys

import nbformat
import pytest

from lscnb.settings import QUICK_ENCODER
from lscnb.study import open_study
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
def test_a_notebook_asks_a_question_in_short_cells_and_says_what_was_found(path):
    cells = nbformat.read(path, 4).cells
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    assert "?" in cells[0].source
    assert [line for line in prose.splitlines() if line.startswith("## ")][
        -1
    ] == "## What was found"
    code = [c for c in cells if c.cell_type == "code" and "open_study(" not in c.source]
    assert max(len(cell.source.splitlines()) for cell in code) <= 15


def test_a_notebook_that_is_run_again_takes_only_its_parameters_cell_for_params():
    cell = "study_file = None\nseed = 7"
    variables = {"In": [cell], "seed": 7, "model": "bert", "study": open_study("a", "quick", {})}
    params = open_study("a", None, variables).params
    assert (params.seed, params.model) == (7, QUICK_ENCODER)
