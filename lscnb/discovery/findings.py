"""What `discover` returns."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import regex

from lscnb.corpus.sources import source_columns
from lscnb.discovery import wording
from lscnb.discovery.design import Design
from lscnb.discovery.induction import OTHER
from lscnb.discovery.reading import Reading
from lscnb.discovery.verdicts import CHANGED
from lscnb.embedding.models import Model
from lscnb.errors import count

READABLE = 50, 320  # characters: a quotation should show the sense, and fit a footnote
_WHOLE_SENTENCE = regex.compile(r"\p{P}*[\p{Lu}\p{Lo}].*\p{Sentence_Terminal}\p{P}*")


def per_million(counts: pd.Series, tokens: pd.Series | None) -> pd.Series:
    """A word's frequency by period, named for its unit. Without a corpus it stays a count."""
    if tokens is None:
        return counts.rename("usages")
    return (counts[tokens.index] / tokens.clip(lower=1) * 1e6).rename("per million words")


def most_typical(usages: pd.DataFrame, by: list[str], number: int = 1) -> pd.DataFrame:
    """The best quotations of each group, by `typicality`, preferring whole, short sentences."""
    texts = usages["context"]
    is_whole = texts.map(_WHOLE_SENTENCE.fullmatch).astype(bool)
    merit = usages["typicality"] + texts.str.len().between(*READABLE) + is_whole
    ranked = usages.loc[merit.sort_values(ascending=False, kind="stable").index]
    return ranked.groupby(by, observed=True).head(number).sort_values(by, kind="stable")


@dataclass(frozen=True, eq=False)
class Discovery:
    """The words that changed, and the evidence.

    Attributes
    ----------
    words
        A row per word: changes of sense, then changes of word class, then all the others, each by
        its `score`. `verdict` is "changed", "new", "vanished", "no evidence" or "too little
        evidence". A changed word has a `kind`, the names of the senses that it went `from` and
        `to`, the share of the latter `before` and `after`, a `year` between `earliest` and
        `latest`, and a grade of `evidence`. Any other has a `reason`, and one of the `possible`
        words also has the senses and dates of the change that it may have had.
    senses
        A row per sense and period: its `share` with an interval, its `fate`, and a quotation.
        `sense` identifies it, and `name` says what it means. That is the user's `given_name`, if
        there is one, and else comes from the words that the sense is `used_like`.
    usages
        The usages that were read of the listed words, with their `sense`, its `name`, and their
        `word_class`.
    counts
        All occurrences of each word, by period.
    tokens
        The size of each period. None for a table of usages.
    frequency_changes, company_changes
        The words that rose, fell, came or went, and those whose neighbours changed. Only a scan
        of a whole corpus finds them.
    new_and_vanished
        Those of the frequency changes that one end lacks, each with its first or last usage.
    examples
        An early and a late usage of every word that was read. A listed word's show its change.
    left_out
        Why each other lemma of the corpus is not among the `words`.
    """

    words: pd.DataFrame = field(repr=False)
    senses: pd.DataFrame = field(repr=False)
    usages: pd.DataFrame = field(repr=False)
    counts: pd.DataFrame = field(repr=False)
    tokens: pd.Series | None = field(repr=False)
    new_and_vanished: pd.DataFrame = field(repr=False)
    model: Model
    design: Design | None = field(default=None, repr=False)
    frequency_changes: pd.DataFrame = field(default_factory=pd.DataFrame, repr=False)
    company_changes: pd.DataFrame = field(default_factory=pd.DataFrame, repr=False)
    examples: pd.DataFrame = field(default_factory=pd.DataFrame, repr=False)
    readings: dict[str, Reading] = field(default_factory=dict, repr=False)
    left_out: pd.Series = field(default_factory=lambda: pd.Series(dtype=str), repr=False)

    @property
    def changed(self) -> list[str]:
        return list(self.words.index[self.words["verdict"] == CHANGED])

    @property
    def listed(self) -> pd.DataFrame:
        """The rows of the changed and the possible words, best lead first."""
        return self.words[self.words["from"].notna()]

    @property
    def possible(self) -> list[str]:
        """The words whose change is large, but not proven."""
        return list(self.listed.index[self.listed["verdict"] != CHANGED])

    @property
    def examined(self) -> pd.DataFrame:
        """The rows of the words that were read, or were asked for by name."""
        return self.words[(self.words["read"] > 0) | self.left_out.empty]

    @property
    def clearest(self) -> str:
        """The best lead, preferring a proven move between senses that has no caution."""
        own = self.words.loc[self.changed]
        sound = own[(own["caution"] == "") & own["after"].notna()]
        return [*sound.index, *self.words.index[self.words["sampled"] > 0]][0]

    def describe(self, word: str) -> str:
        """The verdict on a word, in a few sentences."""
        row = self.words.loc[word]
        if row["verdict"] != CHANGED:
            return f"{word}: {wording.summary(row)} ({count(row['occurrences'], 'occurrence')})."
        caution = f" Caution: {row['caution']}." if row["caution"] else ""
        counts = f" {row['how']}." if row["how"] else ""
        return (
            f"{word} changed {wording.summary(row)}: {row['kind']}, with {row['evidence']} "
            f"evidence.{counts}{caution}"
        )

    def overview(self) -> pd.DataFrame:
        """The examined words, with their `change` in a sentence."""
        columns = ["verdict", "shift", "q", "when", "how", "caution", "change", "kind", "evidence"]
        words = self.examined.assign(change=self.examined.apply(wording.summary, axis=1))
        words = words[[*columns, "novelty", "score", "word_class", "before", "after"]]
        texts = ["verdict", "when", "how", "caution", "change", "kind", "evidence", "word_class"]
        return words.astype(dict.fromkeys(texts, object)).fillna(dict.fromkeys(texts, ""))

    def vectors_of(self, word: str) -> np.ndarray:
        """A unit vector for each of the word's rows in `usages`."""
        return self.readings[word].vectors

    def frequency(self, word: str) -> pd.Series:
        """By period, and named for its unit."""
        return per_million(self.counts.loc[word], self.tokens)

    def senses_of(self, word: str) -> pd.DataFrame:
        """A row per sense: its name and fate, the words like and near it, and its shares."""
        own = self.senses[self.senses["lemma"] == word].astype({"period": str})
        shares = own.pivot(index="sense", columns="period", values="share")[own["period"].unique()]
        about = own.groupby("sense")[["name", "fate", "used_like", "company"]].first()
        return about.join(shares.map("{:.0%}".format)).reset_index()

    def quotations(self, word: str, number: int = 2) -> pd.DataFrame:
        """Typical usages of each sense, in the period where its share is largest."""
        own = self.senses[(self.senses["lemma"] == word) & (self.senses["sense"] != OTHER)]
        peaks = own.loc[own.groupby("sense")["share"].idxmax(), ["lemma", "sense", "period"]]
        usages = self.usages[self.usages["lemma"] == word]
        chosen = most_typical(usages.merge(peaks), ["sense"], number)
        return chosen[["sense", "name", *source_columns(chosen), "context", "start", "end"]]
