"""`open_study`, with which every notebook begins."""

import os
import re
import sys
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from IPython import get_ipython

from lscnb.annotation.workbench import Workbench
from lscnb.errors import LscnbError, LscnbWarning, Unavailable, some
from lscnb.parallel import use_scheduler
from lscnb.report.page import Page
from lscnb.report.privacy import without_local_paths
from lscnb.study.inputs import Inputs
from lscnb.study.ledger import Ledger
from lscnb.study.params import Params
from lscnb.study.params_file import find_params, paper_grid, read_values, tracked_folder
from lscnb.study.run_folder import apart_from_other_runs
from lscnb.study.store import Store
from lscnb.study.texts import open_texts

_INJECTED = "# Parameters\n"  # begins the cell that papermill adds


@dataclass(frozen=True)
class Study:
    """The parts that a notebook works with."""

    params: Params
    page: Page
    inputs: Inputs
    ledger: Ledger

    def workbench(self) -> Workbench:
        """Open the texts that the params name, with the scholar's judgments of them."""
        return self.inputs.memo.once(("workbench",), self._open_workbench)

    def _open_workbench(self) -> Workbench:
        bench = open_texts(self.params)
        self.inputs.used(bench.texts.corpus.name, bench.texts.index.fingerprint)
        self.inputs.model(self.params.model, bench.texts.corpus.language)  # which credits it
        return bench


def make_study(notebook: str, params: Params, *, tracked: bool = True) -> Study:
    """Without `tracked`, nothing goes among the papers' results, whatever the params."""
    paper = paper_grid(params) if tracked else None
    kept = tracked_folder(params) if paper else None
    page = Page(notebook, params.folder, kept, params.strict, sentences=params.report_sentences)
    inputs = Inputs(params, page)
    store = Store((page.tracked or params.folder) / "store")
    return Study(params, page, inputs, Ledger(inputs, store, paper or params))


def _settings(variables: Mapping[str, Any]) -> dict[str, Any]:
    """Those of a notebook's variables that are meant as params.

    Before its study is first opened, every plain value is, so a misspelt one will be refused.
    Later, only those that the parameters cell sets, since other cells may have a `model` too.
    """
    plain = {
        name: value
        for name, value in variables.items()
        if isinstance(value, str | int | float | list | tuple | dict | None)
        and not name.startswith("_")
        and name not in ("In", "Out", "study_file")
        and not name.isupper()  # constants, imported or papermill's
    }
    if not any(isinstance(value, Study) for value in variables.values()):
        return plain
    cells = list(variables.get("In", []))
    typed = [cell for cell in cells if re.search(r"(?m)^study_file *=", cell)][-1:]
    injected = [cell for cell in cells if cell.startswith(_INJECTED)]
    names = re.findall(r"(?m)^(\w+) *=", "\n".join(typed + injected))
    return {name: value for name, value in plain.items() if name in names}


def _is_whole_study(settings: dict[str, Any], variables: Mapping[str, Any]) -> bool:
    """A few values that are typed into a notebook only change its usual study.

    Those that papermill or a program passes are a whole one, as are those that name other texts.
    """
    cells = variables.get("In")
    is_typed = cells is not None and not any(cell.startswith(_INJECTED) for cell in cells)
    return bool(settings) and (not is_typed or bool(settings.keys() & {"corpus", "usages"}))


def show_warnings(page: Page) -> None:
    """Print each of our warnings once, plainly, and keep it for the report."""
    usual, shown = warnings.formatwarning, set()

    def show(message: Any, category: type[Warning], filename: str, lineno: int, *_: Any) -> None:
        if not issubclass(category, LscnbWarning):
            sys.stderr.write(usual(message, category, filename, lineno))
        elif str(message) not in shown:
            shown.add(str(message))
            if page.sentences:  # a warning can quote one
                page.record.warnings.append(without_local_paths(str(message)))
                page.save_record()
            print(f"Warning: {message}", file=sys.stderr)

    warnings.simplefilter("always", LscnbWarning)
    warnings.showwarning = show  # type: ignore[assignment]


def _end_as_not_run(
    page: Page, shell: Any, _: Any, error: Unavailable, *__: Any, **___: Any
) -> None:
    """A cell needs what cannot be had. papermill takes an exit with status 0 for a clean end."""
    try:
        page.say_not_run(f"The rest of the notebook {page.notebook}", error)
    except LscnbError:  # the run is strict
        shell.showtraceback(exception_only=True)
    else:
        shell.showtraceback((SystemExit, SystemExit(0), None), exception_only=True)


def enter_project() -> None:
    """JupyterLab starts a kernel beside its notebook, but paths count from the project."""
    if Path.cwd().name == "notebooks":
        os.chdir("..")


def prepare_kernel(study: Study) -> None:
    show_warnings(study.page)
    use_scheduler(study.params.scheduler)
    study.page.save_record()


def open_study(
    notebook: str,
    study_file: str | None,
    variables: Mapping[str, Any],
    *,
    default: str = "quick",
    tracked: bool = True,
) -> Study:
    """Check a notebook's params, and open its study.

    From then on, a cell that needs a model or data that cannot be had ends the notebook with
    "not run" and the reason.

    Parameters
    ----------
    notebook
        The name under which its findings are recorded.
    study_file
        A params file, or the name of one. With none, it is `default`, unless the variables come
        from papermill or name the texts.
    variables
        The notebook's `globals()`. Those set in its parameters cell, or by papermill, replace
        the file's values.
    tracked
        Whether the paper's study also writes this notebook's results to figures/.
    """
    enter_project()
    settings = _settings(variables)
    study_file = study_file or (None if _is_whole_study(settings, variables) else default)
    values = read_values(find_params(study_file)) if study_file else {}
    if "models" in settings:
        values.pop("model", None)
    params = apart_from_other_runs(Params.checked(values | settings, "params"))
    study = make_study(notebook, params, tracked=tracked)
    prepare_kernel(study)
    if shell := get_ipython():
        shell.set_custom_exc((Unavailable,), partial(_end_as_not_run, study.page))
        print(f"Params from {study_file or 'the defaults'}; set here: {some(settings) or 'none'}.")
        print(f"Results go to {params.folder}.")
    return study
