"""One pass over a corpus counts all its words, by period."""

import functools
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from lscnb import cache
from lscnb.data.corpus import Corpus
from lscnb.data.words import lemmatise, lower, written_words
from lscnb.discovery.function_words import function_words
from lscnb.progress import progress

NOUNS_CAPITALISED = 0.25  # with more capitals than this, as in German, they do not mark names
NAME_SHARE = 0.8
FEWEST_DOCUMENTS = 3  # for a new or vanished word: one book's jargon is not a trend
FEWEST_EXPECTED = 10


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """`written` counts each word as it is written, by period; `documents`, those that have it."""

    written: pd.DataFrame
    documents: pd.Series
    language: str | None

    @functools.cached_property
    def lowered(self) -> pd.Series:
        forms = self.written.index
        return pd.Series([lower(form, self.language) for form in forms], forms)

    @functools.cached_property
    def lemma_of(self) -> pd.Series:
        return self.lowered.map(lambda form: lemmatise(form, self.language or ""))

    @functools.cached_property
    def counts(self) -> pd.DataFrame:
        return self.written.groupby(self.lemma_of.rename("lemma")).sum()

    @property
    def tokens(self) -> pd.Series:
        return self.written.sum()

    @functools.cached_property
    def may_be_name(self) -> np.ndarray:
        """For each written word, whether it has a capital that could mark a name."""
        capitals = np.array([form[0].isupper() for form in self.written.index], dtype=bool)
        share = self.written[capitals].sum().sum() / max(1, self.tokens.sum())
        return capitals & (share < NOUNS_CAPITALISED)

    @functools.cached_property
    def names(self) -> pd.Index:
        capitals = (self.written.sum(axis=1) * self.may_be_name).groupby(self.lemma_of).sum()
        return capitals.index[capitals > NAME_SHARE * self.counts.sum(axis=1)]

    @functools.cached_property
    def function_words(self) -> frozenset[str]:
        return function_words(self.counts.sum(axis=1), self.language)

    def content_forms(self, *, names: bool = False, function_words: bool = False) -> pd.Series:
        """The lemma of each written word that is worth scanning."""
        forms, lemmas = self.lowered, self.lemma_of
        wanted = (lemmas.str.isalpha() & (lemmas.str.len() > 2)).to_numpy()
        if function_words:
            wanted = wanted | lemmas.isin(self.function_words).to_numpy()
        else:
            is_grammar = forms.isin(self.function_words) | lemmas.isin(self.function_words)
            wanted = wanted & ~is_grammar.to_numpy()
        if not names:
            wanted = wanted & ~self.may_be_name & ~lemmas.isin(self.names).to_numpy()
        return lemmas[wanted]

    def forms_of(self, lemmas: pd.Index) -> dict[str, list[str]]:
        forms = self.lowered[self.lemma_of.isin(lemmas)].groupby(self.lemma_of)
        return {lemma: sorted(set(forms.get_group(lemma))) for lemma in lemmas}


def read_documents(corpus: Corpus, label: str) -> Iterator[tuple[str, Iterator[str]]]:
    """Each document's id and paragraphs, with a progress bar."""
    by_document = groupby(corpus.paragraphs(), key=lambda paragraph: paragraph[0])
    for document, own in progress(by_document, total=len(corpus), desc=label, unit=" documents"):
        yield document, (text for _, text in own)


def _count(corpus: Corpus) -> dict[str, Any]:
    period_of = dict(zip(corpus.documents["id"], corpus.documents["period"], strict=True))
    written: dict[str, Counter[str]] = {period: Counter() for period in period_of.values()}
    documents: Counter[str] = Counter()
    for document, paragraphs in read_documents(corpus, "Counting words"):
        own = Counter(word for text in paragraphs for word in written_words(text))
        written[period_of[document]].update(own)
        documents.update(own.keys())
    return {"written": written, "documents": documents}


def corpus_key(corpus: Corpus) -> str:
    """A hash of the texts, their metadata, their periods and their language."""
    return cache.content_key(corpus.fingerprint, corpus.documents.to_csv(), corpus.language)


def count_words(corpus: Corpus) -> Vocabulary:
    counted = cache.cached_json(cache.entry("counts", corpus_key(corpus)), lambda: _count(corpus))
    periods = [p for p in corpus.documents["period"].cat.categories if p in counted["written"]]
    documents = pd.Series(counted["documents"], dtype=int)
    documents.index = documents.index.astype(str)
    written = {
        period: pd.Series(counted["written"][period], dtype=np.int32).reindex(
            documents.index, fill_value=0
        )
        for period in periods
    }
    return Vocabulary(pd.DataFrame(written), documents, corpus.language)


def _absent_at_first(counts: pd.DataFrame, tokens: pd.Series) -> pd.DataFrame:
    """Each word's first period, and how often it would have occurred before, at its later rate."""
    first = (counts > 0).to_numpy().argmax(axis=1)
    before = (tokens.cumsum() - tokens).to_numpy()[first]
    occurrences = counts.sum(axis=1)
    expected = occurrences * before / (tokens.sum() - before)
    return pd.DataFrame(
        {"period": counts.columns[first], "occurrences": occurrences, "expected": expected}
    )


def new_and_vanished(vocabulary: Vocabulary, most: int, *, names: bool = False) -> pd.DataFrame:
    """Words that the earliest periods lack, or the latest, though they would be expected there.

    `period` is a new word's first, and a vanished word's last.
    """
    spread = vocabulary.documents.groupby(vocabulary.lemma_of).max()
    counts = vocabulary.counts[spread >= FEWEST_DOCUMENTS]
    counts = counts[counts.index.isin(vocabulary.content_forms(names=names))]
    tables = []
    for kind, order in (("new", counts.columns), ("vanished", counts.columns[::-1])):
        table = _absent_at_first(counts[order], vocabulary.tokens[order]).assign(kind=kind)
        table = table[table[["expected", "occurrences"]].min(axis=1) >= FEWEST_EXPECTED]
        # By documents too, so that a word of many writers goes before one of a single affair.
        weight = table["expected"] / table["occurrences"] * spread[table.index]
        tables.append(table.loc[weight.nlargest(most).index])
    return pd.concat(tables)[["kind", "period", "occurrences", "expected"]]
