import numpy as np
import pandas as pd
import pytest
from scipy.stats import fisher_exact

from lscnb.discovery.breaks import find_break


def usages_with(*periods):
    """Each argument spells one period's senses."""
    rows = [(number, sense) for number, senses in enumerate(periods) for sense in senses]
    table = pd.DataFrame(rows, columns=["period", "sense"])
    return table.assign(period=pd.Categorical(table["period"], ordered=True))


def search(usages, documents=None):
    documents = pd.Series(usages.index if documents is None else documents)
    return find_break(usages, documents, ["a", "b"], least=8, seed=0)


def test_with_two_periods_it_is_fishers_exact_test():
    found = search(usages_with("a" * 14 + "b" * 6, "a" * 7 + "b" * 13))
    assert found.p["b"] == pytest.approx(fisher_exact([[14, 6], [7, 13]]).pvalue, abs=0.01)


def test_the_break_is_where_the_sense_arrives():
    found = search(usages_with(*["a" * 10] * 3, *["a" * 3 + "b" * 7] * 2))
    assert found.period == "3" and found.agreement > 0.9 and found.p["b"] < 0.001


def test_one_documents_usages_are_one_witness():
    usages = usages_with("a" * 40, "a" * 20 + "b" * 20)
    assert search(usages).p["b"] < 0.001
    assert search(usages, usages.index // 20).p["b"] == 1


def test_too_few_usages_on_a_side_give_no_break():
    assert search(usages_with("a" * 7, "b" * 50)) is None


def test_senses_that_follow_documents_and_not_time_pass_at_the_stated_rate(monkeypatch):
    monkeypatch.setattr("lscnb.discovery.breaks.PERMUTATIONS", 199)
    rng, passed = np.random.default_rng(0), 0
    for _ in range(100):
        documents = [sense * 5 for sense in rng.choice(["a", "b"], size=24)]
        usages = usages_with(*("".join(documents[first::4]) for first in range(4)))
        passed += search(usages, usages.index // 5).p.min() <= 0.05
    assert passed <= 9
