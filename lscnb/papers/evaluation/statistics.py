"""Rank correlations with their intervals, and agreement between clusterings and people."""

import math

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.stats import rankdata

from lscnb.corpus.benchmark import Benchmark
from lscnb.errors import (
    LscnbError,
    NotApplicable,
    Unavailable,
    UndefinedResultWarning,
    count,
    some,
    warn,
)
from lscnb.measures.agreement import krippendorff_alpha

RESAMPLES = 2000


def rank_correlations(scores: ArrayLike, gold: ArrayLike) -> np.ndarray:
    """Spearman's correlation along the last axis; NaN where one side is constant."""
    a, b = (rankdata(values, axis=-1) for values in (scores, gold))
    a, b = (ranks - ranks.mean(axis=-1, keepdims=True) for ranks in (a, b))
    with np.errstate(invalid="ignore"):
        return (a * b).sum(axis=-1) / np.sqrt((a * a).sum(axis=-1) * (b * b).sum(axis=-1))


def spearman(scores: ArrayLike, gold: ArrayLike) -> float:
    value = float(rank_correlations(scores, gold)) if np.size(gold) > 2 else math.nan
    if math.isnan(value):
        cause = "fewer than three values, a missing one, or a side that is constant"
        warn(f"A Spearman correlation is undefined: {cause}.", UndefinedResultWarning)
    return value


def spearman_interval(scores: ArrayLike, gold: ArrayLike, seed: int = 0) -> tuple[float, float]:
    """The 95% percentile interval from resampling words."""
    size = np.size(gold)
    draws = np.random.default_rng(seed).integers(size, size=(RESAMPLES, size))
    values = rank_correlations(np.asarray(scores)[draws], np.asarray(gold)[draws])
    if size < 3 or np.isnan(values).all():
        return math.nan, math.nan
    low, high = np.nanpercentile(values, [2.5, 97.5])
    return float(low), float(high)


def words_with_gold(lemmas: pd.Index, benchmark: Benchmark) -> pd.Index:
    """The scored words that have a gold score, with a warning that counts those left out."""
    if benchmark.gold.empty:
        raise Unavailable(f"{benchmark.name} has no gold scores")
    both = lemmas.intersection(benchmark.gold.index, sort=False)
    if both.empty:
        raise LscnbError(f"{benchmark.name}: the gold scores name none of {some(lemmas)}.")
    if lacking := [w for w in lemmas.union(benchmark.gold.index) if w not in both]:
        warn(
            f"{benchmark.name}: evaluated on {count(len(both), 'word')}. Either a score or a gold "
            f"score is lacking for {some(lacking)}."
        )
    return both


def beside_gold(scores: pd.Series | pd.DataFrame, benchmark: Benchmark) -> pd.DataFrame:
    """A table of lemma, gold and the scores, for the words that have both."""
    words = words_with_gold(scores.index, benchmark)
    table = pd.concat([benchmark.gold[words].rename("gold"), scores.loc[words]], axis=1)
    return table.rename_axis("lemma").reset_index()


def purity(found: ArrayLike, gold: ArrayLike) -> float:
    """The share of usages in their found cluster's commonest gold cluster.

    With the arguments swapped this is inverse purity, which is what the paper reports.
    """
    overlap = pd.crosstab(np.asarray(found), np.asarray(gold)).to_numpy()
    return float(overlap.max(axis=1).sum() / overlap.sum())


def human_agreement(benchmark: Benchmark) -> float:
    """Krippendorff's ordinal alpha over unordered pairs, without "cannot decide".

    Somebody who judged a pair more than once counts once, with the median.
    """
    judgments = benchmark.judgments[benchmark.judgments["judgment"] > 0]
    if judgments["annotator"].nunique() < 2:
        raise NotApplicable(f"{benchmark.name} does not name two or more annotators")
    pair = np.sort(judgments[["identifier1", "identifier2"]].to_numpy(), axis=1)
    keys = [judgments["lemma"], pair[:, 0], pair[:, 1], judgments["annotator"]]
    ratings = judgments["judgment"].groupby(keys).median()
    counts = (
        ratings.groupby(level=[0, 1, 2]).value_counts().unstack(fill_value=0).sort_index(axis=1)
    )
    counts = counts[counts.sum(axis=1) > 1]
    if (counts.sum() > 0).sum() < 2:
        raise NotApplicable(f"{benchmark.name} has too few pairs that two people judged")
    return krippendorff_alpha(counts.to_numpy(), ordinal=True)
