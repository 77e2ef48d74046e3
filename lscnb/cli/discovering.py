"""The commands for a user's texts: `discover` and `explore`."""

import sys
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from lscnb.cli.shared import ALL_FLAGS, Out, Overrides, with_flags

if TYPE_CHECKING:
    from lscnb.study.params import Params

_TEXTS = "A folder or zip of dated texts, a table of texts or usages, or sotu or eltec."


def _params(
    corpus: str | None, out: str | None, overrides: list[str] | None, flags: dict
) -> "Params":
    from lscnb.study.params import Params
    from lscnb.study.params_file import parse_settings
    from lscnb.study.texts import params_for

    values = flags | ({"out": out} if out else {}) | parse_settings(overrides or [])
    return params_for(corpus, values) if corpus else Params.checked({"name": "explore"} | values)


@with_flags(*ALL_FLAGS)
def discover(
    corpus: Annotated[str, Argument(help=_TEXTS)],
    out: Out = None,
    overrides: Overrides = None,
    *,
    flags: dict[str, Any],
) -> None:
    """Find the words that changed in meaning, print them, and write a report.

    Ctrl-C stops a scan early, and gives what it has found so far.
    """
    from lscnb.files.table_writer import to_csv
    from lscnb.report.findings import findings_table
    from lscnb.report.lists import ranked_lines
    from lscnb.study.discovering import run_discovery

    found, report = run_discovery(_params(corpus, out, overrides, flags))
    if sys.stdout.isatty():
        print(ranked_lines(found))
    else:
        sys.stdout.write(to_csv(findings_table(found)))
        print(ranked_lines(found), file=sys.stderr)
    print(f"Read the sentences behind these in {report}", file=sys.stderr)


@with_flags(*(name for name in ALL_FLAGS if name not in ("words", "by")))
def explore(
    corpus: Annotated[
        str | None, Argument(help=f"{_TEXTS} [default: choose in the browser]")
    ] = None,
    out: Out = None,
    port: Annotated[
        int | None, Option(min=0, max=65535, help="The port to listen on. [default: a free one]")
    ] = None,
    browser: Annotated[bool, Option(help="Open the address in your browser.")] = True,
    overrides: Overrides = None,
    *,
    flags: dict[str, Any],
) -> None:
    """Look up any word of your texts in the browser: its frequency, sentences and senses."""
    from lscnb.explorer.server import serve

    params = _params(corpus, out, overrides, flags)
    print("Open this address in a browser. Press Ctrl+C here to stop.", file=sys.stderr)
    serve(params, port, opens_browser=browser)
