"""Serves the explorer on loopback, to a browser that has the token. It reads no configuration."""

import asyncio
import json
import logging
import os
import secrets
import socket
import tempfile
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Any

from tornado.httpserver import HTTPServer
from tornado.web import Application, HTTPError, RequestHandler
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from lscnb.errors import LscnbError
from lscnb.explorer.connection import Connection
from lscnb.explorer.page_files import STYLE, script
from lscnb.study.params import Params

HOST, USUAL_PORT = "127.0.0.1", 8866
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>lscnb</title>
<link rel="icon" href="data:,">
<style>{style}</style>
<body class="lscnb-alone">
<script type="module">{script}</script>
"""
_REDIRECT = """<!doctype html>
<meta charset="utf-8">
<meta http-equiv="refresh" content="0; url={address}">
<a href="{address}">Open lscnb</a>
"""


class _Guarded(RequestHandler):
    def prepare(self) -> None:
        token = self.get_query_argument("token", "").encode()
        if not secrets.compare_digest(token, self.settings["token"].encode()):
            raise HTTPError(403, reason="Open the whole address that lscnb explore printed")


class _Page(_Guarded):
    def get(self) -> None:
        self.set_header("Referrer-Policy", "no-referrer")
        self.write(_PAGE.format(style=STYLE, script=script("alone.js")))


class _Socket(_Guarded, WebSocketHandler):
    def open(self, *_: str, **__: str) -> None:
        loop = asyncio.get_running_loop()

        def send(message: dict[str, Any]) -> None:
            loop.call_soon_threadsafe(self._write, json.dumps(message))

        self._connection = Connection(self.settings["params"], send)

    def _write(self, text: str) -> None:
        with suppress(WebSocketClosedError):
            self.write_message(text)

    def on_message(self, message: str | bytes) -> None:
        self._connection.receive(json.loads(message))

    def on_close(self) -> None:
        self._connection.close()


def _listen(wanted: int | None) -> socket.socket:
    for port in [USUAL_PORT, 0] if wanted is None else [wanted]:
        try:
            return socket.create_server((HOST, port))
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno else error
    raise LscnbError(f"Cannot listen on port {wanted}: {cause}. Name another with --port.")


def _open_in_browser(address: str, folder: str) -> None:
    """Open a private file that redirects, since any user can read a browser's command line."""
    path = Path(folder, "lscnb.html")
    path.write_text(_REDIRECT.format(address=address), encoding="utf-8")
    webbrowser.open(path.as_uri())


def serve(params: Params, port: int | None, *, opens_browser: bool) -> None:
    """Print the address, and serve until the process is interrupted."""
    listener, token = _listen(port), secrets.token_hex(24)
    listener.setblocking(False)
    address = f"http://{HOST}:{listener.getsockname()[1]}/?token={token}"
    logging.getLogger("tornado.access").disabled = True

    async def run(private: str) -> None:
        application = Application([("/", _Page), ("/socket", _Socket)], token=token, params=params)
        HTTPServer(application).add_socket(listener)
        print(address, flush=True)
        if opens_browser:
            await asyncio.to_thread(_open_in_browser, address, private)
        await asyncio.Event().wait()

    with suppress(KeyboardInterrupt), tempfile.TemporaryDirectory(prefix="lscnb-") as private:
        asyncio.run(run(private))
    os._exit(0)  # a thread may be minutes into embedding; each edit is on disk once it is answered
