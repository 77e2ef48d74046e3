"""One word's scores for many layer combinations, from dot products that are computed once.

If G[l, m] holds the dot products of the usages' vectors in layers l and m, a concatenation's dot
products are the sum of G[l, l] over its layers, and a sum's are the sum of G[l, m] over all its
pairs of layers.
"""

import warnings
from collections.abc import Sequence
from itertools import combinations_with_replacement

import numpy as np

from lscnb.embedding.layers import Layers
from lscnb.errors import ConvergenceWarning
from lscnb.measures.graded import MeasureFunction, ap_jsd_from, find_measure, widid_from


class Combinations:
    """Layer combinations, and the pairs of layers (l <= m, from 0) that each is made of."""

    def __init__(self, choices: Sequence[Layers]) -> None:
        self.choices = list(choices)
        layer_pairs = [
            [
                (first - 1, second - 1)
                for first, second in combinations_with_replacement(choice.numbers, 2)
                if first == second or not choice.concatenated
            ]
            for choice in self.choices
        ]
        column = {
            pair: n for n, pair in enumerate(sorted({p for pairs in layer_pairs for p in pairs}))
        }
        self.first, self.second = np.array(list(column)).T
        self.uses = np.zeros((len(layer_pairs), len(column)), bool)
        for row, pairs in enumerate(layer_pairs):
            self.uses[row, [column[pair] for pair in pairs]] = True

    def total(self, dots: np.ndarray) -> np.ndarray:
        """Dot products of shape (..., layers, layers) become those of shape (..., choices)."""
        both_ways = dots[..., self.first, self.second] + dots[..., self.second, self.first]
        return (both_ways * np.where(self.first == self.second, 0.5, 1)) @ self.uses.T


def _inverse_lengths(squares: np.ndarray) -> np.ndarray:
    return 1 / np.sqrt(np.where(squares > 0, squares, np.inf))


def _prt(earlier: np.ndarray, later: np.ndarray, plan: Combinations) -> np.ndarray:
    a, b = earlier.mean(axis=0, dtype=float), later.mean(axis=0, dtype=float)
    scale = _inverse_lengths(plan.total(a @ a.T)) * _inverse_lengths(plan.total(b @ b.T))
    return np.maximum(0, 1 - plan.total(a @ b.T) * scale)


def _apd(earlier: np.ndarray, later: np.ndarray, plan: Combinations) -> np.ndarray:
    a, b = (np.ascontiguousarray(v.transpose(1, 0, 2), dtype=float) for v in (earlier, later))
    weights_a, weights_b = (
        _inverse_lengths(plan.total(v.transpose(1, 0, 2) @ v.transpose(1, 2, 0))).T.copy()
        for v in (a, b)
    )
    total = np.zeros(len(plan.choices))
    for used, first, second in zip(plan.uses.T, plan.first, plan.second, strict=True):
        dots = a[first] @ b[second].T
        if first != second:
            dots += a[second] @ b[first].T
        total[used] += np.einsum("ci,ci->c", weights_a[used] @ dots, weights_b[used])
    return np.maximum(0, 1 - total / (len(earlier) * len(later)))


def _joined(vectors: np.ndarray, choice: Layers) -> np.ndarray:
    return choice.join(vectors[:, np.array(choice.numbers) - 1])


def _clustered(
    earlier: np.ndarray, later: np.ndarray, plan: Combinations, measure: str
) -> list[tuple[float, bool]]:
    vectors = np.concatenate([earlier, later])
    by_layer = np.ascontiguousarray(vectors.transpose(1, 0, 2), dtype=float)
    dots = []
    for first, second in zip(plan.first, plan.second, strict=True):
        product = by_layer[first] @ by_layer[second].T
        dots.append(product if first == second else product + product.T)
    results = []
    for choice, used in zip(plan.choices, plan.uses, strict=True):
        similarity = np.zeros_like(dots[0])
        for pair in np.flatnonzero(used):
            similarity += dots[pair]
        scale = _inverse_lengths(similarity.diagonal())
        similarity *= np.outer(scale, scale)
        if measure == "ap_jsd":
            results.append(ap_jsd_from(similarity, len(earlier)))
        else:
            results.append(widid_from(similarity, len(earlier), _joined(vectors, choice)))
    return results


def _plain(
    earlier: np.ndarray, later: np.ndarray, choice: Layers, measure: str | MeasureFunction
) -> tuple[float, bool]:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", ConvergenceWarning)
        score = find_measure(measure).function(_joined(earlier, choice), _joined(later, choice))
    return score, not any(w.category is ConvergenceWarning for w in caught)


def score_combinations(
    earlier: np.ndarray, later: np.ndarray, plan: Combinations, measure: str | MeasureFunction
) -> tuple[np.ndarray, np.ndarray]:
    """Each combination's score, and whether its clustering, if any, converged.

    The vectors have the shape (usages, all layers, width).
    """
    if measure in ("apd", "prt"):
        scores = (_apd if measure == "apd" else _prt)(earlier, later, plan)
        return scores, np.ones(len(scores), bool)
    if measure in ("ap_jsd", "widid"):
        results = _clustered(earlier, later, plan, measure)
    else:
        results = [_plain(earlier, later, choice, measure) for choice in plan.choices]
    return np.array([score for score, _ in results]), np.array([done for _, done in results])
