"""Groups one word's usages into senses."""

from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from lscnb.measures.graded import unit

OTHER = "other"
GROUPS = 10  # before merging: twice the senses that a chart can show
PLAIN_QUANTILE = 0.3  # a guess, for models that were not trained on senses
SMALLEST_SENSE = 3  # usages; two can be alike by chance
RARE_CLASS = 0.08  # about the class layer's rate of error
STRAY = 0.3  # a usage with a lower cosine than this to every sense's mean is "other"
MOST_CLUSTERED = 600  # clustering is quadratic, so further usages join the nearest sense


@dataclass(frozen=True)
class Closeness:
    """Two groups of usages are one sense if the mean cosine between them is above `threshold`.

    If it is `relative`, that cosine is first divided by the mean cosine within the groups. Then
    one threshold serves words whose usages lie close together, and words whose usages do not.
    """

    threshold: float
    relative: bool = False

    @property
    def floor(self) -> float:
        """The least cosine of a usage with the mean of its sense."""
        return STRAY if self.relative else min(STRAY, self.threshold)

    def between(self, groups: list[np.ndarray]) -> np.ndarray:
        means, sizes = np.array([own.mean(axis=0) for own in groups]), np.array([*map(len, groups)])
        cosines = means @ means.T
        if self.relative:
            within = ((sizes * np.diag(cosines) - 1) / (sizes - 1)).clip(min=1e-3)
            cosines /= np.sqrt(np.outer(within, within))
        np.fill_diagonal(cosines, -np.inf)
        return cosines


def _spaced(size: int) -> np.ndarray:
    return np.unique(np.linspace(0, size - 1, min(size, MOST_CLUSTERED)).astype(int))


def guess_threshold(words: list[np.ndarray]) -> float:
    """A plain model's cosines have no fixed meaning, so take a low one of those that it gives."""
    samples = [vectors[_spaced(len(vectors))] for vectors in words]
    cosines = np.concatenate([squareform(own @ own.T, checks=False) for own in samples])
    return float(np.quantile(cosines, PLAIN_QUANTILE)) if len(cosines) else STRAY


def _merged(
    groups: list[np.ndarray], vectors: np.ndarray, closeness: Closeness
) -> list[np.ndarray]:
    while len(groups) > 1:
        cosines = closeness.between([vectors[own] for own in groups])
        pair = np.unravel_index(cosines.argmax(), cosines.shape)
        if cosines[pair] < closeness.threshold:
            break
        others = [own for number, own in enumerate(groups) if number not in pair]
        groups = [*others, np.concatenate([groups[number] for number in pair])]
    return groups


def _sense_means(vectors: np.ndarray, closeness: Closeness) -> list[np.ndarray]:
    """Ward's method cuts the usages into a few compact groups, and close ones are merged."""
    sample = _spaced(len(vectors))
    if len(sample) < SMALLEST_SENSE:
        return []
    tree = linkage(vectors[sample], "ward")
    cut = fcluster(tree, min(GROUPS, len(sample) // SMALLEST_SENSE), "maxclust")
    cuts = [own for n in np.unique(cut) if len(own := sample[cut == n]) >= SMALLEST_SENSE]
    return [unit(vectors[own].mean(axis=0)) for own in _merged(cuts, vectors, closeness)]


def induce_senses(
    vectors: np.ndarray, closeness: Closeness, most: int, classes: np.ndarray | None = None
) -> np.ndarray:
    """Each usage's sense: "1" for the largest, "2" for the next, or "other". No date is seen.

    A sense lies within one word class. The usages of a rare class join the nearest sense, since
    most of them are errors of classing.
    """
    classes = np.zeros(len(vectors)) if classes is None else classes
    names, sizes = np.unique(classes, return_counts=True)
    common = names[sizes >= min(RARE_CLASS * len(vectors), sizes.max())]
    found = [(c, mean) for c in common for mean in _sense_means(vectors[classes == c], closeness)]
    senses = np.full(len(vectors), OTHER, dtype=object)
    if not found:
        return senses
    class_of, means = (np.array(own) for own in zip(*found, strict=True))
    is_allowed = (classes[:, None] == class_of) | ~np.isin(classes, class_of)[:, None]
    cosines = np.where(is_allowed, vectors @ means.T, -1)
    nearest, fits = cosines.argmax(axis=1), cosines.max(axis=1) >= closeness.floor
    by_size = np.argsort(-np.bincount(nearest[fits], minlength=len(means)), kind="stable")
    numbers = np.argsort(by_size)[nearest] + 1
    fits &= numbers <= most
    senses[fits] = numbers[fits].astype(str).tolist()
    return senses


def typicality(vectors: np.ndarray, senses: np.ndarray) -> np.ndarray:
    """Each usage's cosine with the mean of its sense."""
    result = np.zeros(len(vectors))
    for sense in set(senses):
        own = senses == sense
        result[own] = vectors[own] @ unit(vectors[own].mean(axis=0))
    return result
