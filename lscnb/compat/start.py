"""`start`, which reads a notebook's params from the cells that IPython has run."""

from typing import Any

from lscnb.compat.study_context import Study
from lscnb.study.params import check_params
from lscnb.study.params_file import find_params, read_values
from lscnb.study.session import enter_project, prepare_kernel

_OWN_CELL, _INJECTED_CELL = "# Parameters.", "# Parameters\n"


def _assigned(cell: str) -> dict[str, Any]:
    """Run the cell apart: the notebook's own names, such as `layers`, may since hide a param."""
    values: dict[str, Any] = {}
    exec(cell, {}, values)
    return values


def _values(cells: list[str]) -> dict[str, Any]:
    """What the latest parameters cell, and papermill's cell after it, assigned.

    Going by the cells and not by known names is what lets a misspelt key be refused.
    """
    values: dict[str, Any] = {}
    own = [number for number, cell in enumerate(cells) if cell.startswith(_OWN_CELL)]
    for cell in cells[max(own, default=0) :]:
        if cell.startswith(_INJECTED_CELL):
            values.pop("study_file", None)
        if cell.startswith((_OWN_CELL, _INJECTED_CELL)):
            values |= _assigned(cell)
    study_file = values.pop("study_file", None)
    return (read_values(find_params(study_file)) if study_file else {}) | values


def start(notebook: str, namespace: dict[str, Any]) -> Study:
    """Check a notebook's params, and open its study. Pass the notebook's `globals()`."""
    enter_project()
    study = Study.open(notebook, check_params(_values(namespace["In"]), "params"))
    prepare_kernel(study)
    return study
