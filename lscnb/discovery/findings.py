"""What `discover` returns, and how it is stored."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path

import pandas as pd
import regex

from lscnb import cache
from lscnb.corpus.sources import source_columns
from lscnb.discovery.embedded_corpus import EmbeddedCorpus
from lscnb.discovery.frequency_changes import new_and_vanished
from lscnb.discovery.word_study import WordResult
from lscnb.discovery.word_table import ranked, word_rows
from lscnb.senses.marks import NO_SENSE
from lscnb.senses.shares import table_shares
from lscnb.senses.verdict import CHANGED, LISTED, NOT_PROVEN

READABLE = 50, 320  # characters: a quotation should show the sense, and fit a footnote
_WHOLE_SENTENCE = regex.compile(r"\p{P}*[\p{Lu}\p{Lo}].*\p{Sentence_Terminal}\p{P}*")


def per_million(counts: pd.Series, tokens: pd.Series | None) -> pd.Series:
    """Give a word's frequency, named for its unit. Without `tokens` it stays a count."""
    if tokens is None:
        return counts.rename("usages")
    return (counts[tokens.index] / tokens.clip(lower=1) * 1e6).rename("per million words")


def most_typical(usages: pd.DataFrame, by: list[str], number: int = 1) -> pd.DataFrame:
    """Pick each group's most typical usages. A whole, short sentence wins a close contest."""
    texts = usages["context"]
    is_whole = texts.map(_WHOLE_SENTENCE.fullmatch).astype(bool)
    merit = usages["typicality"] + 0.05 * texts.str.len().between(*READABLE) + 0.05 * is_whole
    ranked = usages.loc[merit.sort_values(ascending=False, kind="stable").index]
    return ranked.groupby(by, observed=True).head(number).sort_values(by, kind="stable")


def _tables_of(results: Mapping[str, WordResult]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Give `found.senses` and `found.usages` for some words."""
    table = pd.concat([result.table for result in results.values()], ignore_index=True)
    usages = table.rename(columns={"sense": "name", "sense_id": "sense"})
    keys = ["lemma", "sense", "period"]
    columns = list(dict.fromkeys([*keys, *source_columns(usages), "context", "start", "end"]))
    quotations = most_typical(usages, keys)[columns].astype({"start": "Int64", "end": "Int64"})
    classes = usages.groupby(keys[:2])["word_class"].agg(lambda column: column.mode()[0])
    senses = table_shares(table).join(classes, keys[:2]).merge(quotations, "left", keys)
    return senses, usages


def _no_rows() -> pd.DataFrame:
    return field(default_factory=pd.DataFrame)


@dataclass(frozen=True, eq=False, repr=False)
class Discovery:
    """The words that changed, and the evidence.

    Attributes
    ----------
    words
        A row per word, with changes of sense first. `verdict` is a word's own, and `stands_out`
        allows for the number of words that were tested. docs/own-texts.md explains the rest.
    senses
        A row per sense and period: its `share` with an interval, and a quotation. `sense`
        identifies it, and `name` says what it means.
    usages
        The sample of each word that was studied, with each usage's `sense`, its `name`, and what
        it was `decided_by`. The other two tables follow from this one.
    counts
        All occurrences of each word, by period.
    frequency_changes, company_changes
        The words that rose, fell, came or went, and those whose neighbours changed.
    examples, left_out
        An early and a late usage of each common word; and why any other lemma was left out. Only
        a scan of a whole corpus fills these four tables.
    """

    texts: EmbeddedCorpus
    words: pd.DataFrame
    senses: pd.DataFrame
    usages: pd.DataFrame
    counts: pd.DataFrame
    frequency_changes: pd.DataFrame = _no_rows()
    company_changes: pd.DataFrame = _no_rows()
    examples: pd.DataFrame = _no_rows()
    left_out: pd.DataFrame = _no_rows()
    sizes: pd.DataFrame = _no_rows()  # of the periods, for words that may lack some documents

    @classmethod
    def of(
        cls,
        texts: EmbeddedCorpus,
        words: pd.DataFrame,
        results: Mapping[str, WordResult],
        counts: pd.DataFrame,
        **tables: pd.DataFrame,
    ) -> "Discovery":
        words = ranked(words, texts.settings.false_discovery_rate)
        in_order = {word: results[word] for word in words.index if word in results}
        return cls(texts, words, *_tables_of(in_order), counts, **tables)

    def __repr__(self) -> str:
        return f"<Discovery: {len(self.changed)} of {len(self.words):,} words changed in sense>"

    @property
    def tokens(self) -> pd.Series | None:
        """The size of each period. A table of usages has none."""
        return self.texts.index.tokens if self.texts.corpus.targets is None else None

    @property
    def is_scan(self) -> bool:
        return bool(self.words["screened"].any())

    @property
    def changed(self) -> list[str]:
        """The words that changed in sense, and that stand out among all that were tested."""
        return list(self.words.index[(self.words["verdict"] == CHANGED) & self.words["stands_out"]])

    @property
    def possible(self) -> list[str]:
        """The words whose senses moved as far, but that are too few authors' or could be chance."""
        is_moved = self.words["verdict"].isin([CHANGED, NOT_PROVEN])
        return list(self.words.index[is_moved & ~self.words["stands_out"]])

    @property
    def listed(self) -> pd.DataFrame:
        """The rows of the words with a finding of any kind."""
        return self.words[self.words["verdict"].isin(LISTED)]

    @property
    def new_and_vanished(self) -> pd.DataFrame:
        if self.tokens is None or self.frequency_changes.empty or self.texts.settings.by:
            return pd.DataFrame()
        return new_and_vanished(self.counts, self.tokens, self.frequency_changes)

    def frequency(self, word: str) -> pd.Series:
        """Give a word's frequency by period, named for its unit."""
        is_own = self.tokens is not None and word in self.sizes.index
        return per_million(self.counts.loc[word], self.sizes.loc[word] if is_own else self.tokens)

    def quotations(self, words: Sequence[str], number: int = 2) -> pd.DataFrame:
        """Pick the most typical usages of each sense of some words."""
        usages = self.usages[self.usages["lemma"].isin(words)]
        return most_typical(usages[~usages["sense"].isin(NO_SENSE)], ["lemma", "sense"], number)

    def with_words(self, results: Mapping[str, WordResult], counts: pd.DataFrame) -> "Discovery":
        """Replace all that is said of some words, given their new results and their `counts`."""
        if counts.empty:
            return self
        texts, rows = self.texts, {word: result.row for word, result in results.items()}
        screened = self.words.index[self.words["screened"]]
        words = word_rows(rows, counts, texts.index.tokens, texts.settings, screened)
        words = pd.concat([self.words.drop(counts.index), words])

        def without(table: pd.DataFrame, lemmas: pd.Index) -> pd.DataFrame:
            return table[~table["lemma"].isin(lemmas)] if len(table) else table

        senses, usages = without(self.senses, counts.index), without(self.usages, counts.index)
        if sorted_words := {word: result for word, result in results.items() if len(result.table)}:
            new_senses, new_usages = _tables_of(sorted_words)
            senses = pd.concat([senses, new_senses], ignore_index=True)
            usages = pd.concat([usages, new_usages], ignore_index=True)
        # The counted lists would still hold the forms that were left out.
        recounted = counts.index[(counts != self.counts.loc[counts.index]).any(axis=1)]
        return replace(
            self,
            words=ranked(words, texts.settings.false_discovery_rate),
            senses=senses,
            usages=usages,
            counts=pd.concat([self.counts.drop(counts.index), counts]).loc[self.counts.index],
            frequency_changes=without(self.frequency_changes, recounted),
            company_changes=without(self.company_changes, recounted),
            examples=without(self.examples, counts.index),
        )


def save_findings(path: Path, found: Discovery) -> None:
    tables = {table.name: getattr(found, table.name) for table in fields(found)[1:]}
    cache.save_arrays(path, {name: cache.pack_table(table) for name, table in tables.items()})


def load_findings(path: Path, texts: EmbeddedCorpus) -> Discovery | None:
    if (arrays := cache.load_arrays(path)) is None:
        return None
    return Discovery(texts, **{name: cache.unpack_table(array) for name, array in arrays.items()})
