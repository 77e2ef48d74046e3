import numpy as np
import pandas as pd
import pytest
from scipy import stats

from lscnb.papers.evaluation.comparisons import compare, judge_rankings


def cell(words, seed=0, prefix="w"):
    rng = np.random.default_rng(seed)
    gold = rng.random(words)
    scores = {"good": gold + rng.normal(0, 0.1, words), "poor": gold + rng.normal(0, 1, words)}
    return pd.DataFrame({"gold": gold} | scores, index=[f"{prefix}{n}" for n in range(words)])


def gap(*columns, axis=-1):
    good, poor, gold = stats.rankdata(columns, axis=axis)
    return stats.pearsonr(good, gold, axis=axis)[0] - stats.pearsonr(poor, gold, axis=axis)[0]


def test_the_interval_is_scipys_paired_bootstrap():
    table = cell(60)
    columns = table["good"], table["poor"], table["gold"]
    expected = stats.bootstrap(
        columns, gap, paired=True, n_resamples=10_000, method="percentile", rng=1
    ).confidence_interval
    found = compare({("a", "m"): table}, ["good", "poor"]).difference("good", "poor")
    assert found["difference"] == pytest.approx(gap(*columns))
    assert (found["low"], found["high"]) == pytest.approx(tuple(expected), abs=0.03)


def test_a_benchmark_weighs_its_words_however_many_models_ran():
    cells = {("a", "m"): cell(10), ("a", "n"): cell(10, 1), ("b", "m"): cell(30, 2)}
    values = [stats.spearmanr(table["poor"], table["gold"])[0] for table in cells.values()]
    assert compare(cells, ["poor"]).observed["poor"] == pytest.approx(
        np.average(values, weights=[5, 5, 30])
    )


def test_benchmarks_with_the_same_words_are_resampled_together():
    def spread(prefixes):
        cells = {(str(n), "m"): cell(50, prefix=prefix) for n, prefix in enumerate(prefixes)}
        return compare(cells, ["poor"]).resampled["poor"].std()

    assert spread("www") == pytest.approx(spread("w"))
    assert spread("xyz") == pytest.approx(spread("w") / 3**0.5, rel=0.1)


def test_claims_hold_fail_or_are_not_shown():
    cells = {("a", "m"): cell(60).eval("twin = good")}
    pairs = [("good", "poor"), ("poor", "good"), ("good", "twin"), ("good", "absent")]
    assert judge_rankings(cells, pairs)["here"].tolist() == ["holds", "reversed", "not shown"]
