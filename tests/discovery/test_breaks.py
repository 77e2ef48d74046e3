import numpy as np
import pandas as pd
import pytest
from scipy.stats import fisher_exact

from lscnb.discovery.breaks import date_change, find_break


def search(*periods, per_document=1):
    """Each argument spells one period's senses, whose vectors are at right angles."""
    senses = np.array([sense == "b" for own in periods for sense in own], dtype=int)
    numbers = [number for number, own in enumerate(periods) for _ in own]
    documents = pd.Series(np.arange(len(senses)) // per_document)
    dates = pd.Series(pd.Categorical(numbers, ordered=True))
    return find_break(np.eye(2)[senses], dates, documents, least=8, seed=0)


def test_with_two_senses_and_two_periods_it_is_fishers_exact_test():
    found = search("a" * 13 + "b" * 7, "a" * 7 + "b" * 13)
    assert found.p == pytest.approx(fisher_exact([[13, 7], [7, 13]]).pvalue, abs=0.02)


def test_a_p_beyond_the_permutations_is_not_below_the_exact_one():
    found = search("a" * 27 + "b" * 3, "a" * 3 + "b" * 27)
    assert fisher_exact([[27, 3], [3, 27]]).pvalue <= found.p < 1e-5


def test_the_break_is_where_the_sense_arrives():
    found = search(*["a" * 10] * 3, *["a" * 3 + "b" * 7] * 2)
    assert found.period == "3" and found.p < 0.001


def test_one_documents_usages_are_one_witness():
    periods = "a" * 40, "a" * 20 + "b" * 20
    assert search(*periods).p < 0.001 and search(*periods, per_document=20).p == 1


def test_too_few_usages_on_a_side_give_no_break():
    assert search("a" * 7, "b" * 50) is None


def test_senses_that_follow_documents_and_not_time_pass_at_the_stated_rate(monkeypatch):
    monkeypatch.setattr("lscnb.discovery.breaks.PERMUTATIONS", 399)
    rng, passed = np.random.default_rng(0), 0
    for _ in range(100):
        documents = [sense * 5 for sense in rng.choice(["a", "b"], size=24)]
        periods = ["".join(documents[first::4]) for first in range(4)]
        passed += search(*periods, per_document=5).p <= 0.05
    assert passed <= 9


def test_a_change_is_dated_by_its_first_usage_and_its_range_spans_a_gap():
    years = np.array([*range(1900, 1920), *range(2012, 2024)])
    date = date_change((years > 2000) * 1.0, years, pd.Series(years), least=8, seed=0)
    assert (date.first, date.earliest, date.latest) == (2012, 1919, 2012)
