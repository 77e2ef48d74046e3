"""The command `discover`."""

import re
import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from lscnb.cli.shared import (
    Columns,
    Device,
    Encoding,
    Language,
    Out,
    Overrides,
    Precision,
    Seed,
    column_roles,
)
from lscnb.errors import LscnbError, count

SHOWN = ["lemma", "verdict", "shift", "q", "when", "how", "caution"]


def _print_words(path: Path) -> None:
    import pandas as pd

    from lscnb.discovery.verdicts import NOT_EXAMINED
    from lscnb.files.table_writer import to_csv, unguard

    words = pd.read_csv(path, dtype=str, keep_default_na=False).map(unguard)
    examined = words[words["verdict"] != NOT_EXAMINED][SHOWN]
    for column in ("shift", "q"):
        examined[column] = examined[column].map(lambda text: text and f"{float(text):.3f}")
    if sys.stdout.isatty():
        widths = examined.map(len).max().clip(lower=6)
        for row in [SHOWN, *examined.to_numpy()]:
            print("  ".join(map(str.ljust, row, widths)).rstrip())
    else:
        sys.stdout.write(to_csv(examined))
    if passed_over := len(words) - len(examined):
        print(f"The scan passed over {count(passed_over, 'other word')}.", file=sys.stderr)


def discover(
    corpus: Annotated[
        str,
        Argument(
            help="A folder or zip of dated texts, a table of texts or usages, or a built-in "
            "corpus: sotu or eltec."
        ),
    ],
    periods: Annotated[
        list[str] | None,
        Option(
            metavar="SPAN ...",
            help="The periods to compare, such as 1850-1899 1900-1949. "
            "[default: up to five, chosen from the dates]",
        ),
    ] = None,
    words: Annotated[
        list[str] | None,
        Option(
            metavar="WORD ...",
            help="Study only these words. To list a word's forms yourself, write go/went. "
            "[default: scan the whole vocabulary]",
        ),
    ] = None,
    language: Language = None,
    model: Annotated[
        str,
        Option(
            help="The sense encoder: sense-small or sense-base (both for non-commercial use), "
            "or a folder from lscnb train."
        ),
    ] = "sense-small",
    out: Out = None,
    settings: Overrides = None,
    seed: Seed = 0,
    device: Device = "auto",
    precision: Precision = "auto",
    columns: Columns = None,
    encoding: Encoding = None,
) -> None:
    """Find the words that changed in meaning, print them, and write a report."""
    from lscnb.discovery.settings import Settings
    from lscnb.discovery.texts import holds_usages
    from lscnb.study.params import check_params, short_name
    from lscnb.study.params_file import parse_settings
    from lscnb.study.run import NotebookFailed, run_notebooks
    from lscnb.study.templates import packaged

    overrides = parse_settings(settings or [])
    reading = {
        "columns": column_roles(columns),
        "encoding": encoding,
        "sheet": overrides.get("sheet"),
    }
    values: dict[str, Any] = {
        "name": re.sub(r"[^\w .+-]|^\W", "_", Path(short_name(corpus)).stem) or "texts",
        "out": out,
        "usages" if holds_usages(corpus, **reading) else "corpus": corpus,
        "periods": [span for listed in periods or [] for span in listed.split(",")],
        "words": [word for listed in words or [] for word in listed.split(",")],
        "language": language,
        "models": [model],
        "seed": seed,
        "device": device,
        "precision": precision,
        "columns": columns or [],
        "encoding": encoding,
        "candidates": Settings.leads,
        "usages_per_period": "auto",
        "word_pages": 30,
        "strict": True,
    }
    params = check_params(values | overrides, "discover")
    try:
        report = run_notebooks(params, [packaged("notebooks") / "07-own-corpus.ipynb"])
    except NotebookFailed as error:
        raise LscnbError(error.advice) from None
    _print_words(params.folder / "tables" / "verdicts.csv")
    print(f"Read the sentences behind these in {report}", file=sys.stderr)
