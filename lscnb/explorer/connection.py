"""Carries one page's requests to its session, and the answers back."""

import json
import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from weakref import WeakSet

from lscnb.annotation.store import StoreLost
from lscnb.errors import LscnbError, Unavailable, muted, recording
from lscnb.explorer.messages import for_the_page
from lscnb.explorer.session import Session
from lscnb.explorer.views import Answer
from lscnb.progress import watching
from lscnb.study.params import Params

# Requests in one lane wait for each other. The encoder's work must not hold up the rest, and
# edits are saved at once and in order.
_ACTIONS = {
    "quick": "start history word lines collocates passage compare documents groups findings "
    "notices unplaced",
    "slow": "open prepare senses verdict read checks concepts save",
    "long": "sort_all similar",
    "edits": "upload pin label label_all add_rule remove_rule move_rule check rename split define "
    "undo count_form count_document set_concept place sheet take_in remove_reader keep_reader "
    "restore assistant_task assistant_answer",
    "assistant": "assistant_test assistant_notice assistant_read",
}
LANES = {action: lane for lane, actions in _ACTIONS.items() for action in actions.split()}
_connections: WeakSet["Connection"] = WeakSet()


def as_json(message: Answer) -> Answer:
    """Turn NumPy's numbers into Python's. What JSON cannot hold, such as NaN, raises an error."""
    return json.loads(json.dumps(message, allow_nan=False, default=lambda number: number.item()))


class _Superseded(Exception):
    """Ends slow work whose answer nobody is waiting for. What it embedded so far is stored."""


class Connection:
    def __init__(self, params: Params, send: Callable[[Answer], object]) -> None:
        self.session, self._send = Session(params), send
        self._lanes = {lane: ThreadPoolExecutor(2 if lane == "quick" else 1) for lane in _ACTIONS}
        self._newest: dict[str, str] = {}  # the id of the last request in each slot
        self._sending = threading.Lock()
        _connections.add(self)

    def receive(self, request: dict[str, Any]) -> None:
        if request.get("action") == "forget":
            self._newest.pop(request["slot"], None)
        elif request.get("action") in LANES:
            self._newest[request["slot"]] = request["id"]
            self._lanes[LANES[request["action"]]].submit(self._answer, request)

    def close(self) -> None:
        """Give up all work but the edits."""
        self._newest.clear()
        self.session.close()
        _connections.discard(self)
        for lane in self._lanes.values():
            lane.shutdown(wait=False)

    def _tell(self, message: Answer) -> None:
        with self._sending:
            self._send(message)

    def _answer(self, request: dict[str, Any]) -> None:
        def report(label: str = "", done: float = 0, total: float = 0) -> None:
            is_edit = LANES[request["action"]] == "edits"
            if self._newest.get(request["slot"]) != request["id"] and not is_edit:
                raise _Superseded
            self._tell({"id": request["id"], "progress": [label, float(done), float(total)]})

        reply = {"id": request["id"]}
        try:
            with muted(), recording() as notes, watching(report):
                report()
                answer = self.session.answer(request["action"], **request["arguments"])
            reply["answer"] = as_json(answer)
            reply["notes"] = list(dict.fromkeys(map(for_the_page, notes)))
        except _Superseded:
            return
        except LscnbError as error:
            cause = "This cannot be shown, because " * isinstance(error, Unavailable)
            reply["error"] = cause + for_the_page(error)
            reply["canRestore"] = isinstance(error, StoreLost)
        except Exception as error:
            logging.getLogger(__name__).exception("The explorer failed")
            reply["error"] = f"Something went wrong in lscnb: {error!r}."
        self._tell(reply)
        if LANES[request["action"]] not in ("quick", "slow"):
            for other in set(_connections) - {self}:
                other._tell({"isChanged": True})
