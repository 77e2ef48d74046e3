"""Answers the page's questions about one word, by calling its `Word`."""

import base64
from pathlib import Path

import pandas as pd

from lscnb.annotation import provenance
from lscnb.annotation.anchors import unmark
from lscnb.annotation.concepts import concepts_of
from lscnb.annotation.occurrences import GROUP, STRONGEST
from lscnb.annotation.readers import readers_of
from lscnb.annotation.rules import Filters, likely_columns
from lscnb.annotation.sorting import is_sorter_poor
from lscnb.annotation.splitting import checks_of
from lscnb.annotation.word import Word
from lscnb.annotation.workbench import Workbench
from lscnb.corpus.neighbours import nearest_forms
from lscnb.discovery.company import SPAN
from lscnb.discovery.findings import Discovery
from lscnb.discovery.word_table import ranked, standing
from lscnb.errors import LscnbError, NotApplicable
from lscnb.explorer import count_tables, exports, views
from lscnb.explorer.views import Answer
from lscnb.explorer.word_edits import can_be_rule
from lscnb.plots.charts import DOMINATED, SCREEN_HEIGHT
from lscnb.plots.linked_svg import linked_svg
from lscnb.plots.style import sense_colour
from lscnb.report.word_pages import concept_figure, describe_correction
from lscnb.senses.marks import CANNOT_TELL, UNSORTED
from lscnb.senses.shares import counted
from lscnb.senses.summaries import details, headline, moves

PAGE = 25  # lines
UNPLACED = 5  # that are shown at once
MOST_FORMS = 60
MOST_CAUTIONS = 4  # under the chart of frequency; the tab of documents has every period
SIMILAR_WORDS, SIMILAR_USAGES = 12, 3  # and the usages that are shown of each


class WordRequests:
    def __init__(
        self, bench: Workbench, word: Word, folder: Path, scanned: Discovery | None = None
    ) -> None:
        self._bench, self._word, self._folder, self._scanned = bench, word, folder, scanned

    def history(self) -> None:
        """Ask for nothing but the versions that come with every answer."""

    def _query_with(self, form: str) -> str:
        """Widen the search by a form, in every case in which it is written."""
        types = self._word.texts.index.types
        spellings = (f'"{written}"' for written in types["form"][types["lower"] == form].unique())
        return "|".join([self._word.query, *spellings])

    def word(self) -> Answer:
        word, forms, occurrences = self._word, self._word.forms(), self._word.occurrences
        if forms.empty:
            return {"forms": [], "nearest": nearest_forms(word.texts.index, word.name)}
        whole = provenance.provenance(occurrences, pd.Series(0, occurrences.hits.index))
        dominated = provenance.of_periods(occurrences).query("is_dominated")[:MOST_CAUTIONS]
        related = word.related_forms().index if word.query == word.name else []
        return {
            "total": len(occurrences),
            "sources": provenance.describe_sources(whole.iloc[0]) if len(whole) else "are counted",
            "dominated": [
                [
                    provenance.describe_dominance(row, f"in {period}") + ".",
                    {"period": period, "writer": row["writer"]},
                ]
                for period, row in dominated.iterrows()
            ],
            "chart": views.frequency_chart(word) if len(occurrences) else "",
            "forms": forms[:MOST_FORMS].reset_index().to_numpy().tolist(),
            "moreForms": max(0, len(forms) - MOST_FORMS),
            "related": [[form, self._query_with(form)] for form in related],
        }

    def compare(self, others: list[str]) -> Answer:
        return {"chart": views.rates_chart([self._word, *map(self._bench.word, others)])}

    def verdict(self) -> Answer:
        word, row, among = self._word, self._word.verdict(), ""
        if self._scanned and word.name in (words := self._scanned.words).index:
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
        if not len(self._word.occurrences):
            return {"periods": []}
        best = self._word.occurrences.collocates().groupby("period").head(STRONGEST)
        periods = [
            [period, best.loc[best["period"] == period, ["collocate", "together"]].values.tolist()]
            for period in self._word.texts.index.periods
        ]
        return {"periods": periods}

    def _which(self, filters: Filters, rows: pd.Index) -> list[str]:
        """Put in words the filters that have no control on the page."""
        word, which = self._word, []
        for name, value in filters.items():
            if name == "form":
                which.append(f"written “{value}”")
            elif name == "collocate":
                which.append(f"within {SPAN} words of “{value}”")
            elif name.startswith(GROUP):
                which.append(f"whose {name.removeprefix(GROUP)} is {value}")
            elif name == "writer" and len(rows):
                one = provenance.provenance(word.occurrences, pd.Series(0, rows[:1]))
                which.append(f"from {one['most from'].iloc[0]}")
            elif name == "document" and len(rows):
                which.append(
                    f"in {word.occurrences.cited(word.occurrences.hits['rank'][rows[:1]])[0]}"
                )
        if "counted" in filters:
            which.append("counted in the shares")
        elif filters.keys() & {"sense", "word_class"} and not word.is_all_sorted:
            which.append("among those that were sorted")
        return which

    def lines(self, filters: Filters, order: str, page: int) -> Answer:
        rows = self._word.rows(filters, order)
        page = max(0, min(page, (len(rows) - 1) // PAGE))
        return {
            "lines": views.word_lines(self._word, rows[page * PAGE :][:PAGE]),
            "total": len(rows),
            "page": page,
            "size": PAGE,
            "filters": filters,
            "which": self._which(filters, rows),
            "canBeRule": can_be_rule(filters),
        }

    def read(self, rows: list[int]) -> None:
        self._word.read(rows)

    def documents(self, period: str, most: int) -> Answer:
        occurrences, table = self._word.occurrences, provenance.by_document(self._word)
        table = table[table["period"] == period] if period else table
        shown = table[:most].assign(reference=occurrences.cited(table["rank"][:most]).to_numpy())
        shown = shown.rename(columns={"is_counted": "isCounted"}).reset_index()
        return {
            "periods": count_tables.periods_table(occurrences),
            "documents": shown.to_dict("records"),
            "total": len(table),
        }

    def groups(self, column: str, pair: list[str]) -> Answer:
        """Compare the `pair`, if both are groups of this column, or else the two largest."""
        occurrences = self._word.occurrences
        if (table := occurrences.by_group(column)).empty:
            raise NotApplicable(f"no document that is counted has a {column}")
        pair = pair if pair and set(pair) <= set(table.index) else list(table.index[:2])
        return {
            "charts": views.group_charts(self._word, table, pair),
            "table": count_tables.groups_table(occurrences, table),
            "names": sorted(table.index),
            "pair": pair,
            "gap": occurrences.describe_gap(column, *pair) if len({*pair}) == 2 else "",
        }

    def sort_all(self) -> None:
        self._word.sort_all()

    def _listed_senses(self) -> list[Answer]:
        word, senses = self._word, self._word.senses()
        sources = {
            id: "; ".join(
                filter(None, [provenance.describe_sources(row), provenance.describe_dominance(row)])
            )
            for id, row in provenance.provenance(
                word.occurrences, counted(word.table())["sense_id"]
            ).iterrows()
        }
        return [
            {
                "id": id,
                "name": name,
                "usages": usages,
                "colour": sense_colour(id),
                "checks": len(checks_of(word.judged, id)),
                "sources": sources.get(id, ""),
                "definition": word.judged.definitions.get(name, ""),
            }
            for id, name, usages in senses.itertuples()
        ]

    def senses(self) -> Answer:
        word, usages = self._word, self._word.table()
        shares = provenance.with_provenance(word, word.shares())
        chart = views.senses_chart(word, shares)
        filters = [rule["filters"] for rule, _ in word.judged.rules.values()]
        columns = [likely_columns(word.texts.index, of_rule) for of_rule in filters]
        remarks = [describe_correction(shares), f"A ring means {DOMINATED}." * chart.has_rings]
        remarks.append(views.describe_unread(counted(usages)))
        rules = word.rules().assign(columns=columns, filters=filters)
        return {
            "chart": linked_svg(chart),
            "senses": self._listed_senses(),
            "remarks": list(filter(None, remarks)),
            "classes": sorted(set(usages["word_class"]) - {""}),
            "sorted": len(counted(usages)),
            "isAllSorted": word.is_all_sorted,
            "rules": rules.reset_index().to_dict("records"),
            "labelAccuracy": word.label_accuracy(),
            "isSorterPoor": is_sorter_poor(usages),
        }

    def unplaced(self) -> Answer:
        word, table = self._word, self._word.unplaced()
        usages = []
        for id, text, document, date, judgments in table[:UNPLACED].itertuples():
            context, start, end = unmark(text) or (text, 0, 0)
            parts = {"left": context[:start], "word": context[start:end], "right": context[end:]}
            likely = views.lines(word, word.judged.every.usages(word.likely_rows(id)))
            about = {"id": id, "source": f"{document} {date}", "judgments": judgments}
            usages.append(parts | about | {"likely": likely})
        return {"usages": usages, "total": len(table)}

    def checks(self) -> Answer:
        """Give the random sample, without the sorter's guesses."""
        word, sample = self._word, self._word.check_sample()
        ids = {name: id for id, name in word.senses()["name"].items() if id != UNSORTED}
        labels = sample["answer"].map(lambda name: ids.get(name, name))
        return {
            "lines": views.lines(word, sample, label=labels, decided_by="check"),
            "cannotTell": CANNOT_TELL,
            "accuracy": word.accuracy(),
            "agreement": word.agreement(),
            "disputed": len(word.unsettled()),
            "readers": list(readers_of(word.judged.stored).items()),
        }

    def sheet(self, reader: str) -> Answer:
        """Write the random sample's sheet for a further reader, or else that of disagreements."""
        word, sheets = self._word, self._word.record.sheets
        if not word.texts.settings.report_sentences:
            raise LscnbError("A reader's sheet would hold sentences, and these may not be quoted.")
        word.write_sheets([reader])
        return {"path": str((sheets.checks(reader) if reader else sheets.settlements).path)}

    def similar(self, sense: str, rows: list[int]) -> Answer:
        """List the words that are used most like the ticked `rows`, or else like a sense."""
        word = self._word
        if not len(chosen := rows or word.rows({"sense": sense})):
            raise NotApplicable("this sense has no usages")
        nearest = word.similar_usages(chosen, SIMILAR_WORDS).groupby("lemma", sort=False)
        return {"words": [[other, views.lines(word, of[:SIMILAR_USAGES])] for other, of in nearest]}

    def concepts(self) -> Answer:
        concepts = []
        for name, members in concepts_of(self._bench, self._word).items():
            listed = [
                {
                    "query": member.word.query,
                    "sense": member.sense,
                    "name": member.name,
                    "usages": member.word.senses()["usages"][member.sense],
                    "basis": "in all" if member.word.is_all_sorted else "in a sample",
                }
                for member in members
            ]
            chart = linked_svg(concept_figure(members, "", SCREEN_HEIGHT))
            concepts.append({"name": name, "members": listed, "chart": chart})
        return {"concepts": concepts}

    def save(
        self, what: str, filters: Filters, order: str, rows: list[int], wording: dict[str, str]
    ) -> Answer:
        """`what` names a table or a document, or else a chart and its format, as "senses.pdf"."""
        bench, word, folder = self._bench, self._word, self._folder
        writers = {
            "report": lambda: exports.save_report(folder, bench),
            "table": lambda: exports.save_table(folder, word, word.rows(filters, order)),
            "shares": lambda: exports.save_shares(folder, word),
            "documents": lambda: exports.save_documents(folder, word),
            "rates": lambda: exports.save_concept_rates(folder, bench, word),
            "quotations": lambda: exports.save_quotations(folder, word, rows),
        }
        if what in writers:
            paths = [writers[what]()]
        else:
            chart, kind = what.split(".")
            paths = exports.save_figures(folder, bench, word, chart, kind, wording)
        files = [[path.name, base64.b64encode(path.read_bytes()).decode()] for path in paths]
        return {"paths": list(map(str, paths)), "files": files}
