"""Correlation clustering (Bansal et al., 2004) by iterated local search, compiled."""

import numpy as np
from numba import njit
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from lscnb.errors import LscnbError

RESTARTS = 4
KICKS = (5, 600)  # per restart: the fewest, for dense graphs, and the most
EDGE_VISITS = 1_500_000  # kicks times edges; a count and not a time, so that results repeat
_GAIN = 1e-9  # the least improvement that counts, with the largest weight scaled to 1

Graph = tuple[np.ndarray, np.ndarray, np.ndarray]  # CSR: row starts, neighbours, weights


@njit(cache=True)
def _move_nodes(graph: Graph, labels: np.ndarray, order: np.ndarray) -> None:
    """Move each node to the cluster that attracts it most, or to an empty one, until none moves."""
    starts, neighbours, weights = graph
    n = len(labels)
    sizes, pull = np.bincount(labels, minlength=n), np.zeros(n)
    moved = True
    while moved:
        moved = False
        for node in order:
            for edge in range(starts[node], starts[node + 1]):
                pull[labels[neighbours[edge]]] += weights[edge]
            current = labels[node]
            best, strongest = current, pull[current]
            if strongest < -_GAIN:
                best, strongest = -1, 0.0
            for edge in range(starts[node], starts[node + 1]):
                label = labels[neighbours[edge]]
                if label != current and pull[label] > max(strongest, 0.0) + _GAIN:
                    best, strongest = label, pull[label]
                pull[label] = 0.0
            if best != current:
                labels[node] = best if best >= 0 else np.argmin(sizes)
                sizes[current] -= 1
                sizes[labels[node]] += 1
                moved = True


@njit(cache=True)
def _merge_clusters(graph: Graph, labels: np.ndarray) -> bool:
    """Merge disjoint pairs of clusters that attract each other. Says whether any did."""
    starts, neighbours, weights = graph
    n = len(labels)
    first, following = np.full(n, -1), np.empty(n, np.int64)  # each cluster as a linked list
    for node in range(n):
        following[node], first[labels[node]] = first[labels[node]], node
    into, taken, pull = np.arange(n), np.zeros(n, np.bool_), np.zeros(n)
    for cluster in range(n):
        if first[cluster] < 0 or taken[cluster]:
            continue
        pull[:] = 0.0
        node = first[cluster]
        while node >= 0:
            for edge in range(starts[node], starts[node + 1]):
                other = labels[neighbours[edge]]
                if other != cluster and not taken[other]:
                    pull[other] += weights[edge]
            node = following[node]
        partner = np.argmax(pull)
        if pull[partner] > _GAIN:
            into[partner], taken[partner], taken[cluster] = cluster, True, True
    labels[:] = into[labels]
    return bool(taken.any())


@njit(cache=True)
def _settle(graph: Graph, labels: np.ndarray, order: np.ndarray) -> float:
    """Reach a local optimum, and return the weight within clusters, which is to be maximised."""
    starts, neighbours, weights = graph
    _move_nodes(graph, labels, order)
    while _merge_clusters(graph, labels):
        _move_nodes(graph, labels, order)
    kept = 0.0
    for node in range(len(labels)):
        for edge in range(starts[node], starts[node + 1]):
            kept += weights[edge] * (labels[node] == labels[neighbours[edge]])
    return kept


@njit(cache=True)
def _kick(graph: Graph, labels: np.ndarray, rng: np.random.Generator) -> None:
    """Grow a group along positive edges from a random node, and move it as a whole."""
    starts, neighbours, weights = graph
    n = len(labels)
    size, group = int(n ** rng.random()) + 1, [int(rng.random() * n)]
    empty = np.argmin(np.bincount(labels, minlength=n))
    target = empty if rng.random() < 0.6 else labels[int(rng.random() * n)]
    labels[group[0]] = target
    for node in group:
        for edge in range(starts[node], starts[node + 1]):
            other = neighbours[edge]
            can_join = len(group) < size and weights[edge] > 0 and labels[other] != target
            if can_join and rng.random() < 0.7:
                labels[other] = target
                group.append(other)


@njit(cache=True, nogil=True)
def _search(graph: Graph, kicks: int, rng: np.random.Generator) -> np.ndarray:
    n = len(graph[0]) - 1
    best, best_kept = np.arange(n), -np.inf
    for _ in range(RESTARTS):
        labels, order = np.arange(n), np.argsort(rng.random(n))
        kept = _settle(graph, labels, order)
        for _ in range(kicks):
            trial = labels.copy()
            _kick(graph, trial, rng)
            trial_kept = _settle(graph, trial, np.roll(order, int(rng.random() * n)))
            if trial_kept >= kept - _GAIN:  # equals are accepted, to cross plateaus
                labels, kept = trial, trial_kept
        if kept > best_kept + _GAIN:
            best, best_kept = labels, kept
    return best


def _checked(weights: ArrayLike) -> np.ndarray:
    try:
        matrix = np.array(weights, dtype=float)
    except (TypeError, ValueError) as error:
        raise LscnbError(f"Weights are a matrix of numbers: {error}.") from error
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise LscnbError(f"Weights are a square matrix, not one of shape {matrix.shape}.")
    np.fill_diagonal(matrix, np.nan)
    if np.isinf(matrix).any():
        raise LscnbError("Weights are finite numbers, or NaN where there is no edge.")
    if len(uneven := np.argwhere(~np.isclose(matrix, matrix.T, atol=1e-6, equal_nan=True))):
        row, column = uneven[0]
        raise LscnbError(f"Weights are symmetric, but [{row}, {column}] is not [{column}, {row}].")
    return (matrix + matrix.T) / 2


def by_size(labels: np.ndarray) -> np.ndarray:
    """Renumber clusters from 0, largest first."""
    _, first, inverse, sizes = np.unique(labels, True, True, True)
    return np.argsort(np.lexsort((first, -sizes)))[inverse]


def clustering_loss(weights: np.ndarray, labels: np.ndarray) -> float:
    """The positive weight between clusters plus the absolute negative weight within them."""
    upper, together = np.triu(np.nan_to_num(weights), 1), labels[:, None] == labels
    return float(upper[~together].clip(min=0).sum() - upper[together].clip(max=0).sum())


def correlation_clustering(weights: ArrayLike, *, seed: int = 0) -> np.ndarray:
    """Cluster a signed graph so as to cut little positive weight and keep little negative weight.

    The search moves nodes, merges clusters, and kicks groups of nodes at random. It is a
    heuristic, and the same seed gives the same answer. A cluster that is not connected by edges
    of weight 0 or more is then split.

    Parameters
    ----------
    weights
        A symmetric matrix. NaN is no edge, 0 is an edge, and the diagonal is ignored.

    Returns
    -------
    ndarray
        Each node's cluster, numbered from 0 by falling size.

    Examples
    --------
    >>> correlation_clustering([[0, 1, -1], [1, 0, -1], [-1, -1, 0]])
    array([0, 0, 1])
    """
    matrix = _checked(weights)
    if not len(matrix):
        return np.empty(0, int)
    edges = sparse.csr_array(np.nan_to_num(matrix))
    scale = np.abs(edges.data).max(initial=0) or 1
    graph = edges.indptr.astype(np.int64), edges.indices.astype(np.int64), edges.data / scale
    kicks = min(int(np.clip(EDGE_VISITS // (edges.nnz + 1), *KICKS)), 30 * len(matrix))
    labels = _search(graph, kicks, np.random.default_rng(seed))
    linked = (matrix >= 0) & (labels[:, None] == labels)
    return by_size(connected_components(sparse.csr_array(linked), directed=False)[1])
