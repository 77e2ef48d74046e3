"""Groups one word's usages into senses."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from lscnb.measures.graded import unit
from lscnb.settings import Settings

OTHER = "other"
GROUPS = 10  # before merging: twice the senses that a chart can show
PLAIN_QUANTILE = 0.3  # a guess, for models that were not trained on senses
SMALLEST_SENSE = 3  # usages; two can be alike by chance
RARE_CLASS = 0.08  # about the class layer's rate of error
STRAY = 0.3  # a usage with a lower cosine than this to every sense's mean is "other"
EXAMPLES = 10  # usages that stand for a sense once it is stored
MOST_CLUSTERED = 600  # clustering is quadratic, so further usages join the nearest sense


def _between(groups: list[np.ndarray], *, relative: bool) -> np.ndarray:
    """Give the mean cosine between each two groups, or that as a share of the cosine within."""
    means = np.array([group.mean(axis=0) for group in groups])
    cosines, sizes = means @ means.T, np.array([*map(len, groups)])
    if relative:
        within = ((sizes * np.diag(cosines) - 1) / (sizes - 1)).clip(min=1e-3)
        cosines /= np.sqrt(np.outer(within, within))
    np.fill_diagonal(cosines, -np.inf)
    return cosines


def _sense_means(vectors: np.ndarray, likeness: float, relative: bool) -> list[np.ndarray]:
    """Cut the usages into a few compact groups by Ward's method, and merge close ones."""
    sample = vectors[:: -(-len(vectors) // MOST_CLUSTERED)]
    if len(sample) < SMALLEST_SENSE:
        return []
    cut = fcluster(linkage(sample, "ward"), min(GROUPS, len(sample) // SMALLEST_SENSE), "maxclust")
    groups = [group for n in np.unique(cut) if len(group := sample[cut == n]) >= SMALLEST_SENSE]
    while len(groups) > 1:
        cosines = _between(groups, relative=relative)
        pair = np.unravel_index(cosines.argmax(), cosines.shape)
        if cosines[pair] < likeness:
            break
        others = [group for number, group in enumerate(groups) if number not in pair]
        groups = [*others, np.concatenate([groups[number] for number in pair])]
    return [unit(group.mean(axis=0)) for group in groups]


def induce_senses(
    vectors: np.ndarray, classes: np.ndarray, likeness: float, settings: Settings, is_trained: bool
) -> np.ndarray:
    """Give each usage its sense: "1" for the largest, "2" for the next, or "other".

    No date is seen. A sense lies within one word class. The usages of a rare class join the
    nearest sense, since most of them are errors of classing.
    """
    threshold = settings.sense_threshold
    if not (is_trained or threshold):  # a plain model's cosines have no fixed meaning
        threshold = float(np.quantile(vectors @ vectors.T, PLAIN_QUANTILE))
    names, sizes = np.unique(classes, return_counts=True)
    found = [
        (name, mean)
        for name in names[sizes >= min(RARE_CLASS * len(vectors), sizes.max())]
        for mean in _sense_means(vectors[classes == name], threshold or likeness, not threshold)
    ]
    senses = np.full(len(vectors), OTHER, dtype=object)
    if not found:
        return senses
    class_of, means = (np.array(column) for column in zip(*found, strict=True))
    is_allowed = (classes[:, None] == class_of) | ~np.isin(classes, class_of)[:, None]
    cosines = np.where(is_allowed, vectors @ means.T, -1)
    nearest, fits = cosines.argmax(axis=1), cosines.max(axis=1) >= min(STRAY, threshold or 1)
    by_size = np.argsort(-np.bincount(nearest[fits], minlength=len(means)), kind="stable")
    numbers = np.argsort(by_size)[nearest] + 1
    fits &= numbers <= settings.max_senses
    senses[fits] = numbers[fits].astype(str).tolist()
    return senses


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
