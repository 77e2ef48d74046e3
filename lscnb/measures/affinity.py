"""Affinity propagation (Frey and Dueck, 2007) as a compiled loop."""

import functools
from dataclasses import dataclass

import numpy as np
from numba import njit

DAMPING = 0.9
MAX_ITERATIONS = 200
STEADY_ITERATIONS = 15
# Identical usages make exact ties, and the messages amplify whatever breaks them. Similarities
# are rounded first, so that it is never the order in which they were summed.
_DECIMALS = 7


@dataclass(frozen=True)
class Clustering:
    labels: np.ndarray
    exemplars: np.ndarray  # the row that stands for each label
    converged: bool


@njit(cache=True, fastmath=True, inline="always")
def _two_largest(values: np.ndarray, leaders: np.ndarray, row: int) -> tuple[float, float]:
    """`leaders` remembers where a row's two were. Checking that vectorises; searching does not."""
    one, other = leaders[row, 0], leaders[row, 1]
    floor, above = min(values[one], values[other]), 0
    for k in range(len(values)):
        above += values[k] >= floor
    if above > 2:
        for k in range(len(values)):
            if values[k] > floor and k != one and k != other:
                one, other = one if values[one] > floor else other, k
                floor = min(values[one], values[other])
        leaders[row, 0], leaders[row, 1] = one, other
    return max(values[one], values[other]), floor


@njit(cache=True, fastmath=True)
def _pass_messages(similarity: np.ndarray) -> tuple[np.ndarray, bool]:
    """Which points are exemplars, and whether that had settled.

    Each iteration reads the matrices once: a row's availabilities are brought up to date just
    before its responsibilities need them.
    """
    n = len(similarity)
    responsibility, availability = np.zeros((n, n)), np.zeros((n, n))
    support, gathered, evidence = np.zeros(n), np.zeros(n), np.empty(n)
    own_availability = np.zeros(n)
    leaders = np.zeros((n, 2), np.int64)
    leaders[:, 1] = 1
    is_exemplar = np.zeros(n, np.bool_)
    steady, step = 0, 1 - DAMPING
    for iteration in range(MAX_ITERATIONS):
        gathered[:] = 0.0
        for i in range(n):
            for k in range(n):
                offered = min(0.0, support[k] - max(responsibility[i, k], 0.0))
                availability[i, k] = DAMPING * availability[i, k] + step * offered
                evidence[k] = availability[i, k] + similarity[i, k]
            evidence[i] = own_availability[i] + similarity[i, i]
            first, second = _two_largest(evidence, leaders, i)
            for k in range(n):
                lead = similarity[i, k] - (second if evidence[k] == first else first)
                responsibility[i, k] = DAMPING * responsibility[i, k] + step * lead
                gathered[k] += max(responsibility[i, k], 0.0)
            gathered[i] += min(responsibility[i, i], 0.0)
        support[:] = gathered
        steady += 1
        for k in range(n):
            to_itself = responsibility[k, k]
            own_availability[k] = DAMPING * own_availability[k] + step * (support[k] - to_itself)
            if (own_availability[k] + to_itself > 0) != is_exemplar[k]:
                is_exemplar[k] = not is_exemplar[k]
                steady = 1
        if iteration >= STEADY_ITERATIONS and steady >= STEADY_ITERATIONS and is_exemplar.any():
            return is_exemplar, True
    return is_exemplar, False


@njit(cache=True)
def _nearest_exemplar(similarity: np.ndarray, exemplars: np.ndarray) -> np.ndarray:
    labels = np.array([np.argmax(row[exemplars]) for row in similarity])
    labels[exemplars] = np.arange(len(exemplars))
    return labels


@njit(cache=True)
def _most_central(similarity: np.ndarray, labels: np.ndarray) -> np.ndarray:
    exemplars = np.empty(labels.max() + 1, np.int64)
    for label in range(len(exemplars)):
        members = np.flatnonzero(labels == label)
        totals = np.zeros(len(members))
        for member in members:
            totals += similarity[member][members]
        exemplars[label] = members[np.argmax(totals)]
    return np.sort(exemplars)


@functools.lru_cache(maxsize=1)
def _noise(size: int) -> np.ndarray:
    """Relative noise in the last digit, which breaks ties as it does in scikit-learn."""
    return np.finfo(float).eps * np.random.RandomState(0).standard_normal(size)


def affinity_propagation(similarity: np.ndarray) -> Clustering:
    """Cluster a similarity matrix, with the median similarity as every point's preference.

    Identical points are one cluster, and so are all points if no exemplar emerges.
    """
    n = len(similarity)
    prepared = np.round(np.ascontiguousarray(similarity, dtype=float), _DECIMALS)
    if np.ptp(prepared) == 0:
        return Clustering(np.zeros(n, int), np.zeros(1, int), True)
    if n == 2:  # the messages of two points never settle; the median makes each its own cluster
        return Clustering(np.arange(2), np.arange(2), True)
    np.fill_diagonal(prepared, np.median(prepared))
    prepared += (np.abs(prepared) + 1e-300) * _noise(max(n * n, 1 << 16))[: n * n].reshape(n, n)
    is_exemplar, converged = _pass_messages(prepared)
    exemplars = np.flatnonzero(is_exemplar) if is_exemplar.any() else np.zeros(1, np.int64)
    exemplars = _most_central(prepared, _nearest_exemplar(prepared, exemplars))
    return Clustering(_nearest_exemplar(prepared, exemplars), exemplars, converged)
