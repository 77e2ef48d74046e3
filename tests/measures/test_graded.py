from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.spatial.distance import canberra, cdist, cosine, jensenshannon
from sklearn.cluster import AffinityPropagation
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.pairwise import cosine_similarity

from lscnb.errors import ConvergenceWarning
from lscnb.measures import graded
from lscnb.measures.affinity import Clustering, affinity_propagation

seeds = st.integers(0, 10**6)
pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def periods(seed, sizes=(14, 18)):
    points = make_blobs(sum(sizes), 8, centers=3, cluster_std=2, random_state=seed)[0]
    return points[: sizes[0]], points[sizes[0] :]


def sklearn_ap(vectors):
    solver = AffinityPropagation(affinity="precomputed", damping=0.9, random_state=0)
    return solver.fit(cosine_similarity(vectors))


@given(seeds)
def test_form_based_measures_against_their_definitions(seed):
    a, b = periods(seed, (3, 5))
    distances = cdist(a, b, "cosine")
    assert graded.apd(a, b) == pytest.approx(distances.mean())
    assert graded.prt(a, b) == pytest.approx(cosine(a.mean(0), b.mean(0)))
    assert graded.amd(a, b) == pytest.approx(
        (distances.min(0).mean() + distances.min(1).mean()) / 2
    )
    matchings = (distances[[0, 1, 2], columns].mean() for columns in permutations(range(5), 3))
    assert graded.samd(a, b) == pytest.approx(min(matchings))


@given(seeds, st.integers(20, 80))
def test_affinity_propagation_finds_sklearns_partition(seed, size):
    points = make_blobs(size, 10, centers=4, random_state=seed)[0]
    ours = affinity_propagation(cosine_similarity(points))
    assert ours.converged and adjusted_rand_score(ours.labels, sklearn_ap(points).labels_) == 1


def test_affinity_propagation_mostly_agrees_on_shapeless_data():
    clouds = np.random.default_rng(0).normal(size=(40, 60, 12))
    pairs = (
        (affinity_propagation(cosine_similarity(c)).labels, sklearn_ap(c).labels_) for c in clouds
    )
    assert sum(adjusted_rand_score(*pair) == 1 for pair in pairs) >= 38


@pytest.mark.parametrize("seed", range(5))
def test_sense_based_measures_against_versions_on_sklearn(seed):
    a, b = periods(seed, (24, 30))
    labels = sklearn_ap(np.vstack([a, b])).labels_
    p, q = (np.bincount(own, minlength=labels.max() + 1) for own in (labels[:24], labels[24:]))
    assert graded.ap_jsd(a, b) == pytest.approx(jensenshannon(p, q, base=2))

    first = sklearn_ap(a)
    exemplars = a[first.cluster_centers_indices_]
    second = sklearn_ap(np.vstack([exemplars, b])).labels_
    old, new = np.array([second[label] for label in first.labels_]), second[len(exemplars) :]
    distances = [
        canberra(a[old == i].mean(0), b[new == j].mean(0)) for i in set(old) for j in set(new)
    ]
    assert graded.widid(a, b) == pytest.approx(np.mean(distances))


@pytest.mark.parametrize("measure", graded.MEASURES.values(), ids=list(graded.MEASURES))
def test_degenerate_periods_have_defined_scores(measure):
    same = np.tile([1.0, 2.0, 3.0], (6, 1))
    assert measure.function(same, same[:4]) == pytest.approx(0, abs=1e-9)
    assert measure.function(same[:1], np.array([[3.0, -1, 0]])) > 0.5
    assert np.isfinite(measure.function(np.zeros((2, 3)), np.zeros((1, 3))))


def test_clustering_that_does_not_converge_warns(monkeypatch):
    def stuck(similarity):
        return Clustering(np.zeros(len(similarity), int), np.zeros(1, int), False)

    monkeypatch.setattr(graded, "affinity_propagation", stuck)
    with pytest.warns(ConvergenceWarning):
        assert graded.ap_jsd(*periods(0)) == 0


def test_amd10_is_the_mean_of_amd_over_all_samples_of_ten():
    earlier, later = np.random.default_rng(0).normal(size=(2, 11, 4))
    samples = [np.delete(np.arange(11), left_out) for left_out in range(11)]
    expected = np.mean([graded.amd(earlier[a], later[b]) for a in samples for b in samples])
    assert graded.amd10(earlier, later) == pytest.approx(expected)


def test_more_usages_lower_amd_and_not_amd10():
    earlier, later = np.random.default_rng(0).normal(size=(2, 400, 8)) + 1
    assert graded.amd(earlier, later) < 0.6 * graded.amd(earlier[:40], later[:40])
    few = graded.amd10(earlier[:40], later[:40])
    assert graded.amd10(earlier, later) == pytest.approx(few, rel=0.15)
