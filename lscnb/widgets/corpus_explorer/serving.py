"""`lscnb explore`: serves the explorer with Voilà, on loopback and with a token."""

import json
import logging
import os
import secrets
import socket
import tempfile
import webbrowser
from pathlib import Path

import nbformat
from tornado.ioloop import IOLoop
from tornado.web import RequestHandler
from traitlets.config import Config
from voila.app import Voila

from lscnb.errors import LscnbError
from lscnb.study.kernel import OwnPython
from lscnb.study.params import Params

HOST, USUAL_PORT = "127.0.0.1", 8866
_KERNEL = "lscnb-explore"
_EXTENSIONS = [
    "anywidget",
    "@jupyter-widgets/jupyterlab-manager",
    "@voila-dashboards/widgets-manager8",
]
# Voilà's own page asks another host for its icons.
_TEMPLATE = """{%- extends "voila/templates/lab/index.html.j2" -%}
{%- block notebook_css -%}
{{ resources.include_js("static/voila-style.js") }}
<style>
  body.jp-Notebook, #rendered_cells .jp-Cell, .jp-OutputArea-output {
    margin: 0; padding: 0; overflow: visible;
  }
  .jp-Collapser, .jp-OutputPrompt, .voila-spinner, #loading svg { display: none; }
  #loading { justify-content: center; margin-top: 30vh; font-family: system-ui, sans-serif; }
</style>
{%- endblock notebook_css -%}
"""
_CELL = """import os
os.chdir({folder!r})
from lscnb.study.params import Params
from lscnb.widgets.corpus_explorer.widget import CorpusExplorer
CorpusExplorer(Params.model_validate_json({params!r}), launch={launch!r}, scans=True)"""


def _free_port(wanted: int | None) -> int:
    for port in [USUAL_PORT, 0] if wanted is None else [wanted]:
        try:
            with socket.create_server((HOST, port)) as probe:
                return probe.getsockname()[1]
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno else error
    raise LscnbError(f"Cannot listen on port {wanted}: {cause}. Name another with --port.")


def _write_site(folder: Path, params: Params) -> Path:
    """A notebook of one cell, a kernel that is this Python, and the page's template."""
    code = _CELL.format(
        folder=str(Path.cwd()), params=params.model_dump_json(), launch=secrets.token_hex(8)
    )
    kernel = {"name": _KERNEL, "display_name": "lscnb", "language": "python"}
    notebook = nbformat.v4.new_notebook(
        cells=[nbformat.v4.new_code_cell(code)], metadata={"kernelspec": kernel}
    )
    files = {
        "site/lscnb.ipynb": nbformat.writes(notebook),
        f"kernels/{_KERNEL}/kernel.json": OwnPython().get_kernel_spec(_KERNEL).to_json(),
        "voila/templates/lscnb/index.html.j2": _TEMPLATE,
        "voila/templates/lscnb/conf.json": json.dumps({"base_template": "lab"}),
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder / "site/lscnb.ipynb"


def _set_xsrf_cookie(request: RequestHandler, **_: object) -> None:
    """Without it, a page that is closed or reloaded may not shut its kernel down."""
    request.xsrf_token  # noqa: B018


def serve(params: Params, port: int | None, *, opens_browser: bool) -> None:
    """Print the address, and serve until the process is interrupted."""
    port, token = _free_port(port), secrets.token_hex(24)
    address = f"http://{HOST}:{port}/?token={token}"
    config = Config(
        Voila={
            "ip": HOST,
            "port": port,
            "port_retries": 0,
            "tornado_settings": {"ws_ping_interval": 0},  # a busy machine is no lost connection
            "token": token,
            "open_browser": False,
            "log_level": logging.ERROR,
        },
        VoilaConfiguration={
            "template": "lscnb",
            "file_allowlist": [],
            "prelaunch_hook": _set_xsrf_cookie,
            "extension_allowlist": _EXTENSIONS,
        },
    )

    def announce() -> None:
        print(address, flush=True)
        if opens_browser:
            webbrowser.open(address)

    with tempfile.TemporaryDirectory() as folder:
        notebook = _write_site(Path(folder), params)
        os.environ["JUPYTER_PATH"] = os.pathsep.join(
            filter(None, [folder, os.environ.get("JUPYTER_PATH")])
        )
        server = Voila(config=config)
        server.initialize([str(notebook)])
        IOLoop.current().add_callback(announce)
        server.start()
