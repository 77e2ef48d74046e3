"""The change measures. Each takes the earlier and the later usages' vectors, one row a usage."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from scipy.special import comb, rel_entr

from lscnb.errors import ConvergenceWarning, unknown, warn
from lscnb.measures.affinity import affinity_propagation
from lscnb.measures.user_measure import UserMeasure, find_user_measure

MeasureFunction = Callable[[np.ndarray, np.ndarray], float]


def unit(vectors: np.ndarray) -> np.ndarray:
    """Scale to length 1. A zero vector stays zero, and so has cosine 0 with everything.

    Examples
    --------
    >>> unit(np.array([[3.0, 4.0]]))
    array([[0.6, 0.8]])
    """
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / np.where(lengths > 0, lengths, 1)


def cosines(vectors: np.ndarray) -> np.ndarray:
    units = unit(vectors)
    return units @ units.T


def _distance(one: np.ndarray, other: np.ndarray) -> float:
    return max(0.0, 1 - float(one @ other))


def _cosine_distance(one: np.ndarray, other: np.ndarray) -> float:
    return _distance(unit(one), unit(other))


def apd(earlier: np.ndarray, later: np.ndarray) -> float:
    """Average pairwise distance (Giulianelli et al., 2020): the mean of 1 - cos(a, b).

    That is 1 minus the dot product of the periods' mean unit vectors, so no pair is formed.

    Examples
    --------
    >>> apd(np.array([[1, 0]]), np.array([[1, 0], [0, 1]]))
    0.5
    """
    return _distance(unit(earlier).mean(axis=0), unit(later).mean(axis=0))


def prt(earlier: np.ndarray, later: np.ndarray) -> float:
    """Prototype distance (Kutuzov and Giulianelli, 2020): 1 - cos(mean a, mean b).

    Examples
    --------
    >>> round(prt(np.array([[1, 0]]), np.array([[1, 0], [0, 1]])), 3)
    0.293
    """
    return _cosine_distance(earlier.mean(axis=0), later.mean(axis=0))


def jsd(earlier: np.ndarray, later: np.ndarray) -> float:
    """The Jensen-Shannon distance, from 0 to 1, of two periods' distributions of cluster labels."""
    size = max(earlier.max(), later.max()) + 1
    p, q = (np.bincount(labels, minlength=size) / len(labels) for labels in (earlier, later))
    divergence = (rel_entr(p, (p + q) / 2) + rel_entr(q, (p + q) / 2)).sum() / (2 * np.log(2))
    # Rounded, so that equal distributions of different labels tie when ranked.
    return round(float(np.sqrt(max(divergence, 0))), 12)


def ap_jsd_from(similarity: np.ndarray, split: int) -> tuple[float, bool]:
    """AP+JSD from the cosines of all usages, the first `split` of them earlier; and convergence."""
    clustering = affinity_propagation(similarity)
    return jsd(clustering.labels[:split], clustering.labels[split:]), clustering.converged


def incremental_labels(similarity: np.ndarray, splits: list[int]) -> tuple[np.ndarray, bool]:
    """Cluster period by period: each step sees the exemplars so far and the new usages.

    `splits` are the rows at which the second and later periods start. Earlier usages follow
    their exemplar. Also returns whether every step converged.
    """
    labels, exemplars, converged = np.empty(0, int), np.empty(0, int), True
    for end in [*splits, len(similarity)]:
        rows = np.concatenate([exemplars, np.arange(len(labels), end)])
        step = affinity_propagation(similarity[np.ix_(rows, rows)])
        labels = np.concatenate([step.labels[labels], step.labels[len(exemplars) :]])
        exemplars, converged = rows[step.exemplars], converged and step.converged
    return labels, converged


def _prototypes(vectors: np.ndarray, labels: np.ndarray) -> np.ndarray:
    members = labels == np.unique(labels)[:, None]
    return (members / members.sum(axis=1, keepdims=True)) @ vectors


def widid_from(similarity: np.ndarray, split: int, vectors: np.ndarray) -> tuple[float, bool]:
    labels, converged = incremental_labels(similarity, [split])
    earlier = _prototypes(vectors[:split], labels[:split])
    later = _prototypes(vectors[split:], labels[split:])
    return float(cdist(earlier, later, "canberra").mean()), converged


def _with_warning(score: float, converged: bool) -> float:
    if not converged:
        warn("Affinity propagation did not converge; its last state was used", ConvergenceWarning)
    return score


def ap_jsd(earlier: np.ndarray, later: np.ndarray) -> float:
    """Cluster both periods together, and compare their distributions (Martinc et al., 2020)."""
    return _with_warning(*ap_jsd_from(cosines(np.vstack([earlier, later])), len(earlier)))


def widid(earlier: np.ndarray, later: np.ndarray) -> float:
    """Cluster incrementally, and average the distances of the two periods' cluster means.

    The distance is Canberra's, as behind the published numbers of Periti et al. (2022).
    """
    vectors = np.vstack([earlier, later])
    return _with_warning(*widid_from(cosines(vectors), len(earlier), vectors))


def amd(earlier: np.ndarray, later: np.ndarray) -> float:
    """Average minimum distance (Goworek and Dubossarsky, 2026).

    Each usage's cosine distance to its nearest usage of the other period, averaged per direction
    and then over both.
    """
    similarity = unit(earlier) @ unit(later).T
    return max(0.0, 1 - float(similarity.max(axis=0).mean() + similarity.max(axis=1).mean()) / 2)


def _expected_best(similarity: np.ndarray, size: int) -> float:
    """The mean of each row's maximum over a random `size` of its columns, worked out exactly."""
    columns = similarity.shape[1]
    size = min(size, columns)
    # The chance that a column is the best of the sample, by how many columns lie below it.
    chances = comb(np.arange(columns), size - 1) / comb(columns, size)
    return float((np.sort(similarity, axis=1) @ chances).mean())


def amd10(earlier: np.ndarray, later: np.ndarray) -> float:
    """AMD as it would be with ten usages a period, so that more usages do not lower it."""
    similarity = unit(earlier) @ unit(later).T
    return max(0.0, 1 - (_expected_best(similarity, 10) + _expected_best(similarity.T, 10)) / 2)


def samd(earlier: np.ndarray, later: np.ndarray) -> float:
    """Symmetric AMD: the mean cosine distance of the best one-to-one matching of the periods."""
    similarity = unit(earlier) @ unit(later).T
    return max(0.0, 1 - float(similarity[linear_sum_assignment(similarity, maximize=True)].mean()))


@dataclass(frozen=True)
class Means:
    """A measure that compares only each period's mean of `term`, and so can read in blocks."""

    term: Callable[[np.ndarray], np.ndarray]
    compare: MeasureFunction


@dataclass(frozen=True)
class Measure:
    label: str
    function: MeasureFunction
    needs_pairs: bool = True  # its time and memory grow with the square of the usages
    means: Means | None = None
    falls_with_size: bool = False  # more usages bring nearer neighbours
    citation: str = ""

    @property
    def version(self) -> str:
        """Of a user's own measure, so that an edit is never answered from the cache."""
        return self.function.version if isinstance(self.function, UserMeasure) else ""


_OF_AMD = "Goworek and Dubossarsky (2026)"
MEASURES = {
    "apd": Measure("APD", apd, False, Means(unit, _distance), citation="Giulianelli et al. (2020)"),
    "prt": Measure(
        "PRT",
        prt,
        False,
        Means(np.asarray, _cosine_distance),
        citation="Kutuzov and Giulianelli (2020)",
    ),
    "ap_jsd": Measure("AP+JSD", ap_jsd, citation="Martinc et al. (2020)"),
    "widid": Measure("WiDiD", widid, citation="Periti et al. (2022)"),
    "amd": Measure("AMD", amd, falls_with_size=True, citation=_OF_AMD),
    "amd10": Measure("AMD@10", amd10, citation=_OF_AMD),
    "samd": Measure("SAMD", samd, falls_with_size=True, citation=_OF_AMD),
}


def find_measure(measure: str | MeasureFunction) -> Measure:
    if callable(measure):
        return Measure(getattr(measure, "__name__", "score"), measure, needs_pairs=False)
    if ":" in measure:
        return Measure(measure, find_user_measure(measure))
    if measure not in MEASURES:
        raise unknown("measure", measure, MEASURES)
    return MEASURES[measure]
