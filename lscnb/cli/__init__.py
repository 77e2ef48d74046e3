"""The command line. Results go to stdout; progress, warnings and errors to stderr."""

import sys
import warnings
from typing import Annotated, Any

import typer
from typer import Option

import lscnb
from lscnb.cli.caching import cache_app
from lscnb.cli.checking import check
from lscnb.cli.discovering import discover, explore, try_assistant
from lscnb.cli.encoders import average, train
from lscnb.cli.judging import judgments
from lscnb.cli.scoring import evaluate, score
from lscnb.cli.shared import TakesLists
from lscnb.cli.studies import init, report, run
from lscnb.collector import collect_rarely
from lscnb.errors import LscnbError, LscnbWarning

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

for command in (run, report, score, evaluate, check, init, average, try_assistant, judgments):
    app.command()(command)
for command_with_lists in (explore, discover, train):
    app.command(cls=TakesLists)(command_with_lists)
app.add_typer(cache_app, name="cache")


def _print_version(asked: bool) -> None:
    if asked:
        print(lscnb.__version__)
        raise typer.Exit


@app.callback()
def options(
    version: Annotated[
        bool, Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Study how words change meaning."""


def main() -> None:
    collect_rarely()
    shown: set[str] = set()
    usual = warnings.showwarning

    def show(message: Any, category: type[Warning], *rest: Any) -> None:
        if not issubclass(category, LscnbWarning):
            usual(message, category, *rest)
        elif str(message) not in shown:
            shown.add(str(message))
            print(f"Warning: {message}", file=sys.stderr)

    warnings.showwarning = show  # type: ignore[assignment]
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        app()
    except LscnbError as error:
        sys.exit(f"Error: {error}")
