"""Finds the other words that carry a meaning, and their usages that do."""

import numpy as np
import pandas as pd

from lscnb.corpus.concordance import find_all, usage_table
from lscnb.discovery.lexicon import NEAREST
from lscnb.discovery.occurrences import Occurrences
from lscnb.discovery.reading import Reading
from lscnb.measures.graded import unit

SAMPLE = 80  # usages of each word that is read through all periods; a few seconds for ten words
ALIKE = 0.8  # a usage carries the meaning if it is this near it, relative to the best other words
_BLOCK = 20_000  # vectors that are unpacked at once


def _cosines(reading: Reading, mean: np.ndarray) -> np.ndarray:
    blocks = (
        reading.stored[n : n + _BLOCK].astype(np.float32) for n in range(0, len(reading), _BLOCK)
    )
    return np.concatenate([mean[:0], *(unit(block) @ mean for block in blocks)])


def _likest(candidates: Reading, examples: Reading, mean: np.ndarray) -> pd.Series:
    """Each word's mean cosine in its nearest usages, except those beside an example."""
    rows = candidates.rows.assign(cosine=_cosines(candidates, mean))
    is_apart = ~rows["passage"].isin(examples.rows.get("passage", []))
    rows = rows[is_apart & (rows["word_class"] == examples.rows["word_class"].mode()[0])]
    nearest = rows.sort_values("cosine", ascending=False).groupby("lemma").head(NEAREST)
    return (nearest.groupby("lemma")["cosine"].sum() / NEAREST).sort_values(ascending=False)


def similar_usages(
    occurrences: Occurrences, candidates: Reading, examples: Reading, words: int, seed: int
) -> pd.DataFrame:
    """Among the words of `candidates`. A usage `stands_for` so many occurrences in its period."""
    index, mean = occurrences.vocabulary.index, unit(examples.vectors.mean(axis=0))
    own = list(examples.rows["lemma"].unique())
    likest = _likest(candidates, examples, mean).drop(own, errors="ignore")[:words]
    hits = find_all(index, {word: [] for word in [*own, *likest.index]})
    rows = occurrences.sample(hits, -(-SAMPLE // len(index.periods)), seed)
    reading, cells = occurrences.read(rows), ["lemma", "period"]
    weights = (hits.groupby(cells).size() / rows.groupby(cells).size()).rename("stands_for")
    rows = reading.rows.assign(similarity=_cosines(reading, mean)).join(weights, on=cells)
    least = ALIKE * likest[:NEAREST].mean() if len(likest) else 0
    rows = rows[rows["similarity"] >= least].sort_values(
        "similarity", ascending=False, ignore_index=True
    )
    return usage_table(index, rows).assign(**rows[["word_class", "similarity", "stands_for"]])
