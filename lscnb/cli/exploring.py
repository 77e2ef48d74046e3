"""The command `explore`."""

import sys
from typing import Annotated, Any

from typer import Argument, Option

from lscnb.cli.shared import Columns, Encoder, Language, Out, Overrides, Periods, column_roles
from lscnb.embedding.models import DEFAULT_ENCODER


def explore(
    corpus: Annotated[
        str | None,
        Argument(help="Your texts, as for discover. [default: choose them in the browser]"),
    ] = None,
    language: Language = None,
    periods: Periods = None,
    out: Out = None,
    port: Annotated[
        int | None, Option(min=0, max=65535, help="The port to listen on. [default: a free one]")
    ] = None,
    browser: Annotated[bool, Option(help="Open the address in your browser.")] = True,
    model: Encoder = DEFAULT_ENCODER,
    columns: Columns = None,
    settings: Overrides = None,
) -> None:
    """Look up any word of your texts in the browser: its frequency, sentences and senses."""
    from lscnb.corpus.opening import holds_usages
    from lscnb.discovery.settings import Settings
    from lscnb.study.params import check_params, run_name
    from lscnb.study.params_file import parse_settings
    from lscnb.widgets.corpus_explorer.serving import serve

    values: dict[str, Any] = {
        "name": run_name(corpus) if corpus else "explore",
        "out": out,
        "periods": [span for listed in periods or [] for span in listed.split(",")],
        "language": language,
        "models": [model],
        "columns": columns or [],
        "candidates": Settings.leads,
        "usages_per_period": "auto",
    }
    if corpus:
        values["usages" if holds_usages(corpus, columns=column_roles(columns)) else "corpus"] = (
            corpus
        )
    params = check_params(values | parse_settings(settings or []), "explore")
    print("Open this address in a browser. Press Ctrl+C here to stop.", file=sys.stderr)
    serve(params, port, opens_browser=browser)
