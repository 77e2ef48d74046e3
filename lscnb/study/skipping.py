"""Lets a notebook go on after a cell whose model or data cannot be had."""

import symtable
from typing import Any

from IPython.core.interactiveshell import InteractiveShell

from lscnb.errors import LscnbError, NotApplicable, Unavailable
from lscnb.report.page import Page


def _assigned_names(code: str) -> list[str]:
    symbols = symtable.symtable(code, "cell", "exec").get_symbols()
    return [symbol.get_name() for symbol in symbols if symbol.is_assigned()]


class _Skipper:
    """Turns Unavailable into "not run", and so the NameError of a cell that needs that result."""

    def __init__(self, shell: InteractiveShell, page: Page) -> None:
        self.shell, self.page = shell, page
        self.causes: dict[str, Unavailable] = {}  # by the names that skipped cells did not set
        self.leftovers = {name: id(value) for name, value in shell.user_ns.items()}

    def _cause(self, error: BaseException | None) -> Unavailable | None:
        if isinstance(error, NameError):
            return self.causes.get(error.name or "")
        is_fatal = self.page.strict and not isinstance(error, NotApplicable)
        return error if isinstance(error, Unavailable) and not is_fatal else None

    def show(self, error: BaseException) -> None:
        if cause := self._cause(error):
            self.page.say(f"Not run, because {str(cause).rstrip('.')}.")
        else:
            self.shell.showtraceback(exception_only=isinstance(error, LscnbError))

    def after_cell(self, result: Any) -> None:
        """Take IPython's ExecutionResult, and clear its error if the cell was skipped."""
        if result is None or not (cause := self._cause(result.error_in_exec)):
            return
        if cause is result.error_in_exec:
            part = f"Cell {result.execution_count} of the notebook {self.page.notebook}"
            self.page.not_run(part, cause)
        variables = self.shell.user_ns
        for name in _assigned_names(self.shell.transform_cell(result.info.raw_cell)):
            self.causes[name] = cause
            # A value from before the study was opened may belong to other params.
            if name in variables and id(variables[name]) == self.leftovers.get(name):
                del variables[name]
        result.error_in_exec = None  # so that JupyterLab and papermill go on


_skippers: dict[InteractiveShell, _Skipper] = {}


def skip_unavailable(shell: InteractiveShell, page: Page) -> None:
    """From now on, report on this page the cells that cannot run. Any other error stays one."""
    if earlier := _skippers.get(shell):
        shell.events.unregister("post_run_cell", earlier.after_cell)
    skipper = _skippers[shell] = _Skipper(shell, page)

    def show(_shell: InteractiveShell, _kind: type, error: Exception, *_: Any, **__: Any) -> None:
        skipper.show(error)

    shell.set_custom_exc((Unavailable, NameError), show)
    shell.events.register("post_run_cell", skipper.after_cell)
