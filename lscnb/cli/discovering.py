"""The command `discover`."""

import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from lscnb.cli.shared import (
    Clean,
    Columns,
    DatesFrom,
    DayFirst,
    Device,
    Encoder,
    Encoding,
    Language,
    Metadata,
    Out,
    Overrides,
    Periods,
    Precision,
    Remove,
    Seed,
    Sheet,
    Where,
    column_roles,
)
from lscnb.embedding.models import DEFAULT_ENCODER
from lscnb.errors import LscnbError


def _print_words(tables: Path) -> None:
    """A terminal gets lines to read. A pipe gets CSV, and the lines then go to stderr."""
    lines = (tables / "findings.txt").read_text(encoding="utf-8")
    if not sys.stdout.isatty():
        sys.stdout.write((tables / "findings.csv").read_text(encoding="utf-8-sig"))
    (sys.stdout if sys.stdout.isatty() else sys.stderr).write(lines)


def discover(
    corpus: Annotated[
        str,
        Argument(
            help="A folder or zip of dated texts, a table of texts or usages, or a built-in "
            "corpus: sotu or eltec."
        ),
    ],
    periods: Periods = None,
    words: Annotated[
        list[str] | None,
        Option(
            metavar="WORD ...",
            help="Study only these words or phrases, thoroughly. '\"cars\"' is that form alone, "
            "'car|auto' is either, * stands for any letters, and go/went lists a word's forms. "
            "[default: scan the whole vocabulary]",
        ),
    ] = None,
    by: Annotated[
        str | None,
        Option(metavar="COLUMN", help="Compare the groups of this column, in place of periods."),
    ] = None,
    where: Where = None,
    language: Language = None,
    model: Encoder = DEFAULT_ENCODER,
    out: Out = None,
    settings: Overrides = None,
    seed: Seed = 0,
    device: Device = "auto",
    precision: Precision = "auto",
    columns: Columns = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    day_first: DayFirst = None,
    dates_from: DatesFrom = None,
    remove: Remove = None,
    metadata: Metadata = None,
    clean: Clean = None,
) -> None:
    """Find the words that changed in meaning, print them, and write a report."""
    from lscnb.corpus.opening import holds_usages
    from lscnb.discovery.settings import Settings
    from lscnb.study.params import check_params, run_name
    from lscnb.study.params_file import parse_settings
    from lscnb.study.run import NotebookFailed, run_notebooks
    from lscnb.study.templates import packaged

    overrides = parse_settings(settings or [])
    reading = {
        "columns": column_roles(columns),
        "encoding": encoding,
        "sheet": overrides.get("sheet", sheet),
    }
    values: dict[str, Any] = {
        "name": run_name(corpus),
        "out": out,
        "usages" if holds_usages(corpus, **reading) else "corpus": corpus,
        "periods": [span for listed in periods or [] for span in listed.split(",")],
        "words": [word for listed in words or [] for word in listed.split(",")],
        "compare_by": by,
        "limit_to": where or [],
        "language": language,
        "models": [model],
        "seed": seed,
        "device": device,
        "precision": precision,
        "columns": columns or [],
        "encoding": encoding,
        "sheet": sheet,
        "day_first": day_first,
        "dates_from": dates_from,
        "remove": remove,
        "metadata": metadata,
        "clean": clean or [],
        "candidates": Settings.leads,
        "usages_per_period": "auto",
        "word_pages": 30,
        "strict": True,
    }
    params = check_params(values | overrides, "discover")
    names = ["07-own-corpus.ipynb", *(["11-workbench.ipynb"] if params.words else [])]
    try:
        report = run_notebooks(params, [packaged("notebooks") / name for name in names])
    except NotebookFailed as error:
        raise LscnbError(error.advice) from None
    _print_words(params.folder / "tables")
    print(f"Read the sentences behind these in {report}", file=sys.stderr)
    if params.words:
        print(
            "It has a page for each word, with its frequency, collocates, first uses and "
            f"quotations. Their files are in figures/ and tables/ under {params.folder}.",
            file=sys.stderr,
        )
