"""`open_study`, with which every notebook begins."""

import os
import re
import sys
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from IPython import get_ipython

from lscnb.annotation.workbench import Workbench
from lscnb.errors import LscnbWarning, some
from lscnb.papers.benchmarks.catalogue import MADE_UP, PLANTED
from lscnb.parallel import use_scheduler
from lscnb.plots.style import label
from lscnb.report.page import Page
from lscnb.report.privacy import without_local_paths
from lscnb.report.templating import parts
from lscnb.study.inputs import Inputs
from lscnb.study.ledger import Ledger
from lscnb.study.params import Params, short_name
from lscnb.study.params_file import (
    find_params,
    paper_grid,
    read_values,
    tracked_folder,
    widened_to_paper,
)
from lscnb.study.run_folder import apart_from_other_runs
from lscnb.study.skipping import skip_unavailable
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

    def _repr_html_(self) -> str:
        """Say what the notebook's results will rest on."""
        params = self.params
        benchmarks = ", ".join(map(short_name, params.benchmarks))
        models = ", ".join(map(label, params.model_names))
        sentences = [f"The params are “{params.name}”: {models} on the benchmark {benchmarks}."]
        if self.ledger.earlier:
            sentences.append("Results for other models and benchmarks are stored ones, marked †.")
        if PLANTED in params.benchmarks:
            sentences.append(MADE_UP)
        return str(parts.paragraph(" ".join(sentences)))

    def workbench(self) -> Workbench:
        """Open the texts that the params name, with the scholar's judgments of them."""
        return self.inputs.memo.once(("workbench",), self._open_workbench)

    def _open_workbench(self) -> Workbench:
        bench = open_texts(self.params)
        self.inputs.used(bench.texts.corpus.name, bench.texts.index.fingerprint)
        self.inputs.model(self.params.model, bench.texts.corpus.language)  # which credits it
        return bench


def make_study(notebook: str, params: Params, *, tracked: bool = True) -> Study:
    """Without `tracked`, the papers' stored results are neither written nor read."""
    paper = paper_grid(params) if tracked else None
    kept = tracked_folder(params) if paper else None
    page = Page(notebook, params.folder, kept, params.strict, sentences=params.report_sentences)
    inputs = Inputs(params, page)
    store = Store((page.tracked or params.folder) / "store")
    if tracked and params.stored_results:
        earlier = Store(Path(params.stored_results).expanduser() / "store")
        return Study(params, page, inputs, Ledger(inputs, store, widened_to_paper(params), earlier))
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


def enter_project() -> None:
    """JupyterLab starts a kernel beside its notebook, but paths count from the project."""
    if Path.cwd().name == "notebooks" and not Path("notebooks").is_dir():  # a project's name too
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

    From then on, a cell that needs a model or data that cannot be had reads "not run", with the
    reason, and so does any cell that needs its result.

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
        Whether the notebook is part of the papers' studies. Then the paper's params also write its
        results to figures/, and `stored_results` adds those that are kept there.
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
        skip_unavailable(shell, study.page)
        print(f"Params from {study_file or 'the defaults'}; set here: {some(settings) or 'none'}.")
        print(f"Results go to {params.folder}.")
    return study
