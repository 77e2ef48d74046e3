"""Executes a study's notebooks with papermill, and writes its manifest and report."""

import logging
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import nbformat
import papermill
from nbclient.exceptions import DeadKernelError

from lscnb.errors import LscnbError, NotApplicable, Unavailable
from lscnb.files.table_reader import NoHeader
from lscnb.report.index import write_index
from lscnb.report.privacy import remove_sentences
from lscnb.report.run_report import write_report
from lscnb.study.kernel import CurrentPythonKernel
from lscnb.study.params import Params
from lscnb.study.params_file import find_params, load_params, tracked_folder
from lscnb.study.run_folder import running
from lscnb.study.store import Store
from lscnb.study.templates import find_notebooks, notebook_name

# The kernel sends only the name of an exception's type.
ERROR_NAMES = {kind.__name__ for kind in (LscnbError, Unavailable, NotApplicable, NoHeader)}
_OF_OTHER_RELEASE = {"ImportError", "ModuleNotFoundError", "AttributeError", "TypeError"}
_RENEW = (
    "If an earlier `lscnb init` copied this notebook, copy today's with `lscnb init NEW-FOLDER`, "
    "and put its notebooks in place of the old ones. Your params and results stay as they are."
)


def _execute(notebook: Path, params: Params) -> None:
    executed = params.folder / notebook.name
    values = params.model_dump(mode="json", exclude_defaults=True) | {"model": params.model}
    try:
        papermill.execute_notebook(
            # papermill fills in {fields} in paths
            *(str(path).replace("{", "{{").replace("}", "}}") for path in (notebook, executed)),
            parameters=values,
            kernel_name="python3",
            kernel_manager_class=CurrentPythonKernel,
            progress_bar=False,
            request_save_on_cell_execute=False,
            stderr_file=sys.stderr,
        )
    except papermill.PapermillExecutionError as error:
        cause = error.evalue if error.ename in ERROR_NAMES else f"{error.ename}: {error.evalue}"
        lines = [f"{notebook.name} failed in cell {error.cell_index}: {cause}"]
        lines += [_RENEW] * (error.ename in _OF_OTHER_RELEASE)
        raise LscnbError("\n".join([*lines, f"The executed notebook is {executed}."])) from None
    except nbformat.reader.NotJSONError:
        raise LscnbError(f"{notebook} is damaged or cut short. Restore it from a copy.") from None
    except OSError as error:
        raise LscnbError(f"Cannot write {executed}: {error.strerror or error}.") from error
    except DeadKernelError:
        raise LscnbError(f"{notebook.name}: the kernel was killed, or it crashed.") from None
    finally:
        if executed.exists() and not params.report_sentences:
            remove_sentences(executed)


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
    if params.folder.resolve() in {notebook.resolve().parent for notebook in notebooks}:
        raise LscnbError(f"A run in {params.folder} would overwrite its own notebooks.")
    tracked = tracked_folder(params)
    Store((tracked or params.folder) / "store").migrate()
    with running(params) as run:
        for number, notebook in enumerate(notebooks, 1):
            print(f"Running {notebook.stem} ({number} of {len(notebooks)})", file=sys.stderr)
            with run.step(notebook.stem):
                _execute(notebook, run.params)
    if tracked:
        write_index(tracked)
    return write_report(run.folder)
