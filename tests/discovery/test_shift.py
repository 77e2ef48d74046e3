from itertools import combinations, product

import numpy as np
import pytest
from scipy.spatial.distance import cosine

from lscnb.discovery.shift import shift
from lscnb.measures.graded import unit


def slow_shift(vectors, is_later, documents):
    earlier, later = np.flatnonzero(~is_later), np.flatnonzero(is_later)
    between = np.mean([cosine(vectors[a], vectors[b]) for a, b in product(earlier, later)])
    within = [
        np.mean(
            [
                cosine(vectors[a], vectors[b])
                for a, b in combinations(side, 2)
                if documents[a] != documents[b]
            ]
        )
        for side in (earlier, later)
    ]
    return between - np.mean(within)


@pytest.mark.parametrize("seed", range(5))
def test_it_equals_the_mean_over_all_pairs(seed):
    rng = np.random.default_rng(seed)
    vectors, is_later = unit(rng.normal(size=(30, 6))), np.arange(30) >= 12
    documents = rng.integers(4, size=30) + 10 * is_later
    expected = slow_shift(vectors, is_later, documents)
    assert shift(vectors, is_later, documents) == pytest.approx(expected)


def test_many_senses_are_no_change_and_a_new_one_is():
    senses, is_later = np.eye(4), np.arange(400) >= 200
    varied = senses[np.arange(400) % 4]
    assert shift(varied, is_later, np.arange(400)) == pytest.approx(0, abs=0.01)
    assert shift(senses[is_later.astype(int)], is_later, np.arange(400)) == pytest.approx(1)


def test_one_usage_on_a_side_gives_no_number():
    assert np.isnan(shift(np.eye(3), [False, True, True], range(3)))
