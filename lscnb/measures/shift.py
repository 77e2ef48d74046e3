"""How far a word's usages moved, beyond how varied they are."""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.spatial.distance import pdist, squareform

NEIGHBOURS = 3  # of a usage, for novelty; one alone is noisy


def _means(values: np.ndarray, units: np.ndarray) -> np.ndarray:
    ones = np.ones(len(units), np.float32)
    members = sparse.csr_array((ones, (units, np.arange(len(units)))))
    return members @ values / np.bincount(units)[:, None].astype(np.float32)


def _centred(matrix: np.ndarray) -> np.ndarray:
    """Without its diagonal, and with rows that sum to 0: U-centring (Székely and Rizzo, 2014)."""
    size = len(matrix)
    matrix = matrix.astype(float) - np.diag(np.diag(matrix))
    sums = matrix.sum(axis=0) / (size - 2)
    matrix += sums.sum() / (size - 1) - sums - sums[:, None]
    np.fill_diagonal(matrix, 0)
    return matrix


class Comparison:
    """One word's usages, averaged by unit, against the units' positions in time.

    `shift` is the mean cosine between two units of one end, less that between the ends. Units in
    between count too, since it is the slope of a pair's cosine on its squared distance in time.
    It is about 0 for a word that has not changed, however many senses it has. `error` is its
    standard deviation when the units are shuffled. Both are NaN with too few units.
    """

    def __init__(self, vectors: np.ndarray, positions: np.ndarray, units: np.ndarray) -> None:
        names, units = np.unique(units, return_inverse=True)
        self.shift = self.error = math.nan
        if (size := len(names)) < 4:
            return
        means, positions = _means(vectors, units), _means(positions, units)
        alike = _centred(means @ means.T)
        apart = _centred(squareform(pdist(positions, "sqeuclidean")))
        if (spread := (apart**2).sum()) > 1e-6:
            self.shift = float(-(alike * apart).sum() / spread)
            self.error = math.sqrt(2 * (alike**2).sum() / (size * (size - 3) * spread))


def novelty(vectors: np.ndarray, is_later: ArrayLike, documents: ArrayLike) -> float:
    """How much nearer a usage's nearest neighbours are in its own time than in the other.

    It is the larger of the two times' means. A sense that only one time has raises it in
    proportion to its share, where it raises `shift` by the square of that. Neighbours from a
    usage's own document do not count.
    """
    is_later, documents = np.asarray(is_later, dtype=bool), np.asarray(documents)
    cosines = np.where(documents[:, None] == documents, np.nan, vectors @ vectors.T)
    by_time = cosines[:, ~is_later], cosines[:, is_later]
    sizes = np.array([np.isfinite(to_side).sum(axis=1) for to_side in by_time])
    is_comparable = sizes.min(axis=0) > 0
    # The larger time gives more neighbours, or its own would be nearer by chance alone.
    taken = np.rint(np.minimum(sizes, NEIGHBOURS * sizes / sizes.min(axis=0).clip(min=1)))
    early, late = (
        np.sum(np.sort(-to_side), axis=1, where=np.arange(to_side.shape[1]) < number[:, None])
        / -number.clip(min=1)
        for to_side, number in zip(by_time, taken, strict=True)
    )
    gains = (late - early)[is_later & is_comparable], (early - late)[~is_later & is_comparable]
    return max((float(gain.mean()) for gain in gains if len(gain)), default=math.nan)
