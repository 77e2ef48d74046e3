from itertools import combinations, product

import numpy as np
import pytest
from scipy.stats import fisher_exact

from lscnb.measures.graded import unit
from lscnb.measures.shift import Comparison, novelty
from lscnb.measures.shuffling import shuffled_p
from lscnb.senses.design import units_of


def shift_between(vectors, is_later, authors):
    return Comparison(vectors, np.array(is_later, float)[:, None], np.array(authors)).shift


@pytest.mark.parametrize("seed", range(5))
def test_it_equals_the_mean_over_all_pairs_of_authors(seed):
    rng = np.random.default_rng(seed)
    vectors, authors = unit(rng.normal(size=(60, 6))), np.arange(60) % 10

    def mean_cosine(pairs):
        return np.mean([(vectors[authors == a] @ vectors[authors == b].T).mean() for a, b in pairs])

    early, late = range(4), range(4, 10)
    within = np.mean([mean_cosine(combinations(side, 2)) for side in (early, late)])
    expected = within - mean_cosine(product(early, late))
    assert shift_between(vectors, authors >= 4, authors) == pytest.approx(expected, abs=1e-6)


def test_many_senses_are_no_change_and_a_new_one_is():
    senses, is_later = np.eye(4), np.arange(400) >= 200
    varied = senses[np.arange(400) % 4]
    assert shift_between(varied, is_later, range(400)) == pytest.approx(0, abs=0.01)
    assert shift_between(senses[is_later.astype(int)], is_later, range(400)) == pytest.approx(1)


def test_one_usage_on_a_side_gives_no_number():
    assert np.isnan(shift_between(np.eye(5), [False] + [True] * 4, range(5)))


def p_value(values, sides, authors, documents, unit="author"):
    units, strata = units_of(np.array([authors, documents]), sides, unit)
    return shuffled_p(values, sides[:, None] * 1.0, units, strata, seed=0)


def two_senses(first, second):
    senses, alone = np.array([sense == "b" for sense in first + second]) * 1, np.arange(80)
    return p_value(np.eye(2)[senses], (alone >= 40) * 1, alone, alone)


def test_with_two_senses_it_is_fishers_exact_test():
    p = two_senses("a" * 27 + "b" * 13, "a" * 13 + "b" * 27)
    assert p == pytest.approx(fisher_exact([[27, 13], [13, 27]]).pvalue, rel=0.5)


def test_no_p_is_smaller_than_the_shuffles_can_show():
    assert two_senses("a" * 40, "b" * 40) == 1 / 50_000


@pytest.fixture
def few_shuffles(monkeypatch):
    monkeypatch.setattr("lscnb.measures.shuffling.MOST_MOVES", 0)


def false_alarms(authors, sides, unit):
    """Authors differ in a style that is a tenth of the variance, and nothing changes."""
    rng, documents = np.random.default_rng(0), np.arange(len(authors))
    words = (
        0.1**0.5 * rng.normal(size=(authors.max() + 1, 30))[authors]
        + 0.9**0.5 * rng.normal(size=(len(authors), 30))
        for _ in range(200)
    )
    return np.mean([p_value(own, sides, authors, documents, unit) <= 0.05 for own in words])


def test_style_passes_for_change_unless_whole_authors_are_shuffled(few_shuffles):
    authors = np.repeat(np.arange(20), 6)
    sides = (authors >= 10) * 1
    assert false_alarms(authors, sides, "document") > 0.3
    assert false_alarms(authors, sides, "author") <= 0.08


def test_authors_who_span_the_periods_unevenly_raise_no_alarm_either():
    authors = np.repeat(np.arange(12), 10)
    sides = (np.arange(120) % 10 < np.where(authors < 6, 2, 8)) * 1
    assert false_alarms(authors, sides, "author") <= 0.08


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
