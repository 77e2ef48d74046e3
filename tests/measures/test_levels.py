"""Seeded simulations of each interval's coverage and each test's false alarms.

docs/methods.md has the rates. Run with -s to print them.
"""

import numpy as np
import pandas as pd
import pytest

from lscnb.annotation.checking import accuracy_interval
from lscnb.discovery.frequency_changes import LEAST_FACTOR, LEAST_Z, excess_of_users
from lscnb.measures.agreement import alpha_interval
from lscnb.measures.dating import date_change
from lscnb.measures.proportions import (
    rate_difference_p,
    rate_interval,
    share_difference_p,
    smoothed_rate,
)


def rate(trial, times=200):
    rng = np.random.default_rng(0)
    print(f"{(share := np.mean([trial(rng) for _ in range(times)])):.3f}", end=" ")
    return share


@pytest.mark.parametrize(
    ("items", "share", "alpha"), [(20, 0.5, 0.9), (40, 0.1, 0.8), (100, 0.3, 0.6)]
)
def test_alphas_interval(items, share, alpha, monkeypatch):
    monkeypatch.setattr("lscnb.measures.agreement.RESAMPLES", 400)

    def covers(rng):
        first, other = rng.random((2, items)) < share
        both = first * 1 + np.where(rng.random(items) < alpha, first, other)
        low, high = alpha_interval(np.column_stack([both, 2 - both]))
        assert not low == high == 1
        return low <= alpha <= high

    assert rate(covers, 120) >= 0.92


@pytest.mark.parametrize("sizes", [(100, 100), (40, 2000)])
def test_the_accuracys_interval_is_weighted_by_the_periods_sizes(sizes):
    periods, accuracies = np.repeat([0, 1], sizes), np.repeat([0.55, 0.95], sizes)
    is_read = np.concatenate([np.arange(size) < 20 for size in sizes])

    def covers(rng):
        answers = np.where(rng.random(len(periods)) < accuracies, "a", "b")
        usages = pd.DataFrame({"period": periods, "checked_as": np.where(is_read, answers, "")})
        *_, low, high = accuracy_interval(usages.assign(sorted_as="a"))
        return low <= accuracies.mean() <= high

    assert rate(covers) >= 0.92


def authors(rng, number):
    """Their amounts of text differ widely, and so do their rates, around 100 per million."""
    words = rng.lognormal(11, 1, number).astype(int)
    return rng.poisson(words * rng.gamma(2, 0.5e-4, number)), words


@pytest.mark.parametrize("number", [4, 10, 50])
def test_a_groups_rate(number):
    def covers(rng):
        low, high = rate_interval(*authors(rng, number))
        return low <= 1e-4 <= high

    assert rate(covers) >= 0.92


@pytest.mark.parametrize("years", [10, 40, 200])
def test_the_band_around_a_yearly_rate(years):
    def covers(rng):
        hits, words = authors(rng, years)
        _, low, high = smoothed_rate(hits / words, words, np.linspace(1800, 2000, years))
        return np.mean((low <= 1e-4) & (high >= 1e-4))

    assert rate(covers) >= 0.91


@pytest.mark.parametrize("sizes", [(8, 30), (200, 200)])
@pytest.mark.parametrize("evenness", [0.3, 2])
def test_a_change_of_frequency_when_later_authors_wrote_less(sizes, evenness):
    rng, sides = np.random.default_rng(0), np.repeat([0, 1], sizes)
    words = rng.lognormal(10 - 2 * sides, 1)
    rates = np.geomspace(3e-6, 3e-4, 4000)[:, None] * rng.gamma(
        evenness, 1 / evenness, (4000, len(sides))
    )
    hits, members = rng.poisson(words * rates), np.eye(2)[sides]
    excess = excess_of_users((hits > 0) @ members, pd.DataFrame({"side": sides, "words": words}))
    early, late = (hits @ members / (words @ members)).T
    has_risen = (excess >= LEAST_Z) & (late >= LEAST_FACTOR * early)
    has_fallen = (excess <= -LEAST_Z) & (early >= LEAST_FACTOR * late)
    print(listed := np.sum(has_risen | has_fallen), end=" ")
    assert listed <= 4


@pytest.mark.parametrize("sizes", [(6, 6), (4, 30)])
def test_a_gap_between_groups(sizes):
    is_second = np.repeat([False, True], sizes)
    assert rate(lambda rng: rate_difference_p(*authors(rng, sum(sizes)), is_second) <= 0.05) <= 0.08


@pytest.mark.parametrize("usages", [(20, 20), (2, 20)])
def test_a_change_of_company_when_a_word_is_rarer_at_one_end(usages):
    is_later = np.repeat([False, True], [8, 30])

    def p(rng):
        sizes = 1 + rng.poisson(np.where(is_later, usages[1], usages[0]) - 1)
        return share_difference_p(rng.binomial(sizes, rng.beta(1, 9, 38)), sizes, is_later)

    assert rate(lambda rng: p(rng) <= 0.05, 150) <= 0.07


@pytest.mark.parametrize(("size", "step"), [(40, 1900), (144, 1900), (144, 1970)])
def test_the_range_of_a_date(size, step):
    def covers(rng):
        years = np.sort(rng.integers(1800, 2000, size))
        is_new = rng.random(size) < np.where(years >= step, 0.7, 0.1)
        date = date_change(is_new * 1.0, years, years // 5, least=8, seed=0)
        return date.earliest <= step <= date.latest

    assert rate(covers, 100) >= 0.85
