"""Corpora whose changes are known, for testing the whole of `discover`."""

from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from lscnb.cache import stable_hash
from lscnb.corpus.documents import Corpus
from lscnb.corpus.index import open_index
from lscnb.corpus.sources import writers_of
from lscnb.text.words import word_spans

PLANTED_WORDS, PLANTED_SHARE = 12, 0.3
FEWEST_OCCURRENCES = 30  # of a planted word, in each half of the corpus


def _redated(corpus: Corpus, order: pd.Index) -> tuple[Corpus, list[str]]:
    dates = corpus.documents[["date", "year", "period"]]
    rest = corpus.documents.drop(columns=dates.columns).loc[order]
    return replace(corpus, documents=rest.reset_index(drop=True).join(dates), reopen=None), []


def with_shuffled_dates(corpus: Corpus, seed: int = 0) -> tuple[Corpus, list[str]]:
    """The corpus with its dates dealt out again, and the words that then change: none.

    Examples
    --------
    >>> with_shuffled_dates(corpus)[0].documents["year"].equals(corpus.documents["year"])
    True
    """
    return _redated(corpus, corpus.documents.sample(frac=1, random_state=seed).index)


def with_shuffled_authors(corpus: Corpus, seed: int = 0) -> tuple[Corpus, list[str]]:
    """The same, but each author's documents stay together in time, so only their styles differ."""
    authors = writers_of(corpus.documents)
    turns = authors.map(lambda author: stable_hash(f"{seed} {author}"))
    return _redated(corpus, turns.sort_values(kind="stable").index)


def with_planted_senses(corpus: Corpus, seed: int = 0) -> tuple[Corpus, list[str]]:
    """The corpus, with some words put in other words' places in its later half; and those words.

    Each takes so many of its donor's places that they are 30% of its later usages.

    Examples
    --------
    >>> altered, words = with_planted_senses(corpus)
    >>> len(words) > 3 and altered.fingerprint != corpus.fingerprint
    True
    """
    is_later = corpus.documents.index >= len(corpus) / 2
    halves = corpus.documents.assign(
        period=pd.Categorical(is_later.astype(int).astype(str), ordered=True)
    )
    index = open_index(replace(corpus, documents=halves))
    lemmas = index.types["lemma"][index.types["has_content"]]
    forms, later = index.counts_by(lemmas[lemmas.index == lemmas]), index.counts["1"]
    words = forms.index[forms.min(axis=1) >= FEWEST_OCCURRENCES]
    drawn = np.random.default_rng(seed).permutation(words)[: 2 * PLANTED_WORDS].tolist()
    pairs = [
        sorted(pair, key=forms["1"].get) for pair in zip(drawn[::2], drawn[1::2], strict=False)
    ]
    odds = PLANTED_SHARE / (1 - PLANTED_SHARE)
    takers = {donor: (word, odds * later[word] / forms["1"][donor]) for word, donor in pairs}
    later_ids = set(corpus.documents["id"][is_later])

    def planted(text: str) -> str:
        for start, end in reversed(word_spans(text)):
            word, chance = takers.get(text[start:end], ("", 0))
            if word and stable_hash(f"{seed} {start} {text}") % 1000 < 1000 * chance:
                text = text[:start] + word + text[end:]
        return text

    def read(ids: Collection[str]) -> Iterator[tuple[str, str]]:
        return ((id, planted(text) if id in later_ids else text) for id, text in corpus.reader(ids))

    return replace(corpus, reader=read, reopen=None), [word for word, _ in pairs]
