"""One word or phrase of an open corpus: its frequency, lines, collocates and senses."""

import functools
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from lscnb.corpus.choices import word_forms
from lscnb.corpus.concordance import stated_classes, usage_table
from lscnb.corpus.neighbours import neighbours
from lscnb.corpus.search import find
from lscnb.corpus.sources import column_named
from lscnb.discovery.company import SPAN, strongest
from lscnb.discovery.design import with_units
from lscnb.discovery.examination import Examiner
from lscnb.discovery.findings import per_million
from lscnb.discovery.induction import OTHER
from lscnb.discovery.lexicon import Lexicon
from lscnb.discovery.method import closeness_for
from lscnb.discovery.reading import Reading
from lscnb.discovery.shares import sense_shares
from lscnb.errors import LscnbError, muted, unknown
from lscnb.workbench.bench import MOST_OCCURRENCES, Workbench
from lscnb.workbench.library import Library
from lscnb.workbench.sheets import EXAMPLES
from lscnb.workbench.trends import frequency_by_year

FIRST_SAMPLE = 200  # usages, which take about three seconds on two cores
MOST_FOR_COLLOCATES = 30_000  # hits; a sample of so many gives the same strongest ones
ORDERS = ("date", "left word", "right word", "most typical", "least certain")


class Lookup:
    """A hit's row number stays the same in all its tables."""

    def __init__(self, library: Library, query: str) -> None:
        self.library, self.index = library, library.index
        [(self.word, self.forms)] = word_forms([query]).items()
        self.hits = find(self.index, self.word, self.forms)
        self.bench: Workbench | None = None  # for the usages that have been read
        self.suggested: pd.DataFrame | None = None  # typical usages of the senses that were found
        self.sorted: pd.DataFrame | None = None

    def about(self, column: str) -> pd.Series:
        """For each hit, a column of its document."""
        documents = self.index.documents
        return (
            documents[column_named(documents, column)]
            .iloc[self.hits["rank"]]
            .set_axis(self.hits.index)
        )

    def usages(self, rows: pd.Index | list[int]) -> pd.DataFrame:
        hits = self.hits.loc[rows]
        return usage_table(self.index, hits).assign(place=hits["start"])

    def by_year(self) -> pd.DataFrame:
        return frequency_by_year(self.about("year").to_frame(), self.library.documents)

    def by_period(self) -> pd.DataFrame:
        counts = (
            self.about("period")
            .astype(str)
            .value_counts()
            .reindex(self.index.periods, fill_value=0)
        )
        return pd.DataFrame(
            {"usages": counts, "per million": per_million(counts, self.index.tokens)}
        )

    def by_group(self, column: str) -> pd.DataFrame:
        """Each group's `usages` and rate, with those first that use it most often."""
        documents = self.library.documents
        words = documents.groupby(documents[column_named(documents, column)].astype(str))[
            "words"
        ].sum()
        counts = self.about(column).astype(str).value_counts().reindex(words.index, fill_value=0)
        table = pd.DataFrame({"usages": counts, "per million": per_million(counts, words)})
        return table.drop("", errors="ignore").sort_values("usages", ascending=False, kind="stable")

    def collocates(self) -> pd.DataFrame:
        """As `lscnb.discovery.collocates` gives them by period."""
        hits = self.hits.sample(min(len(self.hits), MOST_FOR_COLLOCATES), random_state=0)
        near = neighbours(self.index, hits, [*range(-SPAN, 0), *range(1, SPAN + 1)])
        near = near[near["has_content"] & (near["lemma"] != self.word)].drop_duplicates(
            ["hit", "lemma"]
        )
        periods = self.about("period").astype(str)
        met = near.groupby([near["hit"].map(periods).rename("period"), "lemma"]).size()
        together = (met[met >= 3] * len(self.hits) / max(1, len(hits))).round().astype(int)
        return strongest(together, periods.value_counts(), self.index.counts)

    @functools.cached_property
    def _beside(self) -> pd.DataFrame:
        near = neighbours(self.index, self.hits, [-2, -1, 1, 2])
        table = near.pivot(index="hit", columns="distance", values="lower")
        return table.reindex(index=self.hits.index, columns=[-2, -1, 1, 2]).fillna("")

    def _read(self, name: str) -> pd.Series:
        """A column of the sorted usages, which is missing for those that have not been read."""
        known = (
            self.sorted[name] if self.sorted is not None and name in self.sorted else pd.Series()
        )
        return known.reindex(self.hits.index)

    def rows(self, filters: Mapping[str, str], order: str = "date") -> pd.Index:
        """Filters are `sense`, `word_class`, the years `from` and `to`, and documents' columns."""
        if order not in ORDERS:
            raise unknown("order", order, ORDERS)
        fits = pd.Series(True, self.hits.index)
        for name, value in filters.items():
            if name in ("from", "to"):
                years = self.about("year").astype(float)
                fits &= years >= float(value) if name == "from" else years <= float(value)
            elif name == "word_class":
                fits &= (stated_classes(self.hits) == value) | (self._read(name) == value)
            else:
                fits &= (
                    self._read(name) == value
                    if name == "sense"
                    else self.about(name).astype(str) == value
                )
        if order in ("left word", "right word"):
            side = -1 if order == "left word" else 1
            return self._beside[fits].sort_values([side, 2 * side], kind="stable").index
        if order == "date":
            return self.hits.index[fits]
        keys = -self._read("typicality") if order == "most typical" else self._read("confidence")
        return keys[fits].sort_values(kind="stable").index

    @property
    def is_all_read(self) -> bool:
        return self.sorted is not None and len(self.sorted) == len(self.hits)

    def _examiner(self, reading: Reading) -> Examiner:
        library, encoder = self.library, self.library.occurrences.reader
        lexicon = library.lexicon or Lexicon(reading.take(np.arange(0)), library.design)
        closeness = closeness_for(encoder, reading, library.settings)
        return Examiner(library.settings, library.design, closeness, lexicon, encoder.language)

    def reading_of(self, rows: pd.Index) -> Reading:
        """Of some hits, which are read now if need be."""
        hits = self.hits.loc[rows]
        units = with_units(self.index.documents).iloc[hits["rank"]].set_axis(rows)
        return self.library.occurrences.read(hits.assign(**units))

    def read(self, *, everything: bool = False) -> None:
        """Read a sample or every hit, find senses in the sample, and sort all that was read."""
        if everything and len(self.hits) > MOST_OCCURRENCES:
            raise LscnbError(
                f"At most {MOST_OCCURRENCES:,} occurrences can be read. Search more narrowly."
            )
        rows = self.hits.index
        if len(rows) > FIRST_SAMPLE and (self.suggested is None or not everything):
            size, seed = -(-FIRST_SAMPLE // len(self.index.periods)), self.library.settings.seed
            rows = pd.Index(
                sorted(
                    self.library.occurrences.sample(self.hits.assign(row=rows), size, seed)["row"]
                )
            )
        reading, usages = self.reading_of(rows), self.usages(rows)
        if self.suggested is None:
            found = (
                self._examiner(reading)
                .examine(usages.reset_index(drop=True), reading, np.zeros(0), None)
                .usages
            )
            typical = found[found["sense"] != OTHER].sort_values("typicality", ascending=False)
            self.suggested = typical.groupby("sense").head(EXAMPLES).assign(sense=typical["name"])
        self.bench = replace(self.library.bench, usages=usages, readings={self.word: reading})
        self.sort()
        if everything and not self.is_all_read:
            self.read(everything=True)

    def sort(self) -> None:
        """Again, by whatever the sheets now say."""
        assert self.bench is not None
        if len(self.bench.usages) == len(self.hits):
            self.sorted = self.bench.sorted(self.word, self.suggested)
            return
        with muted():  # a sample lacks most of the labelled sentences, and the checks are not of it
            self.sorted = self.bench.sorted(self.word, self.suggested).assign(
                checked_as="", check_gap=""
            )

    def senses(self) -> list[str]:
        """In the order of their colours."""
        own = self.library.bench.senses(self.word)
        return sorted({*own, *([] if self.sorted is None else self.sorted["sense"])} - {OTHER})

    def shares(self, by: str = "period") -> pd.DataFrame:
        assert self.sorted is not None
        return sense_shares(self.sorted, by)

    def name_for(self, rows: pd.Index) -> str:
        """A typical phrase of some of the sorted usages, and words that are used like them."""
        assert self.bench is not None
        usages, reading = self.bench.usages, self.bench.readings[self.word]
        return self._examiner(reading).name_for(usages, reading, usages.index.get_indexer(rows))
