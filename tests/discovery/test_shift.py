from itertools import combinations, product

import numpy as np
import pytest
from scipy.spatial.distance import cosine

from lscnb.discovery.shift import novelty, shift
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


def plain_novelty(vectors, is_later, documents):
    gains = {False: [], True: []}
    for vector, side, document in zip(vectors, is_later, documents, strict=True):
        others = {s: vectors[(is_later == s) & (documents != document)] for s in gains}
        fewer = min(map(len, others.values()))
        near = {
            s: np.mean(sorted(own @ vector, reverse=True)[: round(3 * len(own) / fewer)])
            for s, own in others.items()
        }
        gains[side].append(near[side] - near[not side])
    return max(map(np.mean, gains.values()))


@pytest.mark.parametrize("seed", range(3))
def test_novelty_equals_a_plain_loop(seed):
    rng = np.random.default_rng(seed)
    vectors, documents = unit(rng.normal(size=(40, 6))), np.arange(40) // 2
    is_later = documents >= 7
    assert novelty(vectors, is_later, documents) == pytest.approx(
        plain_novelty(vectors, is_later, documents)
    )


@pytest.mark.parametrize(("earlier", "expected"), [(0, 0.3), (14, 0)])
def test_novelty_is_a_new_senses_share_and_ignores_a_move_between_old_ones(earlier, expected):
    senses = [1] * earlier + [0] * (20 - earlier) + [1] * 6 + [0] * 14
    found = novelty(np.eye(2)[senses], np.arange(40) >= 20, np.arange(40))
    assert found == pytest.approx(expected)
