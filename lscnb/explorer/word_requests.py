"""Answers the page's requests about one word, by calling its `Word`."""

import base64
from pathlib import Path

import pandas as pd

from lscnb.annotation.anchors import unmark
from lscnb.annotation.readers import readers_of
from lscnb.annotation.rules import Filters, likely_columns
from lscnb.annotation.word import Word
from lscnb.annotation.workbench import Workbench
from lscnb.corpus.neighbours import nearest_forms
from lscnb.discovery.findings import Discovery
from lscnb.discovery.word_table import ranked, standing
from lscnb.errors import LscnbError, NotApplicable
from lscnb.explorer import exports, views
from lscnb.explorer.views import Answer
from lscnb.plots.style import sense_colour
from lscnb.senses.marks import CANNOT_TELL, UNSORTED
from lscnb.senses.summaries import details, headline, moves

PAGE = 25  # lines
UNPLACED = 5  # that are shown at once
COLLOCATES = 8  # in each period
MOST_FORMS = 60
SIMILAR_WORDS = 12


class WordRequests:
    def __init__(self, bench: Workbench, word: Word, folder: Path) -> None:
        self._bench, self.studied, self._folder = bench, word, folder
        self.scanned: Discovery | None = None
        self._similar = pd.DataFrame()

    def word(self) -> Answer:
        word, forms = self.studied, self.studied.forms()
        if forms.empty:
            return {"forms": [], "nearest": nearest_forms(word.texts.index, word.name)}
        return {
            "total": len(word.occurrences),
            "documents": word.occurrences.hits["rank"].nunique(),
            "chart": views.frequency_chart(word) if len(word.occurrences) else "",
            "forms": forms[:MOST_FORMS].reset_index().to_numpy().tolist(),
            "moreForms": max(0, len(forms) - MOST_FORMS),
            "related": list(word.related_forms().index),
        }

    def verdict(self) -> Answer:
        word, row, among = self.studied, self.studied.verdict(), ""
        if self.scanned and word.name in (words := self.scanned.words).index:
            words = pd.concat([words.drop(word.name), row.to_frame().T.infer_objects()])
            rate = word.texts.settings.false_discovery_rate
            among = standing(ranked(words.rename_axis("lemma"), rate), word.name)
        return {
            "verdict": row["verdict"],
            "summary": headline(row),
            "moves": moves(row),
            "details": "; ".join(filter(None, [details(row), among])),
        }

    def collocates(self) -> Answer:
        best = self.studied.occurrences.collocates().groupby("period").head(COLLOCATES)
        periods = [
            [period, best.loc[best["period"] == period, ["collocate", "together"]].values.tolist()]
            for period in self.studied.texts.index.periods
        ]
        return {"periods": periods}

    def lines(self, filters: Filters, order: str, page: int) -> Answer:
        rows = self.studied.rows(filters, order)
        page = max(0, min(page, (len(rows) - 1) // PAGE))
        lines = views.word_lines(self.studied, rows[page * PAGE :][:PAGE])
        return {"lines": lines, "total": len(rows), "page": page, "size": PAGE}

    def read(self, rows: list[int]) -> None:
        self.studied.read(rows)

    def groups(self, column: str, pair: list[str]) -> Answer:
        occurrences = self.studied.occurrences
        table = occurrences.by_group(column)
        pair = pair or list(table.index[:2])
        return {
            "charts": views.group_charts(self.studied, table, pair),
            "table": views.as_rows(table.round(1).reset_index()),
            "names": sorted(table.index),
            "pair": pair,
            "gap": occurrences.describe_gap(column, *pair) if len({*pair}) == 2 else "",
        }

    def senses(self, everything: bool = False) -> Answer:
        word = self.studied
        usages = word.sorted() if everything else word.table()
        senses = word.senses().reset_index()
        rules = word.judged.rules.values()
        columns = [likely_columns(word.texts.index, rule["filters"]) for rule, _ in rules]
        undo, redo = word.record.sheets.store.pending(word.key)
        return {
            "chart": views.senses_chart(word),
            "senses": senses.assign(colour=senses["id"].map(sense_colour)).to_dict("records"),
            "classes": sorted(set(usages["word_class"]) - {""}),
            "sorted": int(usages["is_sampled"].sum()),
            "isAllSorted": word.is_all_sorted,
            "rules": word.rules().assign(columns=columns).reset_index().to_dict("records"),
            "labelAccuracy": word.label_accuracy(),
            "undo": undo,
            "redo": redo,
        }

    def label(self, rows: list[int], sense: str) -> None:
        self.studied.label(rows, sense)

    def label_all(self, filters: Filters, sense: str) -> None:
        self.studied.label(list(self.studied.rows(filters)), sense)

    def add_rule(self, filters: Filters, sense: str, never: bool) -> None:
        self.studied.add_rule(sense, never=never, **filters)

    def unplaced(self) -> Answer:
        word, table = self.studied, self.studied.unplaced()
        usages = []
        for id, text, document, date, judgments in table[:UNPLACED].itertuples():
            context, start, end = unmark(text) or (text, 0, 0)
            parts = {"left": context[:start], "word": context[start:end], "right": context[end:]}
            likely = views.lines(word, word.judged.every.usages(word.likely_rows(id)))
            about = {"id": id, "source": f"{document} {date}", "judgments": judgments}
            usages.append(parts | about | {"likely": likely})
        return {"usages": usages, "total": len(table)}

    def place(self, id: str, row: int | None) -> None:
        self.studied.place(id, row)

    def move_rule(self, id: str, column: str) -> None:
        self.studied.move_rule(id, column)

    def remove_rule(self, id: str) -> None:
        self.studied.remove_rule(id)

    def rename(self, sense: str, name: str) -> None:
        self.studied.rename(sense, name)

    def split(self, sense: str) -> None:
        self.studied.split(sense)

    def count_form(self, form: str, is_counted: bool) -> None:
        self.studied.count_form(form, is_counted)

    def undo(self, redo: bool) -> Answer:
        return {"what": self.studied.undo(redo=redo)}

    def pin(self, is_pinned: bool) -> Answer:
        self._bench.pin(self.studied.query, is_pinned)
        return {"pinned": self._bench.pinned()}

    def checks(self, reader: str = "") -> Answer:
        """Give the random sample, without the sorter's guesses. A further `reader` gets a sheet."""
        word, sample = self.studied, self.studied.check_sample()
        if reader and not word.texts.settings.report_sentences:
            raise LscnbError(
                "A reader's sheet would hold sentences, and report_sentences is false."
            )
        if reader:
            word.write_sheets([reader])
        ids = {name: id for id, name in word.senses()["name"].items() if id != UNSORTED}
        return {
            "lines": views.lines(word, sample, label=sample["answer"].replace(ids)),
            "cannotTell": CANNOT_TELL,
            "accuracy": word.accuracy(),
            "agreement": word.agreement(),
            "readers": list(readers_of(word.judged.stored).items()),
            "sheet": str(word.record.sheets.checks(reader).path) if reader else "",
        }

    def check(self, rows: list[int], sense: str) -> None:
        self.studied.check(rows[0], sense)

    def similar(self, sense: str, rows: list[int]) -> Answer:
        """Follow the meaning of the ticked `rows`, or else of a sense."""
        word = self.studied
        if not len(chosen := rows or word.rows({"sense": sense})):
            raise NotApplicable("this sense has no usages")
        self._similar = word.similar_usages(chosen, SIMILAR_WORDS, sense)
        totals = self._similar.groupby("lemma")["stands_for"].sum().sort_values(ascending=False)
        return {"words": [[lemma, round(total)] for lemma, total in totals.items()]}

    def similar_lines(self, words: list[str], filters: dict[str, str]) -> Answer:
        usages = self._similar
        usages = usages[usages["lemma"].isin([filters["similar"]] if filters else words)]
        usages = usages[usages["period"] == filters["period"]] if "period" in filters else usages
        shown = usages[: 4 * PAGE] if filters else usages.groupby("lemma").head(3)
        tokens = self.studied.texts.index.tokens
        return {
            "chart": views.concept_chart(self._similar, tokens, words) if words else "",
            "lines": views.lines(self.studied, shown.sort_values("period", kind="stable")),
        }

    def save(self, what: str, filters: Filters, order: str, rows: list[int]) -> Answer:
        """`what` is a table, the shares, quotations, the report, or a chart and a format."""
        word, folder = self.studied, self._folder
        if what == "report":
            path = exports.save_report(folder, self._bench)
        elif what == "table":
            path = exports.save_table(folder, word, word.rows(filters, order))
        elif what == "shares":
            path = exports.save_shares(folder, word)
        elif what == "quotations":
            path = exports.save_quotations(folder, word, rows)
        else:
            path = exports.save_figure(folder, word, *what.split("."))
        content = base64.b64encode(path.read_bytes()).decode()
        return {"name": path.name, "path": str(path), "content": content}
