"""Answers the page's requests. Each public method is one, and returns what JSON can hold."""

import functools
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd

from lscnb.corpus.neighbours import nearest_forms
from lscnb.corpus.reader import CORPORA
from lscnb.discovery.correction import CANNOT_TELL
from lscnb.discovery.induction import OTHER
from lscnb.discovery.similar import similar_usages
from lscnb.embedding.chunks import load_ahead
from lscnb.errors import LscnbError, NotApplicable, muted
from lscnb.progress import silently
from lscnb.report.charts import colours, line_chart
from lscnb.study.params import Params
from lscnb.widgets.corpus_explorer import exports, opening, views
from lscnb.widgets.corpus_explorer.scanning import Message, Scan
from lscnb.workbench.checking import in_drawn_order, sorting_accuracy
from lscnb.workbench.concepts import MOST_EXAMPLES
from lscnb.workbench.editing import DRAWING, Editor
from lscnb.workbench.library import Library
from lscnb.workbench.lookup import Lookup

PAGE = 25  # lines
COLLOCATES = 8  # in each period
SIMILAR_WORDS, CHARTED_WORDS = 12, 6
OPEN_WORDS = 12  # whose hits and vectors stay in memory
READ_AT_ONCE = 1500  # occurrences; of a commoner word a sample is read until the user asks for all

# Requests in one lane wait for each other. The encoder's work must not hold up the rest.
LANES = (
    dict.fromkeys(["start", "word", "lines", "collocates", "passage", "compare", "groups"], "quick")
    | dict.fromkeys(["findings", "similar_lines"], "quick")
    | dict.fromkeys(["open", "senses", "checks", "similar", "save"], "slow")
    | dict.fromkeys(["upload", "label", "check", "rename", "split", "undo", "pin"], "edits")
)

Answer = dict[str, Any]


class Desk:
    def __init__(self, params: Params, tell: Callable[[Message], None], *, scans: bool) -> None:
        """Only if it `scans` does the search for changes begin without being asked for."""
        self._first = self._params = params
        self._tell, self._scans_at_once = tell, scans
        self._open_library: Library | None = None
        self._scans: dict[str, Scan] = {}
        self._similar = pd.DataFrame()
        self._looking_up = threading.Lock()

    @property
    def _library(self) -> Library:
        if self._open_library is None:
            raise LscnbError("Open some texts first.")
        return self._open_library

    def _lookup(self, query: str) -> Lookup:
        with self._looking_up:
            return self._lookups(self._library, query)

    def start(self) -> Answer:
        source = self._first.corpus or self._first.usages or ""
        periods = " ".join(self._first.periods) or str(self._first.period_years or "")
        columns = self._first.reading_options["columns"]
        choice = {
            "source": source,
            "language": self._first.language or "",
            "periods": periods,
            "columns": columns,
        }
        return {"builtIn": CORPORA, "choice": choice}

    def upload(self, name: str, offset: int, size: int, content: bytes = b"") -> Answer:
        return {"path": str(opening.receive(self._first.folder, name, offset, size, content))}

    def open(self, choice: dict[str, Any]) -> Answer:
        params = opening.chosen_params(self._first, choice)
        library = opening.open_library(params)
        for scan in self._scans.values():
            scan.stop()
        with self._looking_up:
            self._params, self._open_library, self._scans = params, library, {}
            self._editor = Editor(library.bench)
            self._lookups = functools.lru_cache(OPEN_WORDS)(Lookup)
        threading.Thread(target=self._prepare, args=(library,), daemon=True).start()
        return opening.describe(library, params) | {"pinned": exports.pinned(params.folder)}

    def _prepare(self, library: Library) -> None:
        """Load what the first word's senses will need. A fault shows when they are asked for."""
        with muted(), silently(), suppress(LscnbError):
            library.index.counts  # noqa: B018
            load_ahead(library.occurrences.reader.model, library.occurrences.reader.device)
            if self._scans_at_once and library is self._open_library:
                self.findings("")
            library.load_vocabulary()

    def findings(self, by: str) -> Answer:
        """The search's present state. Its later ones are sent as they come."""
        library = self._library

        def tell(message: Message) -> None:
            self._tell({"event": "findings", "by": by} | message)
            if "lists" in message and not by:
                library.load_vocabulary()

        with self._looking_up:
            if by not in self._scans or "error" in self._scans[by].latest:
                self._scans[by] = Scan(
                    self._params.model_copy(update={"compare_by": by or None}), tell
                )
        return dict(self._scans[by].latest)

    def word(self, query: str) -> Answer:
        lookup = self._lookup(query)
        if lookup.hits.empty:
            return {"total": 0, "nearest": nearest_forms(lookup.index, lookup.word)}
        documents = lookup.hits["rank"].nunique()
        return {
            "total": len(lookup.hits),
            "documents": documents,
            "chart": views.frequency_chart(lookup),
        }

    def compare(self, queries: list[str]) -> Answer:
        lines = [
            views.rate_line(own, self._lookup(own).by_period(), {"word": own}) for own in queries
        ]
        return {"chart": line_chart(lines, self._library.index.periods, views.PER_MILLION)}

    def collocates(self, query: str) -> Answer:
        best = self._lookup(query).collocates().groupby("period")["collocate"].agg(list)
        periods = self._library.index.periods
        return {"periods": [[period, best.get(period, [])[:COLLOCATES]] for period in periods]}

    def lines(self, query: str, filters: dict[str, str], order: str, page: int) -> Answer:
        lookup = self._lookup(query)
        rows = lookup.rows(filters, order)
        page = max(0, min(page, (len(rows) - 1) // PAGE))
        usages = lookup.usages(rows[page * PAGE :][:PAGE])
        read = (
            {}
            if lookup.sorted is None
            else lookup.sorted.filter(["sense", "confidence", "word_class"]).to_dict("series")
        )
        labels, _ = self._library.bench.sheet.match(usages)
        return {
            "lines": views.lines(usages, label=labels, **read),
            "total": len(rows),
            "page": page,
            "size": PAGE,
        }

    def passage(self, id: str, length: int, reach: int) -> Answer:
        document, _, start = id.rpartition(":")
        text, first, last = self._library.index.around(
            document, int(start), int(start) + length, reach
        )
        return {"left": text[:first], "word": text[first:last], "right": text[last:]}

    def groups(self, query: str, column: str) -> Answer:
        lookup = self._lookup(query)
        table = lookup.by_group(column).round(1).rename_axis(column).reset_index()
        return {"charts": views.group_charts(lookup, column), "table": opening.as_rows(table)}

    def senses(self, query: str, everything: bool = False) -> Answer:
        lookup = self._lookup(query)
        if lookup.sorted is None or (everything and not lookup.is_all_read):
            lookup.read(everything=everything)
        else:
            lookup.sort()
        assert lookup.sorted is not None
        names, sizes = lookup.senses(), lookup.sorted["sense"].value_counts()
        colour_of = colours(names)
        return {
            "chart": views.senses_chart(lookup),
            "senses": [
                {"name": name, "colour": colour_of[name], "usages": int(sizes.get(name, 0))}
                for name in [*names, OTHER]
            ],
            "classes": sorted(set(lookup.sorted.get("word_class", [])) - {""}),
            "read": len(lookup.sorted),
            "goesOn": not lookup.is_all_read and len(lookup.hits) <= READ_AT_ONCE,
        }

    def label(self, query: str, rows: list[int], sense: str) -> Answer:
        self._editor.label(self._lookup(query), rows, sense)
        return {}

    def rename(self, query: str, old: str, new: str) -> Answer:
        self._editor.rename(self._lookup(query), old, new)
        return {}

    def split(self, query: str, sense: str) -> Answer:
        self._editor.split(self._lookup(query), sense)
        return {}

    def undo(self) -> Answer:
        what = self._editor.undo()
        return {"what": what, "endsChecking": what == DRAWING}

    def checks(self, query: str, reader: str = "") -> Answer:
        """The random sample, without the sorting's guesses. A further `reader` gets a sheet."""
        lookup, params = self._lookup(query), self._params
        if not lookup.is_all_read:
            lookup.read(everything=True)
        self._editor.begin_checking(
            lookup, params.checks_per_period, [*params.other_readers, *filter(None, [reader])]
        )
        lookup.sort()
        assert lookup.bench is not None and lookup.sorted is not None
        drawn = in_drawn_order(lookup.bench.usages)
        answers, _ = lookup.bench.checks.answers(drawn)
        drawn = drawn[drawn["order"] <= params.checks_per_period]
        return {
            "lines": views.lines(drawn, label=answers["sense"]),
            "senses": [*lookup.senses(), OTHER, CANNOT_TELL],
            "accuracy": sorting_accuracy(lookup.sorted),
            "agreement": str(lookup.bench.agreement(lookup.word) or ""),
            "sheet": str(lookup.bench.readers.sheet_of(reader).path) if reader else "",
        }

    def check(self, query: str, rows: list[int], sense: str) -> Answer:
        self._editor.check(self._lookup(query), rows[0], sense)
        return {}

    def similar(self, query: str, sense: str, rows: list[int]) -> Answer:
        """From the ticked `rows`, or else from a sense."""
        lookup, library = self._lookup(query), self._library
        chosen = pd.Index(rows) if rows else lookup.rows({"sense": sense}, "most typical")
        share = library.load_vocabulary()
        if library.vocabulary_read is None or chosen.empty:
            self.findings("")
            raise NotApplicable(
                "no other word has been read yet. Try again in a minute"
                if len(chosen)
                else "this sense has no usages"
            )
        examples = lookup.reading_of(chosen[:MOST_EXAMPLES])
        self._similar = similar_usages(
            library.occurrences,
            library.vocabulary_read,
            examples,
            SIMILAR_WORDS,
            library.settings.seed,
        )
        totals = self._similar.groupby("lemma")["stands_for"].sum().sort_values(ascending=False)
        return {
            "words": [[word, round(total)] for word, total in totals.items()],
            "share": share,
            "charted": CHARTED_WORDS,
        }

    def similar_lines(self, words: list[str], filters: dict[str, str]) -> Answer:
        usages = self._similar[
            self._similar["lemma"].isin([filters["similar"]] if "similar" in filters else words)
        ]
        usages = usages[usages["period"] == filters["period"]] if "period" in filters else usages
        shown = usages if filters else usages.groupby("lemma").head(3)
        chart = (
            views.concept_chart(self._similar, self._library.index.tokens, words) if words else ""
        )
        return {"chart": chart, "lines": views.lines(shown.sort_values("period", kind="stable"))}

    def pin(self, query: str, is_pinned: bool) -> Answer:
        return {"pinned": exports.pin(self._params.folder, query, is_pinned)}

    def _with_senses(self, query: str) -> Lookup:
        lookup = self._lookup(query)
        if len(lookup.hits):
            lookup.read() if lookup.sorted is None else lookup.sort()
        return lookup

    def save(
        self, what: str, query: str, filters: dict[str, str], order: str, rows: list[int]
    ) -> Answer:
        """`what` is a table, the shares, quotations, the report, or a chart and a format."""
        folder = self._params.folder
        if what == "report":
            found = map(self._with_senses, exports.pinned(folder))
            return _download(exports.save_report(folder, (own for own in found if len(own.hits))))
        lookup = self._lookup(query)
        if what == "table":
            return _download(exports.save_table(folder, lookup, lookup.rows(filters, order)))
        if what == "shares":
            return _download(exports.save_shares(folder, lookup))
        if what == "quotations":
            return _download(exports.save_quotations(folder, lookup, rows))
        return _download(exports.save_figure(folder, lookup, *what.split(".")))


def _download(path: Path) -> Answer:
    return {"name": path.name, "path": str(path), "buffers": [path.read_bytes()]}
