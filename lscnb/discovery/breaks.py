"""Did any sense's share change, and when? A permutation test in which documents move whole.

A break cuts the periods in two. The statistic is the largest chi-squared of one sense at one
break, and its null distribution comes from dealing the documents' dates out again at random.
"""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

PERMUTATIONS = 4999
RESAMPLES = 500
BLOCK = 250


@dataclass(frozen=True, eq=False)
class Break:
    period: str  # the first one after the break
    agreement: float  # the share of resamples of the documents that put the break here too
    p: pd.Series  # by sense, allowing for the search over all senses and breaks
    least_p: float  # the lowest p that so many documents could give


def _chi_squared(by_period: np.ndarray, least: float) -> np.ndarray:
    """From counts of shape (..., periods, senses), the statistic of each break and sense."""
    running = by_period.cumsum(axis=-2)
    before, total = running[..., :-1, :], running[..., -1:, :]
    size_before, size = before.sum(axis=-1, keepdims=True), total.sum(axis=-1, keepdims=True)
    share, size_after = total / size, size - size_before
    variance = share * (1 - share) * size_before * size_after / size
    counts = (np.minimum(size_before, size_after) >= least) & (variance > 0)
    excess = before - share * size_before
    return np.divide(excess**2, variance, out=np.zeros(variance.shape), where=counts)


def find_break(
    usages: pd.DataFrame, documents: pd.Series, tested: list[str], least: int, seed: int
) -> Break | None:
    """None if no break leaves `least` usages on both sides. Only the `tested` senses count."""
    table = pd.crosstab([usages["period"].cat.codes, documents], usages["sense"])
    codes, starts = np.unique(table.index.get_level_values(0), return_index=True)
    counts, is_tested = table.to_numpy(float), table.columns.isin(tested)
    by_period = np.add.reduceat(counts, starts)
    size_before = by_period.sum(axis=1).cumsum()[:-1]
    allowed = np.minimum(size_before, len(usages) - size_before) >= least
    if not allowed.any():
        return None

    def statistics(by_document: np.ndarray) -> np.ndarray:
        return _chi_squared(np.add.reduceat(by_document, starts, axis=-2), least) * is_tested

    rng = np.random.default_rng(seed)
    null = []
    for first in range(0, PERMUTATIONS, BLOCK):
        orders = rng.random((min(BLOCK, PERMUTATIONS - first), len(counts))).argsort(axis=1)
        null += statistics(counts[orders]).max(axis=(1, 2)).tolist()
    observed = statistics(counts)
    as_large = (np.array(null)[:, None] >= observed.max(axis=0) - 1e-9).sum(axis=0)
    p = pd.Series((1 + as_large) / (1 + PERMUTATIONS), table.columns)[is_tested]

    best = int(np.where(allowed, observed.max(axis=1), -1).argmax())
    weights = rng.exponential(size=(RESAMPLES, len(counts), 1))  # the Bayesian bootstrap
    resampled = np.where(allowed, statistics(counts * weights).max(axis=2), -1).argmax(axis=1)
    splits = max(math.comb(len(counts), start) for start in starts[1:][allowed])
    period = str(usages["period"].cat.categories[codes[best + 1]])
    return Break(period, float((resampled == best).mean()), p, 2 / splits)
