"""How far a word's usages moved, beyond how varied they are at any one time."""

import math

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

NEIGHBOURS = 3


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


def novelty(vectors: np.ndarray, is_later: ArrayLike, documents: ArrayLike) -> float:
    """How much nearer a usage's nearest neighbours are in its own time than in the other.

    It is the larger of the two times' means. A sense that only one time has raises it in
    proportion to its share, where it raises `shift` by the square of that. Neighbours from a
    usage's own document do not count.
    """
    is_later, documents = np.asarray(is_later, dtype=bool), np.asarray(documents)
    cosines = np.where(documents[:, None] == documents, np.nan, vectors @ vectors.T)
    by_time = cosines[:, ~is_later], cosines[:, is_later]
    sizes = np.array([np.isfinite(own).sum(axis=1) for own in by_time])
    is_comparable = sizes.min(axis=0) > 0
    # The larger time gives more neighbours, or its own would be nearer by chance alone.
    taken = np.rint(np.minimum(sizes, NEIGHBOURS * sizes / sizes.min(axis=0).clip(min=1)))
    early, late = (
        np.sum(np.sort(-own), axis=1, where=np.arange(own.shape[1]) < number[:, None])
        / -number.clip(min=1)
        for own, number in zip(by_time, taken, strict=True)
    )
    gains = (late - early)[is_later & is_comparable], (early - late)[~is_later & is_comparable]
    return max((float(own.mean()) for own in gains if len(own)), default=math.nan)
