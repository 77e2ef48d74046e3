"""Krippendorff's alpha: how well several readers agree, beyond chance."""

from itertools import combinations_with_replacement

import numpy as np

RESAMPLES = 2000  # enough for an interval's ends to two decimals


def krippendorff_alpha(
    counts: np.ndarray, *, ordinal: bool = False, weights: np.ndarray | None = None
) -> float:
    """Compute alpha from a row for each item, with the number of readers who gave each answer."""
    scale = (1 if weights is None else weights) / (counts.sum(axis=1) - 1)
    coincidences = (counts.T * scale) @ counts - np.diag(scale @ counts)
    totals = coincidences.sum(axis=0)
    ranks = totals.cumsum() - totals / 2
    distances = (ranks[:, None] - ranks) ** 2 if ordinal else 1 - np.eye(len(totals))
    expected = totals @ distances @ totals / (totals.sum() - 1)
    return float(1 - (coincidences * distances).sum() / expected) if expected else np.nan


def alpha_interval(counts: np.ndarray) -> tuple[float, float]:
    """Give nominal alpha a 95% interval, by a Bayesian bootstrap of the items.

    As with an exact binomial interval, the lower end allows for one more disagreement and the upper
    for one more agreement. Otherwise a sample with no disagreement would prove perfect agreement.
    """
    single = np.eye(counts.shape[1])
    pairs = np.array([a + b for a, b in combinations_with_replacement(single, 2)])
    patterns, sizes = np.unique(counts, axis=0, return_counts=True)

    def end(added: np.ndarray, quantile: float) -> float:
        prior = np.full(len(added), 1 / len(added))
        draws = np.random.default_rng(0).dirichlet([*sizes, *prior], RESAMPLES) * len(counts)
        items = np.vstack([patterns, added])
        return np.nanquantile([krippendorff_alpha(items, weights=w) for w in draws], quantile)

    agrees = pairs.max(axis=1) == 2
    low, high = end(pairs[~agrees], 0.025), end(pairs[agrees], 0.975)
    alpha = krippendorff_alpha(counts)
    return min(low, alpha), max(high, alpha)
