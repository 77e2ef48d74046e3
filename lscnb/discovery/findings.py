"""What `discover` returns, and how it is stored."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path

import pandas as pd
import regex

from lscnb import cache
from lscnb.corpus.sources import source_columns
from lscnb.discovery.embedded_corpus import EmbeddedCorpus
from lscnb.discovery.explanation import OF_SENSE, describe_move
from lscnb.discovery.frequency_changes import new_and_vanished
from lscnb.discovery.induction import OTHER
from lscnb.discovery.shares import sense_shares
from lscnb.discovery.word_table import CHANGED, LISTED, NOT_PROVEN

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


def describe_senses(usages: pd.DataFrame, about: pd.DataFrame) -> pd.DataFrame:
    """Make a row for each sense and period. `about` has further columns for each sense."""
    keys = ["lemma", "sense", "period"]
    columns = dict.fromkeys([*keys, *source_columns(usages), "context", "start", "end"])
    quotations = most_typical(usages, keys)[list(columns)].astype(
        {"start": "Int64", "end": "Int64"}
    )
    names = usages[["lemma", "sense", "name"]].drop_duplicates()
    about = names.merge(about.drop(columns="name"), "left").fillna("")
    return sense_shares(usages).merge(about).merge(quotations, "left", keys)


def _no_rows() -> pd.DataFrame:
    return field(default_factory=pd.DataFrame)


@dataclass(frozen=True, eq=False, repr=False)
class Discovery:
    """The words that changed, and the evidence.

    Attributes
    ----------
    words
        A row per word, with changes of sense first. `verdict` is "changed" only for those;
        docs/own-texts.md explains the other verdicts and the columns.
    senses
        A row per sense and period: its `share` with an interval, and a quotation. `sense`
        identifies it, and `name` says what it means.
    usages
        The sample of each word that was studied, with each usage's `sense` and `word_class`.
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
        return list(self.words.index[self.words["verdict"] == CHANGED])

    @property
    def possible(self) -> list[str]:
        """The words whose change of sense is large, but not proven."""
        return list(self.words.index[self.words["verdict"] == NOT_PROVEN])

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
        return per_million(self.counts.loc[word], self.tokens)

    def quotations(self, words: Sequence[str], number: int = 2) -> pd.DataFrame:
        """Pick the most typical usages of each sense of some words."""
        usages = self.usages[self.usages["lemma"].isin(words) & (self.usages["sense"] != OTHER)]
        return most_typical(usages, ["lemma", "sense"], number)

    def with_senses(self, relabelled: pd.DataFrame) -> "Discovery":
        """Give some words' usages another `sense` and `name`. Their tests stay as they are."""
        usages, words = self.usages.copy(), self.words.copy()
        usages.loc[relabelled.index, ["sense", "name"]] = relabelled[["sense", "name"]]
        relabelled = usages.loc[relabelled.index]
        for word, sample in relabelled.groupby("lemma"):
            if words.loc[word, "kind"] in OF_SENSE:
                move = describe_move(sample["name"].to_numpy(str), sample["side"].to_numpy())
                reason = "with your senses, none came, went or moved"
                move = move or {"verdict": "no evidence", "reason": reason, "kind": "", "to": ""}
                words.loc[word, list(move)] = list(move.values())
        is_kept = ~self.senses["lemma"].isin(relabelled["lemma"])
        about = self.senses[["lemma", "sense", "name", "phrase", "word_class", "used_like"]][:0]
        senses = [self.senses[is_kept], describe_senses(relabelled, about)]
        return replace(
            self, words=words, usages=usages, senses=pd.concat(senses, ignore_index=True)
        )


def save_findings(path: Path, found: Discovery) -> None:
    tables = {table.name: getattr(found, table.name) for table in fields(found)[1:]}
    cache.save_arrays(path, {name: cache.pack_table(table) for name, table in tables.items()})


def load_findings(path: Path, texts: EmbeddedCorpus) -> Discovery | None:
    if (arrays := cache.load_arrays(path)) is None:
        return None
    return Discovery(texts, **{name: cache.unpack_table(array) for name, array in arrays.items()})
