"""What counting alone says of one search: its forms, frequency, collocates and groups."""

import functools
from collections.abc import Collection
from dataclasses import dataclass, field
from operator import and_

import numpy as np
import pandas as pd

from lscnb.annotation.rules import Filters, matching
from lscnb.corpus.concordance import usage_table
from lscnb.corpus.index import Index
from lscnb.corpus.neighbours import neighbours
from lscnb.corpus.sources import column_named, documents_of, known_authors, references
from lscnb.discovery.company import SPAN, strongest
from lscnb.errors import NotApplicable
from lscnb.measures.proportions import rate_difference_p, rate_interval, smoothed_rate
from lscnb.text.languages import sort_keys

MILLION = 1e6
MOST_FOR_COLLOCATES = 30_000  # hits; a sample of so many gives the same strongest ones
STRONGEST = 8  # collocates of each period, which are counted in all hits
GROUP = "group:"  # before the name of a column, whose whole cell must be the filter's value


@dataclass(frozen=True, eq=False)
class Occurrences:
    """A hit's row number stays the same in all tables."""

    index: Index
    hits: pd.DataFrame
    left_out: Collection[str] = ()  # documents, whose words count toward no rate
    _masks: dict[str, pd.Series] = field(default_factory=dict)  # by their filters

    def __len__(self) -> int:
        return len(self.hits)

    def matching(self, filters: Filters) -> pd.Series:
        """Mark the hits that pass all filters. Rules are asked for again after every judgment.

        Besides those of rules, the filters are a `collocate`, a `document`, a `writer` and a group.
        """
        if (key := repr(filters)) not in self._masks:
            masks = [self._passing(name, value) for name, value in filters.items()]
            self._masks[key] = functools.reduce(and_, masks, pd.Series(True, self.hits.index))
        return self._masks[key]

    def _passing(self, name: str, value: str) -> pd.Series:
        if name == "collocate":
            near = self._company(self.hits)
            is_passed = self.hits.index.isin(near["hit"][near["lemma"] == value])
        elif name in ("document", "writer"):
            is_passed = (self.sources[name] == value).to_numpy()[self.hits["rank"]]
        elif name.startswith(GROUP):
            is_passed = (self.groups(name.removeprefix(GROUP)) == value).to_numpy()
        else:
            return matching(self.index, self.hits, {name: value})
        return pd.Series(is_passed, self.hits.index)

    def without(self, documents: Collection[str]) -> "Occurrences":
        if not documents:
            return self
        is_kept = ~self.sources["document"].isin(documents).to_numpy()
        return Occurrences(self.index, self.hits[is_kept[self.hits["rank"]]], documents)

    @functools.cached_property
    def sources(self) -> pd.DataFrame:
        """Give by rank each `document`, its `author` if known, and as `writer` one of the two."""
        documents = self.index.documents
        names = documents["id"] if self.index.corpus.targets is None else documents_of(documents)
        authors = known_authors(documents)
        return pd.DataFrame({"document": names, "author": authors, "writer": authors.fillna(names)})

    def cited(self, ranks: pd.Series | pd.Index) -> pd.Series:
        """Give the references of the documents with these ranks."""
        documents = self.index.documents.iloc[ranks]
        names = self.index.text_names.iloc[ranks].to_numpy()
        return references(documents.assign(text_name=names).reset_index(drop=True))

    def groups(self, column: str) -> pd.Series:
        """Give each hit its document's cell of a column."""
        return self._cells(column).iloc[self.hits["rank"]].set_axis(self.hits.index)

    def _cells(self, column: str) -> pd.Series:
        cells = self.index.documents[column_named(self.index.documents, column)]
        return cells.astype(object).fillna("").astype(str)

    def usages(self, rows: pd.Index | list[int]) -> pd.DataFrame:
        """Give some hits their sentences, and their `place` in characters within the document."""
        hits = self.hits.loc[rows]
        return usage_table(self.index, hits).assign(place=hits["start"])

    @functools.cached_property
    def _documents(self) -> pd.DataFrame:
        usages = np.bincount(self.hits["rank"], minlength=len(self.sources))
        words = self.index.sizes.to_numpy() * ~self.sources["document"].isin(self.left_out)
        return self.sources.assign(words=words, usages=usages)

    @property
    def words(self) -> np.ndarray:
        """The size of each document, or 0 if it was left out."""
        return self._documents["words"].to_numpy()

    def sources_by_period(self) -> pd.DataFrame:
        """Count all `documents` and known `authors`, whether they use the word or not."""
        sources = self.sources[~self.sources["document"].isin(self.left_out)]
        periods = sources.groupby(self.index.documents["period"].astype(str))
        table = periods.agg(documents=("document", "nunique"), authors=("author", "nunique"))
        return table.reindex(self.index.periods, fill_value=0)

    def by_period(self) -> pd.DataFrame:
        periods = self.index.documents["period"].astype(str)
        table = self._documents[["usages", "words"]].groupby(periods).sum().loc[self.index.periods]
        return table.assign(**{"per million": MILLION * table["usages"] / table["words"].clip(1)})

    def by_year(self) -> pd.DataFrame:
        """Give the rate in each year, and a smoothed curve with a 95% band.

        Texts whose date spans several years are left out, and counted in `attrs["left out"]`.
        """
        times = self.index.corpus.times()
        years = self.index.documents["date"].map(
            {d: w.year for d, w in times.items() if w.years == 1}
        )
        if years.count() < len(years) / 2 or self.index.corpus.targets is not None:
            raise NotApplicable("it needs a corpus that is dated in years")
        table = self._documents[["words", "usages"]].groupby(years.rename("year")).sum()
        table = table[table["words"] > 0].rename(index=int)
        words, rates = table["words"].to_numpy(float), (table["usages"] / table["words"]).to_numpy()
        curve, low, high = smoothed_rate(rates, words, table.index.to_numpy())
        columns = {"per million": rates, "smoothed": curve, "low": low, "high": high}
        table = table.assign(
            **{name: MILLION * rate for name, rate in columns.items()}
        ).reset_index()
        table.attrs["left out"] = int(years.isna().sum())
        return table

    def _authors_by_group(self, column: str) -> pd.DataFrame:
        groups, documents = self._cells(column), self._documents
        # Where the groups are authors, their documents are all that can vary.
        is_author = ((groups == documents["writer"]) | (groups == "")).all()
        keys = [groups.rename("group"), documents["document" if is_author else "writer"]]
        table = documents[["usages", "words"]].groupby(keys).sum()
        return table[table["words"] > 0].drop("", level=0, errors="ignore")

    def _name_of(self, source: str) -> str:
        """Cite a document, and leave an author's name as it is."""
        ranks = np.flatnonzero(self.sources["document"] == source)[:1]
        return self.cited(pd.Series(ranks)).iloc[0] if len(ranks) else source

    def by_group(self, column: str) -> pd.DataFrame:
        """Give each group's rate, its 95% interval and its largest source."""
        rows = {}
        for group, authors in self._authors_by_group(column).groupby("group"):
            usages, words = authors["usages"].to_numpy(), authors["words"].to_numpy()
            rates = MILLION * np.array(
                [usages.sum() / max(1, words.sum()), *rate_interval(usages, words)]
            )
            rows[group] = usages.sum(), *rates, authors["usages"].idxmax()[1], usages.max()
        columns = ["usages", "per million", "low", "high", "most from", "their usages"]
        table = pd.DataFrame(list(rows.values()), list(rows), columns)
        return table.sort_values("usages", ascending=False, kind="stable").rename_axis(column)

    def describe_gap(self, column: str, first: str, second: str) -> str:
        """Say whether two groups' rates differ by more than their authors' do."""
        table = self.by_group(column).loc[[first, second]].rename_axis(None)
        table = table.sort_values("per million", ascending=False)
        authors = self._authors_by_group(column).loc[[first, second]]
        is_second = authors.index.get_level_values("group") == second
        p = rate_difference_p(authors["usages"].to_numpy(), authors["words"].to_numpy(), is_second)
        (high, higher), (low, lower) = table.iterrows()
        verdict = "more than chance would give" if p <= 0.05 else "no more than chance could give"
        text = (
            f"{high} has {higher['per million']:,.0f} per million words, and {low} has "
            f"{lower['per million']:,.0f}."
        )
        if len(authors) == 2:
            return f"{text} Each is one source, so the gap cannot be tested."
        text += f" By a test that shuffles their authors, that gap is {verdict} (p = {p:.2g})."
        if 2 * higher["their usages"] > higher["usages"]:
            share = f"{higher['their usages']:,} of the {higher['usages']:,} usages"
            text += f" {self._name_of(higher['most from'])} alone has {share} in {high}."
        return text

    def _company(self, hits: pd.DataFrame) -> pd.DataFrame:
        """List each hit's neighbouring content words, once each."""
        near = neighbours(self.index, hits, [*range(-SPAN, 0), *range(1, SPAN + 1)])
        return near[near["has_content"]].drop_duplicates(["hit", "lemma"])

    def _met(self, near: pd.DataFrame) -> pd.Series:
        periods = self.hits["period"].map(self.index.periods.__getitem__)
        return near.groupby([near["hit"].map(periods).rename("period"), "lemma"]).size()

    def collocates(self) -> pd.DataFrame:
        """Rank each period's collocates, as `lscnb.discovery.collocates` does.

        A very common word's are chosen from a sample, and only the strongest are listed.
        """
        sample = self.hits.sample(min(len(self.hits), MOST_FOR_COLLOCATES), random_state=0)
        near, itself = self._company(sample), self.index.types["lemma"][self.hits["type"].unique()]
        met = self._met(near[~near["lemma"].isin(itself)])
        met, sizes = met[met >= 3], self.hits["period"].map(self.index.periods.__getitem__)
        if len(sample) < len(self.hits):
            estimates = met * len(self.hits) / len(sample)
            best = strongest(estimates, sizes.value_counts(), self.index.counts)
            best = best.groupby("period").head(2 * STRONGEST).set_index(["period", "collocate"])
            parts = np.array_split(np.arange(len(self)), len(self) // MOST_FOR_COLLOCATES)
            counts = (self._met(self._company(self.hits.iloc[part])) for part in parts)
            met = sum(part.reindex(best.index, fill_value=0) for part in counts)
        return strongest(met, sizes.value_counts(), self.index.counts)

    @functools.cached_property
    def beside(self) -> pd.DataFrame:
        """Keys that sort the hits by the words at distances -2, -1, 1 and 2."""
        near = neighbours(self.index, self.hits, [-2, -1, 1, 2])
        words = near["lower"].unique()
        keys = dict(zip(words, sort_keys(list(words), self.index.corpus.language), strict=True))
        table = near.assign(key=near["lower"].map(keys)).pivot(
            index="hit", columns="distance", values="key"
        )
        return table.reindex(index=self.hits.index, columns=[-2, -1, 1, 2]).astype(str).fillna("")
