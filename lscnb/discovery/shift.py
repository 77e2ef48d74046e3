"""How far a word's usages moved, beyond how varied they are at any one time."""

import math

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike


def _mean_similarity_within(vectors: np.ndarray, documents: np.ndarray) -> float:
    """Over pairs from two documents or, if there is only one, over all pairs."""
    codes, names = pd.factorize(documents)
    codes = codes if len(names) > 1 else np.arange(len(vectors))
    sums = np.eye(codes.max() + 1)[codes].T @ vectors
    pairs = len(vectors) ** 2 - (np.bincount(codes) ** 2).sum()
    return ((sums.sum(axis=0) ** 2).sum() - (sums**2).sum()) / pairs


def shift(vectors: np.ndarray, is_later: ArrayLike, documents: ArrayLike) -> float:
    """The mean distance of an earlier and a later usage, less that of two usages of one time.

    It is about 0 for a word that has not changed, however many senses it has. `vectors` have unit
    length, and no pair is formed.
    """
    is_later, documents = np.asarray(is_later, dtype=bool), np.asarray(documents)
    if min(is_later.sum(), (~is_later).sum()) < 2:
        return math.nan
    vectors = vectors.astype(float)
    within = [_mean_similarity_within(vectors[s], documents[s]) for s in (~is_later, is_later)]
    between = vectors[~is_later].mean(axis=0) @ vectors[is_later].mean(axis=0)
    return float(np.mean(within) - between)
