import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st
from scipy import stats

from lscnb import load_benchmark, write_table
from lscnb.corpus.benchmark import JUDGMENT_COLUMNS, Benchmark
from lscnb.errors import InputWarning, Unavailable, UndefinedResultWarning
from lscnb.papers.benchmarks.catalogue import BENCHMARKS
from lscnb.papers.evaluation import layer_choice
from lscnb.papers.evaluation.published import (
    averages,
    beside_published,
    periti_tahmasebi,
    published_means,
    update_results,
)
from lscnb.papers.evaluation.results import COMPUTED, Result
from lscnb.papers.evaluation.statistics import (
    beside_gold,
    human_agreement,
    purity,
    spearman,
    spearman_interval,
)
from lscnb.report.index import write_index


@given(st.integers(0, 10**6))
def test_spearman_with_ties_equals_scipys(seed):
    a, b = np.random.default_rng(seed).integers(6, size=(2, 30))
    assert spearman(a, b) == pytest.approx(stats.spearmanr(a, b)[0])


def test_the_interval_is_scipys_percentile_bootstrap():
    a, noise = np.random.default_rng(0).normal(size=(2, 40))
    options = {"paired": True, "method": "percentile", "n_resamples": 2000, "rng": 1}
    expected = stats.bootstrap((a, a + noise), lambda x, y: stats.spearmanr(x, y)[0], **options)
    assert spearman_interval(a, a + noise) == pytest.approx(
        tuple(expected.confidence_interval), abs=0.03
    )


def test_an_undefined_correlation_warns():
    with pytest.warns(UndefinedResultWarning):
        assert np.isnan(spearman([1, 1, 1], [1, 2, 3]))


def test_only_words_with_both_scores_are_evaluated(usages):
    bench = Benchmark("b", usages, gold=pd.Series({"b": 2.0, "c": 3.0}))
    with pytest.warns(InputWarning, match="evaluated on 1 word.* a, c"):
        table = beside_gold(pd.Series({"a": 0.1, "b": 0.2}, name="score"), bench)
    assert table.to_dict("records") == [{"lemma": "b", "gold": 2.0, "score": 0.2}]


def test_purity_and_its_inverse():
    found, gold = [0, 0, 0, 0], [0, 0, 1, 2]
    assert (purity(found, gold), purity(gold, found)) == (0.5, 1)


def test_alpha_on_krippendorffs_own_example(usages):
    """The four coders and twelve units of "Computing Krippendorff's Alpha-Reliability" (2011)."""
    coders = ["123321412000", "123322412503", "033323422510", "123324412510"]
    rows = [
        ("w", "u", f"v{unit}", coder, int(r))
        for coder, own in enumerate(coders)
        for unit, r in enumerate(own)
    ]
    judgments = pd.DataFrame(rows, columns=JUDGMENT_COLUMNS)
    assert human_agreement(Benchmark("b", usages, judgments)) == pytest.approx(0.815, abs=0.001)
    with pytest.raises(Unavailable):
        human_agreement(Benchmark("b", usages, judgments.assign(annotator="unknown")))


def test_alpha_on_the_released_english_data(released):
    assert human_agreement(load_benchmark("en", noise=True)) == pytest.approx(0.633, abs=0.001)


def cells(rows):
    table = pd.DataFrame(rows, columns=["benchmark", "value", "words"])
    return beside_published(table.assign(model="mbert", measure="apd", layers="last"), 1)


def test_averages_cover_the_same_benchmarks_on_both_sides():
    mean = averages(
        cells([("en", 0.5, 46), ("zh", 0.1, 40), ("es", 0.9, 20), ("de", np.nan, 0)])
    ).iloc[0]
    assert mean["covers"] == "en zh"
    assert mean["value"] == pytest.approx((0.5 * 46 + 0.1 * 40) / 86)
    assert mean["published"] == pytest.approx((0.363 * 46 + 0.689 * 40) / 86)


def test_a_partial_copy_stays_out_even_where_it_has_all_the_words():
    """The Spanish copy has judgments of all 100 words, and gold scores of 20."""
    rows = [("en", "wic", 46), ("en", "gcd", 46), ("es", "wic", 100), ("es", "gcd", 20)]
    table = pd.DataFrame(rows, columns=["benchmark", "measure", "words"])
    table = beside_published(table.assign(model="mbert", layers="last", value=0.5), 2)
    assert table["published"].notna().all() and averages(table)["covers"].tolist() == ["en", "en"]


def test_the_index_counts_no_match_on_other_words(tmp_path):
    table = cells([("en", 0.363, 46), ("zh", 0.669, 40), ("de", 0.9, 50), ("es", 0.341, 20)])
    update_results(tmp_path / "results.csv", table, 1)
    write_table(table, tmp_path / "tables/periti-table-1.csv")
    write_index(tmp_path)
    assert "| 1 | APD | 43 | 4 | 3 | 1 | 2 |" in (tmp_path / "README.md").read_text()


def test_the_index_of_a_run_that_could_compute_nothing(tmp_path):
    update_results(tmp_path / "results.csv", cells([("en", np.nan, 0)]), 1)
    write_index(tmp_path)
    assert "| 1 | APD | 43 | 0 | 0 | 0 | 0 |" in (tmp_path / "README.md").read_text()


def test_results_accumulate_and_partial_averages_stay_out(tmp_path):
    path = tmp_path / "results.csv"
    update_results(path, cells([("en", 0.5, 46), ("zh", 0.2, 40)]), 1)
    update_results(path, cells([("en", np.nan, 0), ("zh", 0.1, 40), ("planted", 1, 16)]), 1)
    assert path.read_text().split() == [
        "table,benchmark,model,measure,layers,value",
        "1,en,mbert,apd,last,0.5000",
        "1,zh,mbert,apd,last,0.1000",
    ]


def test_the_papers_own_average_follows_from_its_cells():
    row = periti_tahmasebi(1).query("model == 'mbert' and measure == 'apd'").set_index("benchmark")
    mean = averages(cells([(n, row["published"][n], e.targets) for n, e in BENCHMARKS.items()]))
    assert mean["value"][0] == pytest.approx(row["published"]["avg"], abs=0.001)


def test_a_choice_is_made_on_other_languages_only():
    def sweep(benchmark, first, second):
        table = {
            "layers": ["12", "sum:1,2", "sum:1,3"],
            "spearman": [0.1, first, second],
            "words": 40,
        }
        return Result(benchmark, "mbert", "apd", pd.DataFrame(table), COMPUTED)

    worth = layer_choice.worth_of_choosing(
        [sweep("no12", 0.9, 0.3), sweep("no23", 0.9, 0), sweep("zh", 0.2, 0.4)], []
    )
    assert worth.iloc[0][["best on the test words", "chosen on", "held-out score"]].tolist() == [
        0.9,
        "zh",
        0.3,
    ]


def test_choosing_among_noise_is_worth_little_on_other_words(usages):
    rng = np.random.default_rng(0)
    scores = pd.DataFrame(rng.random((60, 301)), columns=["12", *(f"sum:{n}" for n in range(300))])
    bench = Benchmark("b", usages, gold=scores["12"])
    held_out = layer_choice.choose_on_other_words(scores, bench).iloc[0]
    assert layer_choice.combined(layer_choice.correlations(scores, bench)).max() > 0.3
    assert abs(held_out["chosen"]) < 0.15 and held_out["last"] == pytest.approx(1)


def test_published_means_weight_benchmarks_by_words_and_need_both_measures_run():
    rows = [
        ("en", "bert", 30, 0.5, 0.2, 0.1),
        ("en", "mbert", 30, 0.5, 0.4, 0.3),
        ("de", "bert", 10, 0.5, 0.7, 0.8),
        ("de", "xl-lexeme", 10, None, 0.9, 0.9),
    ]
    keys = ["benchmark", "model", "words", "value"]
    wide = pd.DataFrame(rows, columns=[*keys, "apd", "prt"])
    cells = wide.melt(keys, var_name="measure", value_name="published")
    expected = [(30 * 0.3 + 10 * 0.7) / 40, (30 * 0.2 + 10 * 0.8) / 40]
    assert published_means(cells, ["apd", "prt"]).tolist() == pytest.approx(expected)
    assert published_means(cells, ["apd", "widid"]).empty
