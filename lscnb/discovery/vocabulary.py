"""One pass over a corpus counts all its words, by period."""

import functools
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd
import regex

from lscnb import cache
from lscnb.corpus.documents import Corpus
from lscnb.data.languages import chinese_script, function_words
from lscnb.data.lemmas import NOUNS_CAPITALISED, attested, is_known, lemma_of, lower, normal_form
from lscnb.data.words import UNSPACED, written_words
from lscnb.progress import progress

METHOD = 4  # of finding words; it is part of the key of what is cached
NAME_SHARE = 0.8
FEWEST_DOCUMENTS = 3  # for a new or vanished word: one book's jargon is not a trend
FEWEST_EXPECTED = 10

_OPENING = regex.compile(r"""(?:^|(?<!\b[MD]rs?|\bSt)[.!?] )["'‘“«(]?(\p{Lu}\p{Ll}+)""")
_OF_LETTERS = regex.compile(r"\p{L}[\p{L}\p{M}\u200c]*")
_ROMAN_NUMERAL = regex.compile(r"(?=[xl]|v|i)(xc|xl|l?x{0,3})(ix|iv|v?i{0,3})")
_SHORT_WORDS = regex.compile(r"[\p{Hangul}\p{Devanagari}\p{Arabic}\p{Hebrew}]")


def has_content(written: str, language: str | None) -> bool:
    """Whether a word is neither grammar, nor a number, an address or an initial."""
    form, lemma = lower(written, language), lemma_of(written, language)
    shortest = 2 if UNSPACED.match(form) or _SHORT_WORDS.match(form) else 3
    return (
        len(lemma) >= shortest
        and bool(_OF_LETTERS.fullmatch(form))
        and not _ROMAN_NUMERAL.fullmatch(form)
        and not form.isnumeric()  # as Chinese numerals are, though they are letters too
        and function_words(language).isdisjoint((form, lemma))
    )


def may_be_name(written: str, language: str | None) -> bool:
    return written[0].isupper() and language not in NOUNS_CAPITALISED


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """`written` counts each word as it is written, by period; `documents`, those that have it."""

    written: pd.DataFrame
    documents: pd.Series
    language: str | None
    sizes: pd.Series = field(default_factory=pd.Series)  # the number of words in each document
    opening: dict[str, int] = field(default_factory=dict)  # capitals that begin a sentence

    def _of_each_form(self, function: Callable[[str, str | None], Any]) -> pd.Series:
        forms = self.written.index
        return pd.Series([function(form, self.language) for form in forms], forms)

    @functools.cached_property
    def frequency(self) -> dict[str, int]:
        """Of each form in lower case."""
        return self.written.sum(axis=1).groupby(self._of_each_form(lower)).sum().to_dict()

    @functools.cached_property
    def lemma_of(self) -> pd.Series:
        def occurs(form: str) -> bool:
            return form.lower() in self.frequency

        def lemma(written: str, language: str | None) -> str:
            return attested(lemma_of(written, language), normal_form(written, language), occurs)

        return self._of_each_form(lemma)

    @functools.cached_property
    def counts(self) -> pd.DataFrame:
        return self.written.groupby(self.lemma_of.rename("lemma")).sum()

    @property
    def tokens(self) -> pd.Series:
        return self.written.sum()

    @functools.cached_property
    def _opening(self) -> pd.Series:
        return pd.Series(self.opening, dtype=int).reindex(self.written.index, fill_value=0)

    @functools.cached_property
    def names(self) -> pd.Index:
        """Where all nouns have capitals, a name is a noun that the dictionary lacks."""
        if self.language in NOUNS_CAPITALISED:
            lemmas = self.counts.index
            return lemmas[[own[0].isupper() and not is_known(own, "de") for own in lemmas]]
        inside = self.written.sum(axis=1) - self._opening
        capitals = (inside * self._of_each_form(may_be_name)).groupby(self.lemma_of).sum()
        return capitals.index[capitals > NAME_SHARE * inside.groupby(self.lemma_of).sum()]

    def _is_in_rarer_script(self) -> pd.Series:
        """Chinese words of the script that fewer texts use would seem to be new or vanished."""
        scripts = self.written.index.to_series().map(chinese_script)
        sizes = self.written.sum(axis=1).groupby(scripts).sum()
        return scripts == (sizes.idxmin() if len(sizes) > 1 else "")

    def content_forms(self, *, names: bool = False, function_words: bool = False) -> pd.Series:
        """The lemma of each written word that is worth scanning."""
        wanted = self._of_each_form(has_content)
        if function_words:
            wanted |= self.lemma_of.str.isalpha()
        if self.language == "zh":
            wanted &= ~self._is_in_rarer_script()
        if not names:
            is_inside = self._opening < self.written.sum(axis=1) / 2
            wanted &= ~(
                self._of_each_form(may_be_name) & is_inside | self.lemma_of.isin(self.names)
            )
        return self.lemma_of[wanted]


def read_documents(corpus: Corpus, label: str) -> Iterator[tuple[str, Iterator[str]]]:
    """Each document's id and paragraphs, with a progress bar."""
    by_document = groupby(corpus.paragraphs(), key=lambda paragraph: paragraph[0])
    for document, own in progress(by_document, total=len(corpus), desc=label, unit=" documents"):
        yield document, (text for _, text in own)


def _count(corpus: Corpus) -> dict[str, Any]:
    period_of = dict(zip(corpus.documents["id"], corpus.documents["period"], strict=True))
    written: dict[str, Counter[str]] = {period: Counter() for period in period_of.values()}
    documents: Counter[str] = Counter()
    opening: Counter[str] = Counter()
    sizes = dict.fromkeys(period_of, 0)
    for document, paragraphs in read_documents(corpus, "Counting words"):
        own: Counter[str] = Counter()
        for text in paragraphs:
            own.update(written_words(text))
            opening.update(_OPENING.findall(text))
        written[period_of[document]].update(own)
        documents.update(own.keys())
        sizes[document] += own.total()
    return {"written": written, "documents": documents, "sizes": sizes, "opening": opening}


def corpus_key(corpus: Corpus) -> str:
    """A hash of the texts, their metadata, their periods and their language."""
    return cache.content_key(corpus.fingerprint, corpus.documents.to_csv(), corpus.language, METHOD)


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
    return Vocabulary(
        pd.DataFrame(written),
        documents,
        corpus.language,
        pd.Series(counted["sizes"]),
        counted["opening"],
    )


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
