import numpy as np
import pytest
from hypothesis import given, strategies as st
from sklearn.metrics import adjusted_rand_score

from lscnb import LscnbError
from lscnb.papers.graphs import correlation_clustering
from lscnb.papers.graphs.clustering import clustering_loss

N = np.nan


def partitions(size):
    labels = [[0]]
    for _ in range(size - 1):
        labels = [[*own, label] for own in labels for label in range(max(own) + 2)]
    return labels


def plain_loss(weights, labels):
    return sum(
        abs(weight)
        for (i, j), weight in np.ndenumerate(weights)
        if i < j and not np.isnan(weight) and (weight > 0) != (labels[i] == labels[j])
    )


@given(st.integers(0, 10**6), st.integers(2, 7))
def test_the_loss_is_the_least_possible(seed, size):
    upper = np.triu(np.random.default_rng(seed).choice([-1.5, -0.5, 0, 0.5, 1.5, N], (size, size)))
    weights = upper + upper.T
    labels = correlation_clustering(weights, seed=seed)
    least = min(plain_loss(weights, own) for own in partitions(size))
    assert plain_loss(weights, labels) == clustering_loss(weights, labels) == least


def test_a_dense_graph_of_two_thousand_usages():
    rng = np.random.default_rng(0)
    planted, noise = rng.integers(4, size=2000), rng.normal(size=(2000, 2000))
    weights = np.where(planted[:, None] == planted, 0.5, -0.5) + noise + noise.T
    assert adjusted_rand_score(planted, correlation_clustering(weights)) == 1


def test_unconnected_parts_are_apart_and_numbered_by_size():
    weights = np.full((6, 6), N)
    for i, j in [(0, 1), (2, 3), (3, 4)]:
        weights[i, j] = weights[j, i] = 1e-12
    assert correlation_clustering(weights).tolist() == [1, 1, 0, 0, 0, 2]


def test_a_seed_repeats():
    noise = np.random.default_rng(0).normal(size=(60, 60))
    assert np.array_equal(*(correlation_clustering(noise + noise.T, seed=3) for _ in range(2)))


def test_trivial_graphs():
    assert correlation_clustering(np.empty((0, 0))).tolist() == []
    assert correlation_clustering([[N]]).tolist() == [0]


@pytest.mark.parametrize(
    "weights", [[[0, 1], [2, 0]], [[0, 1], [N, 0]], [[0, 1]], [[0, np.inf], [np.inf, 0]], "x"]
)
def test_what_is_no_graph_is_refused(weights):
    with pytest.raises(LscnbError, match="Weights are"):
        correlation_clustering(weights)
