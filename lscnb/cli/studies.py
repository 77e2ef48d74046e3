"""The commands for whole studies: `run`, `report` and `init`."""

import sys
import textwrap
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from lscnb.cli.shared import Out, Overrides, RecipeName
from lscnb.errors import count


def run(
    params: Annotated[
        str, Argument(help="A params file, or the name of one, such as quick or paper.")
    ],
    only: Annotated[
        list[str] | None,
        Option(help="Run only the notebook with this name or number. Can be repeated."),
    ] = None,
    settings: Overrides = None,
    recipe: RecipeName = None,
    out: Out = None,
    strict: Annotated[
        bool,
        Option(
            "--strict", help='Fail if a model or data set is missing, rather than say "not run".'
        ),
    ] = False,
    dry_run: Annotated[
        bool, Option("--dry-run", help="List what is cached and what is to do, and stop.")
    ] = False,
) -> None:
    """Run a study's notebooks, and write its tables, figures and report."""
    from lscnb.study.params_file import parse_settings

    flags = {"out": out, "strict": strict, "recipe": recipe}
    overrides = parse_settings(settings or []) | {k: value for k, value in flags.items() if value}
    if dry_run:
        from lscnb.study.plan import describe_plan

        print(describe_plan(params, overrides, only or []))
    else:
        from lscnb.report.run_report import opening_text
        from lscnb.study.run import run_study

        path = run_study(params, overrides, only or [])
        if text := opening_text(path.parent):
            print(f"\n{textwrap.fill(text, 90)}\n", file=sys.stderr)
        print("Open the report in a browser:", file=sys.stderr)
        print(path)


def report(
    folder: Annotated[
        Path, Argument(help="A run's folder, such as runs/quick, or the figures folder of a clone.")
    ],
    sentences: Annotated[
        bool, Option(help="Include quoted sentences, unless the run's params leave them out.")
    ] = True,
    out: Annotated[
        Path | None,
        Option(help="The file to write. [default: FOLDER/report.html, or runs/papers.html]"),
    ] = None,
) -> None:
    """Write a finished run's report again, or that of the papers' stored results."""
    from lscnb.report.run_report import write_report
    from lscnb.report.stored_report import holds_stored_results, write_stored_report

    if holds_stored_results(folder):
        print(write_stored_report(folder, out or Path("runs/papers.html")))
    else:
        print(write_report(folder, sentences=sentences, path=out))


def init(folder: Annotated[Path, Argument(help="The folder to copy them into.")]) -> None:
    """Copy the notebooks, params files and manual into a folder, to edit."""
    from lscnb.study.templates import copy_templates

    print(f"Copied {count(copy_templates(folder), 'file')} into {folder}.")
