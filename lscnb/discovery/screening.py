"""Chooses the words whose senses are worth finding, from small samples and the quick encoder."""

import numpy as np
import pandas as pd

from lscnb.discovery.embedded_corpus import EmbeddedCorpus
from lscnb.embedding.usage_encoder import Embedded
from lscnb.measures.shift import Comparison
from lscnb.parallel import one_thread
from lscnb.senses.design import origins_of, units_of

FIRST_READING, SECOND_READING = 12, 24  # usages at each end: of every word, and of a candidate
SPREAD_WEIGHT = 0.25  # chosen on MASC's development half


def read_ends(texts: EmbeddedCorpus, words: pd.Index, usages: int) -> Embedded:
    quota = max(usages, texts.settings.min_usages)
    sides = texts.design.sides_of_words(texts.vocabulary.counts.loc[words].to_numpy(), quota)
    return texts.skim(texts.draw(words, sides, quota))


def measure(texts: EmbeddedCorpus, embedded: Embedded) -> pd.DataFrame:
    """Give each word its `shift` with an `error`, and the `spread` of its vectors."""
    rows = {}
    with one_thread():
        for lemma, word in embedded.by_word():
            sides = word.rows["side"].to_numpy()
            units, _ = units_of(origins_of(word.rows), sides, texts.design.ranking_unit)
            moved = Comparison(word.vectors, np.eye(sides.max() + 1)[sides] / np.sqrt(2), units)
            rows[lemma] = moved.shift, moved.error, 1 - (word.vectors.mean(axis=0) ** 2).sum()
    return pd.DataFrame(list(rows.values()), list(rows), ["shift", "error", "spread"], float)


def first_scores(measured: pd.DataFrame) -> pd.Series:
    """Score by shift plus a quarter of the spread, which is the steadier in a small sample."""
    return (measured["shift"] + SPREAD_WEIGHT * measured["spread"]).dropna()


def second_scores(measured: pd.DataFrame) -> pd.Series:
    return (measured["shift"] - measured["error"]).dropna()
