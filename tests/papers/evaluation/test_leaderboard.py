import pandas as pd
import pytest

from lscnb.corpus.benchmark import Benchmark
from lscnb.papers.evaluation import binary_change, split_words, with_best_layer

WORDS = [*"abcdefgh"]
RISING = pd.Series(range(8), WORDS, dtype=float)
TABLES = {name: pd.DataFrame({"gold": RISING, "mine": RISING}) for name in ("one", "two")}


def test_no_word_is_both_chosen_on_and_reported_on():
    choosing, reporting = split_words(TABLES, ["one", "half"])
    assert len(choosing["one"]) == 8 and list(reporting) == ["two"]
    assert sorted([*choosing["two"].index, *reporting["two"].index]) == WORDS
    assert len(reporting["two"]) == 4


def test_a_layer_is_chosen_without_the_reported_words():
    sweeps = {
        "one": pd.DataFrame({"1": RISING, "2": -RISING}),
        "two": pd.DataFrame({"1": -RISING, "2": RISING}),
    }
    tables = with_best_layer(TABLES, "mine", sweeps, {"one": TABLES["one"]})
    assert tables["two"]["mine, layer 1"].tolist() == (-RISING).tolist()


def test_so_is_a_threshold(usages):
    """Two words changed where it is chosen, so two are flagged where four changed."""
    benchmarks = {
        name: Benchmark(name, usages, binary=(first <= RISING).astype(int))
        for name, first in (("one", 6), ("two", 4))
    }
    choosing, reporting = split_words(TABLES, ["one"])
    row = binary_change(reporting, choosing, benchmarks).iloc[0]
    assert (row["accuracy"], row["F1"]) == pytest.approx((6 / 8, 2 / 3))
