"""The commands for a user's texts: `discover` and `explore`."""

import functools
import sys
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option, confirm

from lscnb.cli.shared import ALL_FLAGS, Out, Overrides, with_flags
from lscnb.errors import LscnbError

if TYPE_CHECKING:
    from lscnb.study.params import Params

_TEXTS = "A folder or zip of dated texts, a table of texts or usages, or sotu or eltec."
_LLM_URL = "The address of a language model's server, such as http://localhost:11434/v1."
_LLM_MODEL = "The name of the model there, which then defines senses and reads usages."


def _params(
    corpus: str | None, out: str | None, overrides: list[str] | None, flags: dict
) -> "Params":
    from lscnb.study.params import Params
    from lscnb.study.params_file import parse_settings
    from lscnb.study.texts import params_for

    values = flags | ({"out": out} if out else {}) | parse_settings(overrides or [])
    return params_for(corpus, values) if corpus else Params.checked({"name": "explore"} | values)


def _ask_consent(notice: str, is_given: bool) -> bool:
    print(notice, file=sys.stderr)
    if not (is_given or sys.stdin.isatty()):
        raise LscnbError("Nothing was sent. To agree to that, add --send.")
    return is_given or confirm("Send them?", err=True)


@with_flags(*ALL_FLAGS)
def discover(
    corpus: Annotated[str, Argument(help=_TEXTS)],
    out: Out = None,
    llm_url: Annotated[str | None, Option(help=_LLM_URL)] = None,
    llm_model: Annotated[str | None, Option(help=_LLM_MODEL)] = None,
    send: Annotated[
        bool, Option("--send", help="Agree to send usages to that server, without being asked.")
    ] = False,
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

    flags |= {"llm_url": llm_url, "llm_model": llm_model}
    params = _params(corpus, out, overrides, flags)
    found, report = run_discovery(params, functools.partial(_ask_consent, is_given=send))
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


@with_flags("model")
def try_assistant(
    llm_url: Annotated[str, Option(help=_LLM_URL)],
    llm_model: Annotated[str, Option(help=_LLM_MODEL)],
    *,
    flags: dict[str, Any],
) -> None:
    """Try a language model on a few built-in words with known senses, beside the encoder."""
    from lscnb.annotation import trial
    from lscnb.chat import Endpoint, check_url
    from lscnb.settings import Settings

    check_url(llm_url)
    print(trial.try_assistant(Endpoint(llm_url, llm_model), Settings.checked(flags)))
