"""Carries the page's requests to the desk and its answers back, on threads that keep it alive."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib import resources
from typing import Any

import anywidget
import traitlets

from lscnb.errors import LscnbError, Unavailable, muted, recording
from lscnb.progress import watching
from lscnb.study.params import Params
from lscnb.widgets.corpus_explorer.desk import LANES, Desk
from lscnb.widgets.explorer import for_explorer


def _source(*files: tuple[str, str]) -> str:
    return "\n".join(
        resources.files(package).joinpath(name).read_text("utf-8") for package, name in files
    )


class _Superseded(Exception):
    """Ends slow work whose answer nobody is waiting for. What it read so far is stored."""


class CorpusExplorer(anywidget.AnyWidget):
    """Nothing is read until a page shows it, so a notebook that runs headless passes it by."""

    _esm = _source(
        ("lscnb.report", "concordance.js"),
        *((__package__, f"{name}.js") for name in ("link", "texts", "lines", "word", "app")),
    )
    _css = _source(("lscnb.report", "shared.css"), (__package__, "app.css"))
    word = traitlets.Unicode().tag(sync=True)  # the first to be shown
    launch = traitlets.Unicode().tag(sync=True)  # under which a page remembers its place

    def __init__(
        self, params: Params, word: str = "", *, launch: str = "", scans: bool = False
    ) -> None:
        super().__init__(word=word, launch=launch)
        self.desk = Desk(params, self._tell, scans=scans)
        # Edits have a lane of their own, so that they are saved at once and in order.
        self._lanes = {
            lane: ThreadPoolExecutor(2 if lane == "quick" else 1) for lane in {*LANES.values()}
        }
        self._newest: dict[str, str] = {}
        self._sending = threading.Lock()
        self.on_msg(self._receive)

    def _tell(self, message: dict[str, Any], buffers: list[bytes] | None = None) -> None:
        with self._sending:
            self.send(message, buffers)

    def _receive(self, _: object, request: dict[str, Any], buffers: list[bytes]) -> None:
        if request.get("action") in LANES:
            self._newest[request["slot"]] = request["id"]
            arguments = request["arguments"] | ({"content": bytes(buffers[0])} if buffers else {})
            action = getattr(self.desk, request["action"])
            self._lanes[LANES[request["action"]]].submit(self._answer, request, action, arguments)

    def _answer(self, request: dict[str, Any], action: Callable, arguments: dict[str, Any]) -> None:
        def report(label: str = "", done: float = 0, total: float = 0) -> None:
            if (
                self._newest[request["slot"]] != request["id"]
                and LANES[request["action"]] != "edits"
            ):
                raise _Superseded
            self._tell({"id": request["id"], "progress": [label, done, total]})

        reply, buffers = {"id": request["id"]}, []
        try:
            with muted(), recording() as notes, watching(report):
                report()
                answer = action(**arguments)
            buffers = answer.pop("buffers", [])
            reply |= {"answer": answer, "notes": list(dict.fromkeys(map(for_explorer, notes)))}
        except _Superseded:
            return
        except LscnbError as error:
            cause = "This cannot be shown, because " * isinstance(error, Unavailable)
            reply["error"] = cause + for_explorer(error)
        except Exception as error:
            logging.getLogger(__name__).exception("The explorer failed")
            reply["error"] = f"Something went wrong in lscnb: {error!r}."
        self._tell(reply, buffers)
