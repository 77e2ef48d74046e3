"""Runs a scan in a process of its own, at low priority, so that searches never wait for it.

The process reads params from its input, reports its progress as lines of JSON, and leaves its
findings in the cache.
"""

import json
import os
import subprocess
import sys
import threading
from typing import Any

from lscnb.discovery.scan import discover_in
from lscnb.errors import LscnbError, muted, recording
from lscnb.explorer.messages import for_the_page
from lscnb.parallel import end_with_process
from lscnb.progress import watching
from lscnb.study.params import Params
from lscnb.study.texts import open_texts


class Scan:
    """Its `state` has `progress` and early `leads`, and in the end `notes` or an `error`."""

    def __init__(self, params: Params) -> None:
        # -P keeps the user's folder, which may have a random.py, off the path of imports.
        command = [sys.executable, "-P", "-m", __name__, str(os.getpid())]
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
        )
        self.state: dict[str, Any] = {"progress": ["Starting", 0, 0], "leads": []}
        threading.Thread(target=self._listen, args=(params,), daemon=True).start()

    def _listen(self, params: Params) -> None:
        with self._process as process:
            assert process.stdin and process.stdout
            print(json.dumps(params.model_dump(mode="json")), file=process.stdin, flush=True)
            for message in map(json.loads, process.stdout):
                if "lead" in message:
                    message = {"leads": [*self.state["leads"], message["lead"]]}
                self.state = self.state | message
        if not self.state.keys() & {"notes", "error"}:
            status = process.returncode
            cause = "was killed, perhaps for lack of memory" if status == -9 else "crashed"
            error = f"The scan {cause} (status {status}). The terminal may say more."
            self.state = self.state | {"error": error}

    def stop(self) -> None:
        self._process.kill()


def _say(**message: object) -> None:
    print(json.dumps(message), flush=True)


def _report(label: str, done: float, total: float) -> None:
    if done < 0:
        word, _, text = label.partition(": ")
        _say(lead={"word": word, "text": text})
    else:
        _say(progress=[label, float(done), float(total)])


if __name__ == "__main__":
    end_with_process(int(sys.argv[1]))
    if hasattr(os, "nice"):
        os.nice(10)  # at 19, it would all but stop beside any other work
    try:
        with muted(), recording() as notes, watching(_report):
            discover_in(open_texts(Params.checked(json.loads(sys.stdin.readline()))).texts)
        _say(notes=list(map(for_the_page, notes)))
    except LscnbError as error:
        _say(error=for_the_page(error))
