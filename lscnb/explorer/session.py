"""What one page has open: its texts and their findings. Each public method answers a request."""

import base64
import threading
from dataclasses import asdict
from pathlib import Path
from typing import Any

from lscnb.annotation import repairs
from lscnb.annotation.sheets import Sheets
from lscnb.annotation.store import login_name
from lscnb.annotation.topics import Topics
from lscnb.annotation.workbench import Workbench
from lscnb.corpus.reader import CORPORA
from lscnb.discovery.embedded_corpus import EmbeddedCorpus
from lscnb.discovery.findings import Discovery, load_findings
from lscnb.discovery.scan import findings_path
from lscnb.errors import LscnbError
from lscnb.explorer import opening
from lscnb.explorer.assistant_requests import AssistantRequests
from lscnb.explorer.scanning import Scan
from lscnb.explorer.views import Answer
from lscnb.explorer.word_edits import WordEdits, history
from lscnb.explorer.word_requests import WordRequests
from lscnb.report.lists import counted_apart, finding_lists
from lscnb.study.params import Params
from lscnb.study.texts import open_texts

_scans: dict[Path, Scan] = {}  # by the file of their findings; they outlive a reload of the page
_awaited: dict["Session", Path] = {}  # the scan that each open page asked for last
_last_choices: dict[str, Answer] = {}  # by the first params; a new tab opens the same texts
_scanning = threading.Lock()


class Session:
    def __init__(self, params: Params) -> None:
        self._first = self.params = params.model_copy(update={"words": [], "by": None})
        self._bench: Workbench | None = None
        self._compared: dict[str, EmbeddedCorpus] = {}  # by the column, or "" for time
        self._found: Discovery | None = None

    @property
    def bench(self) -> Workbench:
        if self._bench is None:
            raise LscnbError("Open some texts first.")
        return self._bench

    def answer(self, action: str, query: str | None = None, **arguments: Any) -> Answer:
        """A request with a `query` is about that word, and is told the version of its judgments."""
        if action.startswith("assistant_"):
            assistant = AssistantRequests(self.bench, self.params, self._found, arguments["form"])
            return getattr(assistant, action)()
        if query is None:
            return getattr(self, action)(**arguments) or {}
        word = self.bench.word(query)
        if action == "verdict" and self._found is None:  # a stored scan says if the word stands out
            self._found = self._stored_findings()
        before, edits = history(word), WordEdits(self.bench, word)
        is_edit = hasattr(edits, action)
        requests = WordRequests(self.bench, word, self.params.folder, self._found)
        try:
            answer = getattr(edits if is_edit else requests, action)(**arguments)
        except Exception:
            if is_edit or history(word) == before:
                raise
            # An edit came in between, so the answer's parts were from two versions.
            return self.answer(action, query, **arguments)
        return (answer or {}) | {"judgedBefore": before, "judged": history(word)}

    def close(self) -> None:
        """Wait for no scan any longer."""
        _awaited.pop(self, None)

    def start(self) -> Answer:
        choice = _last_choices.get(self._first.model_dump_json())
        return {"builtIn": CORPORA, "choice": choice or opening.choice_of(self._first)}

    def upload(self, name: str, offset: int, size: int, content: str) -> Answer:
        piece = base64.b64decode(content)
        return {"path": str(opening.receive(self._first.folder, name, offset, size, piece))}

    def open(self, choice: dict[str, Any]) -> Answer:
        params = opening.chosen_params(self._first, choice)
        bench = open_texts(params)
        about = opening.describe(bench.texts, params)
        self.params, self._bench, self._found = params, bench, None
        self._compared = {"": bench.texts}
        self.close()
        _last_choices[self._first.model_dump_json()] = choice
        return about | {"pinned": bench.pinned()}

    def restore(self, choice: dict[str, Any]) -> None:
        params = opening.chosen_params(self._first, choice)
        files = params.labels_file, params.sense_names_file
        reader = params.reader or login_name()
        repairs.restore(Sheets(*files, reader, params.language, params.report_sentences))

    def notices(self) -> Answer:
        self.bench.record.judgments()
        return {"notices": [notice._asdict() for notice in self.bench.record.sheets.notices()]}

    def take_in(self, file: str, reader: str) -> None:
        self.bench.record.repair(repairs.take_in, self.bench.record.sheets.path_of(file), reader)

    def remove_reader(self, reader: str) -> None:
        self.bench.record.repair(repairs.remove_reader, reader)

    def keep_reader(self, reader: str) -> None:
        self.bench.record.repair(repairs.keep_reader, reader)

    def prepare(self) -> None:
        """Compute what the first label will need."""
        Topics.of_index(self.bench.texts.index)

    def _stored_findings(self) -> Discovery | None:
        found = load_findings(findings_path(self.bench.texts), self.bench.texts)
        return found and self.bench.with_judgments(found)

    def _scan(self, path: Path, params: Params, retries: bool) -> Scan:
        """Start a scan unless it is running, and then stop those that no page waits for."""
        with _scanning:
            _awaited[self] = path
            state = _scans[path].state if path in _scans else None
            if state is None or "notes" in state or (retries and "error" in state):
                for other in _scans.keys() - (set(_awaited.values()) - {path}):
                    _scans.pop(other).stop()
                _scans[path] = Scan(params)
            return _scans[path]

    def findings(self, by: str, retries: bool = False) -> Answer:
        """Give the findings or, until there are any, the state of the scan."""
        params = self.params.model_copy(update={"by": by or None})
        if by not in self._compared:
            self._compared[by] = open_texts(params).texts
        path = findings_path(texts := self._compared[by])
        if (found := load_findings(path, texts)) is None:
            return self._scan(path, params, retries).state
        if not by:
            self._found = found = self.bench.with_judgments(found)
        lists = [asdict(listed) for listed in finding_lists(found) if listed.findings]
        cautions = _scans[path].state.get("notes", []) if path in _scans else []
        return {"lists": lists, "summary": counted_apart(found), "cautions": cautions}

    def passage(self, document: str, start: int, end: int, reach: int) -> Answer:
        text, first, last = self.bench.texts.index.around(document, start, end, reach)
        return {"left": text[:first], "word": text[first:last], "right": text[last:]}
