"""Executes a study's notebooks with papermill, and writes its manifest and report."""

import json
import logging
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import papermill
from nbclient.exceptions import DeadKernelError

from lscnb.errors import LscnbError, NotApplicable, Unavailable
from lscnb.files.table_reader import NoHeader
from lscnb.report.html_report import write_report
from lscnb.report.index import write_index
from lscnb.study.cached_work import note_cached
from lscnb.study.kernel import OwnKernel
from lscnb.study.params import Params
from lscnb.study.params_file import TRACKED, find_params, load_params, paper_grid
from lscnb.study.run_folder import RunFolder, claim, earlier_steps as earlier_steps
from lscnb.study.store import Store
from lscnb.study.templates import find_notebooks, notebook_name
from lscnb.workbench.corrections import keep_edits

# The kernel sends only the name of an exception's type.
ERROR_NAMES = {kind.__name__ for kind in (LscnbError, Unavailable, NotApplicable, NoHeader)}


class NotebookFailed(LscnbError):
    """`advice` is the message for someone who never asked for a notebook to be run."""

    def __init__(self, message: str, advice: str) -> None:
        super().__init__(message)
        self.advice = advice


def _execute(notebook: Path, params: Params) -> float:
    executed = params.folder / notebook.name
    started = time.perf_counter()
    try:
        papermill.execute_notebook(
            # papermill fills in {fields} in paths
            *(str(path).replace("{", "{{").replace("}", "}}") for path in (notebook, executed)),
            parameters=params.model_dump(),
            kernel_name="python3",
            kernel_manager_class=OwnKernel,
            progress_bar=False,
            request_save_on_cell_execute=False,
            stderr_file=sys.stderr,
        )
    except papermill.PapermillExecutionError as error:
        is_ours = error.ename in ERROR_NAMES
        cause = error.evalue if is_ours else f"{error.ename}: {error.evalue}"
        message = (
            f"{notebook.name} failed in cell {error.cell_index}: {cause}\n"
            f"The executed notebook is {executed}."
        )
        raise NotebookFailed(message, cause if is_ours else message) from None
    except OSError as error:
        raise LscnbError(f"Cannot write {executed}: {error.strerror or error}.") from error
    except DeadKernelError:
        raise LscnbError(
            f"{notebook.name}: the kernel died, most likely for lack of memory."
        ) from None
    return time.perf_counter() - started


def _default_notebooks(notebooks: list[Path], params: Params) -> list[Path]:
    """Comparing systems is part of a whole study only if the params ask for it."""
    is_asked = params.baseline or params.answers or params.choose_on or params.published_rows
    return [path for path in notebooks if is_asked or notebook_name(path) != "your-method"]


def run_study(name: str, overrides: dict[str, Any], only: Sequence[str] = ()) -> Path:
    """Run a params file, and return the path of its report."""
    params = load_params(name, overrides)
    wanted = only or params.notebooks
    notebooks = find_notebooks(find_params(name), wanted)
    return run_notebooks(params, notebooks if wanted else _default_notebooks(notebooks, params))


def run_notebooks(params: Params, notebooks: Sequence[Path]) -> Path:
    # papermill would call every param unknown, as the notebooks do not list them one by one.
    logging.getLogger("papermill").setLevel(logging.ERROR)
    with claim(params):
        Store((TRACKED if paper_grid(params) else params.folder) / "store").migrate()
        if params.folder.resolve() in {notebook.resolve().parent for notebook in notebooks}:
            raise LscnbError(f"A run in {params.folder} would overwrite its own notebooks.")
        keep_edits(params.folder / "tables" / "concordance.csv", params.labels_file)
        run = RunFolder(params)
        run.unfinished += [notebook.stem for notebook in notebooks]
        for number, notebook in enumerate(notebooks, 1):
            print(f"Running {notebook.stem} ({number} of {len(notebooks)})", file=sys.stderr)
            with run.running(notebook.stem):
                seconds = _execute(notebook, params)
            path = params.folder / "records" / f"{notebook_name(notebook)}.json"
            record = json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
            run.finish(notebook.stem, {"seconds": round(seconds, 1)} | record)
            note_cached(notebook_name(notebook), params)
        run.save()
        if paper_grid(params):
            write_index(TRACKED)
        return write_report(params.folder)
