from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, strategies as st
from lscnb.measures.shift import interval, measure_shift
from scipy.spatial.distance import cosine


def plain_shift(vectors, later, source):
    distances = {0: [], 1: [], 2: []}
    for i, j in combinations(range(len(vectors)), 2):
        if source[i] != source[j]:
            distances[int(later[i]) + int(later[j])].append(cosine(vectors[i], vectors[j]))
    return np.mean(distances[1]) - (np.mean(distances[0]) + np.mean(distances[2])) / 2


@given(st.integers(0, 10**6))
def test_against_the_plain_definition(seed):
    vectors = np.random.default_rng(seed).normal(size=(18, 4))
    period, source = np.repeat([0, 1, 2], 6), np.arange(18) // 2 % 7
    shift = measure_shift(vectors, period, source, 3, least=4)
    by_break = {p: plain_shift(vectors, period >= p, source) for p in (1, 2)}
    assert shift.value == pytest.approx(max(by_break.values())) == by_break[shift.break_at]
    ends = period != 1
    assert shift.curve[2] == pytest.approx(
        plain_shift(vectors[ends], period[ends] == 2, source[ends])
    )
    rest = source != 3
    without = max(plain_shift(vectors[rest], period[rest] >= p, source[rest]) for p in (1, 2))
    assert shift.without_source[3] == pytest.approx(without)


def senses(labels, rng):
    return np.eye(8)[labels] + rng.normal(0, 0.1, (len(labels), 8))


def test_many_meanings_are_no_shift_and_a_new_one_is_dated():
    rng, period = np.random.default_rng(0), np.repeat(range(4), 30)
    stable = measure_shift(senses(np.arange(120) % 3, rng), period, np.arange(120), 4, least=8)
    changed = measure_shift(senses((period >= 2) * 1, rng), period, np.arange(120), 4, least=8)
    assert abs(stable.value) < 0.03 and interval(changed.resampled)[0] > 0.5
    assert changed.break_at == 2 and changed.break_shares[2] > 0.95


def test_resampling_whole_sources_widens_the_interval():
    rng, period, source = np.random.default_rng(0), np.repeat([0, 1], 60), np.arange(120) // 10
    vectors = senses(rng.integers(3, size=12)[source], rng)
    by_usage, by_source = (
        measure_shift(vectors, period, s, 2, least=8) for s in (np.arange(120), source)
    )
    assert np.ptp(interval(by_source.resampled)) > 2 * np.ptp(interval(by_usage.resampled))


def test_too_few_usages_or_sources():
    vectors, period = np.random.default_rng(0).normal(size=(20, 4)), np.repeat([0, 1], 10)
    assert measure_shift(vectors, period, np.arange(20), 2, least=11) is None
    assert measure_shift(vectors, period, period, 2, least=5) is None
