"""Groups one word's usages into senses, without looking at their dates."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from lscnb.measures.graded import unit

OTHER = "other"
THRESHOLD = 0.7  # for sense encoders; chosen on en, no12 and no23
PLAIN_QUANTILE = 0.3
SMALLEST_SENSE = 3
MOST_CLUSTERED = 600  # clustering is quadratic, so further usages join the nearest sense


def _spaced(size: int) -> np.ndarray:
    return np.unique(np.linspace(0, size - 1, min(size, MOST_CLUSTERED)).astype(int))


def guess_threshold(words: list[np.ndarray]) -> float:
    """A plain model's cosines have no fixed meaning, so take a low one of those that it gives."""
    samples = [vectors[_spaced(len(vectors))] for vectors in words]
    cosines = np.concatenate([squareform(own @ own.T, checks=False) for own in samples])
    return float(np.quantile(cosines, PLAIN_QUANTILE)) if len(cosines) else THRESHOLD


def induce_senses(vectors: np.ndarray, threshold: float, most: int) -> np.ndarray:
    """Each usage's sense: "1" for the largest, "2" for the next, or "other". By average linkage."""
    rows = _spaced(len(vectors))
    senses = np.full(len(vectors), OTHER, dtype=object)
    if len(rows) < SMALLEST_SENSE:
        return senses
    distances = squareform(1 - vectors[rows] @ vectors[rows].T, checks=False).clip(0)
    clusters = fcluster(linkage(distances, "average"), 1 - threshold, "distance")
    sizes = np.bincount(clusters)
    largest = [c for c in np.argsort(-sizes, kind="stable")[:most] if sizes[c] >= SMALLEST_SENSE]
    if not largest:
        return senses
    means = np.array([vectors[rows[clusters == cluster]].mean(axis=0) for cluster in largest])
    nearest = (vectors @ unit(means).T).argmax(axis=1)
    fits = (vectors * means[nearest]).sum(axis=1) >= threshold
    fits[rows] |= np.isin(clusters, largest)
    by_size = np.argsort(-np.bincount(nearest[fits], minlength=len(largest)), kind="stable")
    senses[fits] = (np.argsort(by_size)[nearest[fits]] + 1).astype(str).tolist()
    return senses


def typicality(vectors: np.ndarray, senses: np.ndarray) -> np.ndarray:
    """Each usage's cosine with the mean of its sense."""
    result = np.zeros(len(vectors))
    for sense in set(senses):
        own = senses == sense
        result[own] = vectors[own] @ unit(vectors[own].mean(axis=0))
    return result
