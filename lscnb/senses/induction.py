"""Finds one word's senses by clustering the vectors of its usages."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from lscnb.measures.graded import unit
from lscnb.senses.marks import OTHER
from lscnb.settings import Settings

GROUPS = 10  # before merging: twice the senses that a chart can show
PLAIN_QUANTILE = 0.3  # a guess, for models that were not trained on senses
SMALLEST_SENSE = 3  # usages; two can be alike by chance
EXAMPLES = 10  # usages that stand for a sense
MOST_CLUSTERED = 600  # clustering is quadratic, so further usages are left to the sorter


def _between(groups: list[np.ndarray], *, relative: bool) -> np.ndarray:
    """Give the mean cosine between each two groups, or that as a share of the cosine within."""
    means = np.array([group.mean(axis=0) for group in groups])
    cosines, sizes = means @ means.T, np.array([*map(len, groups)])
    if relative:
        within = ((sizes * np.diag(cosines) - 1) / (sizes - 1)).clip(min=1e-3)
        cosines /= np.sqrt(np.outer(within, within))
    np.fill_diagonal(cosines, -np.inf)
    return cosines


def _groups(vectors: np.ndarray, likeness: float, relative: bool) -> list[np.ndarray]:
    """Cut the usages into a few compact groups of rows by Ward's method, and merge close ones."""
    rows = np.arange(0, len(vectors), -(-len(vectors) // MOST_CLUSTERED))
    if len(rows) < 2 * SMALLEST_SENSE:
        return [rows]
    number = min(GROUPS, len(rows) // SMALLEST_SENSE)
    cut = fcluster(linkage(vectors[rows], "ward"), number, "maxclust")
    groups = [group for n in np.unique(cut) if len(group := rows[cut == n]) >= SMALLEST_SENSE]
    while len(groups) > 1:
        cosines = _between([vectors[group] for group in groups], relative=relative)
        pair = np.unravel_index(cosines.argmax(), cosines.shape)
        if cosines[pair] < likeness:
            break
        others = [group for number, group in enumerate(groups) if number not in pair]
        groups = [*others, np.concatenate([groups[number] for number in pair])]
    return groups


def cluster(vectors: np.ndarray, likeness: float | None, settings: Settings) -> np.ndarray:
    """Give each usage its sense: "1" for the largest, "2" for the next, or "other".

    `likeness` is the encoder's. A plain model has none, since its cosines have no fixed meaning.
    """
    if likeness and not settings.sense_threshold:
        groups = _groups(vectors, likeness, relative=True)
    else:
        cosines = vectors[:MOST_CLUSTERED] @ vectors[:MOST_CLUSTERED].T
        threshold = settings.sense_threshold or float(np.quantile(cosines, PLAIN_QUANTILE))
        groups = _groups(vectors, threshold, relative=False)
    senses = np.full(len(vectors), OTHER, dtype=object)
    for number, rows in enumerate(sorted(groups, key=len, reverse=True)[: settings.max_senses], 1):
        senses[rows] = str(number)
    return senses


def split_in_two(vectors: np.ndarray) -> np.ndarray:
    """Mark the smaller of the two parts that Ward's method finds."""
    parts = fcluster(linkage(vectors, "ward"), 2, "maxclust")
    return parts != np.bincount(parts).argmax()


def representatives(vectors: np.ndarray, senses: np.ndarray) -> np.ndarray:
    """Mark a few usages of each sense whose mean is close to the whole sense's (herding)."""
    is_chosen = np.zeros(len(vectors), bool)
    for sense in set(senses) - {OTHER}:
        rows = np.flatnonzero(senses == sense)
        mean = lacking = vectors[rows].mean(axis=0)
        for _ in range(min(EXAMPLES, len(rows))):
            best = rows[np.where(is_chosen[rows], -np.inf, vectors[rows] @ lacking).argmax()]
            is_chosen[best], lacking = True, lacking + mean - vectors[best]
    return is_chosen


def typicality(vectors: np.ndarray, senses: np.ndarray) -> np.ndarray:
    """Each usage's cosine with the mean of its sense."""
    result = np.zeros(len(vectors))
    for sense in set(senses):
        members = senses == sense
        result[members] = vectors[members] @ unit(vectors[members].mean(axis=0))
    return result
