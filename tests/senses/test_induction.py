import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist

from lscnb.measures.graded import unit
from lscnb.senses.induction import _between, cluster
from lscnb.settings import Settings


def senses_of(vectors, most):
    return cluster(vectors, 0.9, Settings(max_senses=most))


def usages_around(centres, sizes, noise):
    points = np.repeat(centres, sizes, axis=0)
    return unit(points + np.random.default_rng(0).normal(scale=noise, size=points.shape))


@pytest.mark.parametrize("noise", [0.01, 0.07])
def test_senses_are_found_and_numbered_by_size_however_tight_they_are(noise):
    axes = np.eye(60)
    vectors = usages_around(unit(axes[:3] + 1.5 * axes[3]), [20, 70, 30], noise)
    assert senses_of(vectors, 5).tolist() == ["3"] * 20 + ["1"] * 70 + ["2"] * 30
    assert set(senses_of(vectors, 2)[:20]) == {"other"}


def test_one_sense_stays_one():
    assert set(senses_of(usages_around(np.eye(60)[:1], [160], 0.05), 5)) == {"1"}


def test_closeness_is_that_of_all_the_pairs():
    one, other = np.split(usages_around(np.ones((2, 8)), [5, 9], 1), [5])
    between = 1 - cdist(one, other, "cosine").mean()
    within = [1 - pdist(own, "cosine").mean() for own in (one, other)]
    assert _between([one, other], relative=False)[0, 1] == pytest.approx(between)
    assert _between([one, other], relative=True)[0, 1] == pytest.approx(
        between / np.sqrt(np.prod(within))
    )
