"""What one page has open: its texts and their findings. Each public method answers a request."""

import base64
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
from lscnb.explorer import opening, views
from lscnb.explorer.assistant_requests import AssistantRequests
from lscnb.explorer.scanning import Scan
from lscnb.explorer.views import Answer
from lscnb.explorer.word_requests import WordRequests
from lscnb.report.lists import counted_apart, finding_lists
from lscnb.study.params import Params
from lscnb.study.texts import open_texts

_scans: dict[Path, Scan] = {}  # by the file of their findings; they outlive a reload of the page
_last_choices: dict[str, Answer] = {}  # by the first params; a new tab opens the same texts


class Session:
    def __init__(self, params: Params) -> None:
        self._first = self.params = params.model_copy(update={"words": [], "by": None})
        self._bench: Workbench | None = None
        self._compared: dict[str, EmbeddedCorpus] = {}  # by the column, or "" for time
        self._words: dict[str, WordRequests] = {}
        self._found: Discovery | None = None

    @property
    def bench(self) -> Workbench:
        if self._bench is None:
            raise LscnbError("Open some texts first.")
        return self._bench

    def answer(self, action: str, query: str | None = None, **arguments: Any) -> Answer:
        """A request with a `query` is about that word."""
        if "form" in arguments:
            assistant = AssistantRequests(self.bench, self.params, self._found, arguments["form"])
            return getattr(assistant, action)()
        if query is None:
            return getattr(self, action)(**arguments) or {}
        word = self.bench.word(query)
        if (requests := self._words.get(query)) is None or requests.studied is not word:
            self._words = {query: (requests := WordRequests(self.bench, word, self.params.folder))}
        requests.scanned = self._found
        return getattr(requests, action)(**arguments) or {}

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

    def findings(self, by: str, retries: bool = False) -> Answer:
        """Give the findings or, until there are any, the state of the scan."""
        params = self.params.model_copy(update={"by": by or None})
        if by not in self._compared:
            self._compared[by] = open_texts(params).texts
        path = findings_path(texts := self._compared[by])
        if (found := load_findings(path, texts)) is None:
            if path not in _scans or retries or "notes" in _scans[path].state:
                for other in list(_scans):
                    _scans.pop(other).stop()
                _scans[path] = Scan(params)
            return _scans[path].state
        if not by:
            self._found = found = self.bench.with_judgments(found)
        lists = [asdict(listed) for listed in finding_lists(found) if listed.findings]
        cautions = _scans[path].state.get("notes", []) if path in _scans else []
        return {"lists": lists, "summary": counted_apart(found), "cautions": cautions}

    def compare(self, queries: list[str]) -> Answer:
        return {"chart": views.rates_chart([self.bench.word(query) for query in queries])}

    def passage(self, document: str, start: int, end: int, reach: int) -> Answer:
        text, first, last = self.bench.texts.index.around(document, start, end, reach)
        return {"left": text[:first], "word": text[first:last], "right": text[last:]}
