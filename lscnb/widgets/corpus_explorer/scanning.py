"""Runs `discover` in a process of its own, at low priority, so that searches never wait for it.

The process takes params as JSON on its first line of input, and ends when that input closes.
"""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from filelock import FileLock

import lscnb
from lscnb import cache
from lscnb.corpus.documents import Corpus
from lscnb.errors import LscnbError, muted, recording
from lscnb.progress import watching
from lscnb.study.params import Params

Message = dict[str, Any]


class Scan:
    """`tell` gets messages of `progress`, and at last one of `lists` or of an `error`."""

    def __init__(self, params: Params, tell: Callable[[Message], None]) -> None:
        command = [sys.executable, "-c", f"from {__name__} import main; main()"]
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
        )
        assert self._process.stdin
        print(params.model_dump_json(), file=self._process.stdin, flush=True)
        self.latest: Message = {"progress": ["Starting", 0, 0]}
        self._is_stopped = False
        threading.Thread(target=self._listen, args=(tell,), daemon=True).start()

    def _listen(self, tell: Callable[[Message], None]) -> None:
        assert self._process.stdout
        for line in self._process.stdout:
            self.latest = json.loads(line)
            tell(self.latest)
        self._process.communicate()
        if "progress" in self.latest and not self._is_stopped:
            self.latest = {
                "error": "The search for changes stopped, most likely for lack of memory."
            }
            tell(self.latest)

    def stop(self) -> None:
        self._is_stopped = True
        self._process.kill()


def _say(**message: object) -> None:
    print(json.dumps(message), flush=True)


def _lists(params: Params) -> Message:
    from lscnb.report.lists import counted_apart, findings_by_kind
    from lscnb.study.own_texts import OwnTexts
    from lscnb.study.session import make_study

    study = make_study("explore", params, tracked=False)
    own = OwnTexts(study)
    keywords = own.keywords()
    keywords.update(words=None, sense_names=None, labels=None)
    used = study.page.record.data, study.page.record.models
    texts = own.selected()
    table = texts.documents if isinstance(texts, Corpus) else texts
    path = cache.entry("findings", used, str(keywords), table.to_csv(), lscnb.__version__)

    def compute() -> Message:
        with recording() as notes:
            found = lscnb.discover(own.texts(), **keywords)
        lists = {title: [*map(asdict, rows)] for title, rows in findings_by_kind(found).items()}
        return {"lists": lists, "summary": counted_apart(found), "notes": notes}

    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):  # a second tab waits for the first one's result
        return cache.cached_json(path, compute)


def _end_with_the_input() -> None:
    # sys.stdin's lock would keep the interpreter from ending while this waits.
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


def main() -> None:
    params = Params.model_validate_json(sys.stdin.readline())
    threading.Thread(target=_end_with_the_input, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(10)  # at 19, it would all but stop beside any other work
    try:
        with muted(), watching(lambda *progress: _say(progress=progress)):
            _say(**_lists(params))
    except LscnbError as error:
        _say(error=str(error))
