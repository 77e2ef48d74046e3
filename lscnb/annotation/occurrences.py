"""What counting alone says of one search: its forms, frequency, collocates and groups."""

import functools
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from lscnb.annotation.rules import Filters, matching
from lscnb.corpus.concordance import usage_table
from lscnb.corpus.index import Index
from lscnb.corpus.neighbours import neighbours
from lscnb.corpus.sources import column_named, writers_of
from lscnb.discovery.company import SPAN, strongest
from lscnb.errors import NotApplicable
from lscnb.measures.proportions import rate_difference_p, rate_interval, smoothed_rate
from lscnb.text.languages import sort_keys

MILLION = 1e6
MOST_FOR_COLLOCATES = 30_000  # hits; a sample of so many gives the same strongest ones


@dataclass(frozen=True, eq=False)
class Occurrences:
    """A hit's row number stays the same in all tables."""

    index: Index
    hits: pd.DataFrame
    _masks: dict[str, pd.Series] = field(default_factory=dict)  # by their filters

    def __len__(self) -> int:
        return len(self.hits)

    def matching(self, filters: Filters) -> pd.Series:
        """Mark the hits that pass all filters. Rules are asked for again after every judgment."""
        if (key := repr(filters)) not in self._masks:
            self._masks[key] = matching(self.index, self.hits, filters)
        return self._masks[key]

    def usages(self, rows: pd.Index | list[int]) -> pd.DataFrame:
        """Give some hits their sentences, and their `place` in characters within the document."""
        hits = self.hits.loc[rows]
        return usage_table(self.index, hits).assign(place=hits["start"])

    @functools.cached_property
    def _documents(self) -> pd.DataFrame:
        documents = self.index.documents
        usages = np.bincount(self.hits["rank"], minlength=len(documents))
        counts = {"words": self.index.sizes.to_numpy(), "usages": usages}
        return pd.DataFrame(counts | {"author": writers_of(documents)})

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
        groups = self.index.documents[column_named(self.index.documents, column)].astype(str)
        # Where the groups are authors, their documents are all that can vary.
        is_author = groups.equals(self._documents["author"].astype(str))
        units = self.index.documents["id"] if is_author else self._documents["author"]
        table = self._documents[["usages", "words"]].groupby([groups.rename("group"), units]).sum()
        return table.drop("", level=0, errors="ignore")

    def by_group(self, column: str) -> pd.DataFrame:
        """Give each group's rate, with a 95% interval by author, and its most frequent user."""
        rows = {}
        for group, authors in self._authors_by_group(column).groupby("group"):
            usages, words = authors["usages"].to_numpy(), authors["words"].to_numpy()
            rates = MILLION * np.array(
                [usages.sum() / max(1, words.sum()), *rate_interval(usages, words)]
            )
            rows[group] = usages.sum(), *rates, authors["usages"].idxmax()[1], usages.max()
        columns = ["usages", "per million", "low", "high", "most from", "their usages"]
        table = pd.DataFrame(list(rows.values()), list(rows), columns).rename_axis(column)
        return table.sort_values("usages", ascending=False, kind="stable")

    def describe_gap(self, column: str, first: str, second: str) -> str:
        """Say whether two groups' rates differ by more than their authors' do."""
        table = (
            self.by_group(column).loc[[first, second]].sort_values("per million", ascending=False)
        )
        authors = self._authors_by_group(column).loc[[first, second]]
        is_second = authors.index.get_level_values("group") == second
        p = rate_difference_p(authors["usages"].to_numpy(), authors["words"].to_numpy(), is_second)
        (high, higher), (low, lower) = table.iterrows()
        verdict = "more than chance would give" if p <= 0.05 else "no more than chance could give"
        text = (
            f"{high} has {higher['per million']:,.0f} per million words, and {low} has "
            f"{lower['per million']:,.0f}. Among {len(authors)} sources, that gap is {verdict} "
            f"(p = {p:.2g})."
        )
        if 2 * higher["their usages"] > higher["usages"]:
            share = f"{higher['their usages']:,} of the {higher['usages']:,} usages"
            text += f" {higher['most from']} alone has {share} in {high}."
        return text

    def collocates(self) -> pd.DataFrame:
        """Rank each period's collocates, as `lscnb.discovery.collocates` does."""
        hits = self.hits.sample(min(len(self.hits), MOST_FOR_COLLOCATES), random_state=0)
        near = neighbours(self.index, hits, [*range(-SPAN, 0), *range(1, SPAN + 1)])
        itself = self.index.types["lemma"][hits["type"].unique()]
        near = near[near["has_content"] & ~near["lemma"].isin(itself)].drop_duplicates(
            ["hit", "lemma"]
        )
        periods = self.hits["period"].map(self.index.periods.__getitem__)
        met = near.groupby([near["hit"].map(periods).rename("period"), "lemma"]).size()
        together = (met[met >= 3] * len(self.hits) / max(1, len(hits))).round().astype(int)
        return strongest(together, periods.value_counts(), self.index.counts)

    @functools.cached_property
    def beside(self) -> pd.DataFrame:
        """Keys that sort the hits by the words at distances -2, -1, 1 and 2."""
        near = neighbours(self.index, self.hits, [-2, -1, 1, 2])
        words = near["lower"].unique()
        keys = dict(zip(words, sort_keys(list(words), self.index.corpus.language), strict=True))
        table = near.assign(key=near["lower"].map(keys)).pivot(
            index="hit", columns="distance", values="key"
        )
        return table.reindex(index=self.hits.index, columns=[-2, -1, 1, 2]).fillna("").astype(str)
