"""The assistant's recorded senses, scored like the other annotators."""

import numpy as np
import pandas as pd
import pytest

import lscnb
from lscnb.corpus.benchmark import Benchmark
from lscnb.papers import evaluation, graphs


def test_on_a_sample_only_its_usages_and_their_pairs_count(usages):
    """Bank changed wholly, and the annotator errs only on usages outside the sample."""
    gold = np.where((usages["lemma"] == "bank") & (usages["period"] == "2000"), 2, 1)
    truth = usages[["lemma", "id"]].assign(sense=gold)
    pairs = truth.merge(truth, on="lemma", suffixes=("1", "2")).query("id1 < id2")
    pairs = pairs.rename(columns={"id1": "identifier1", "id2": "identifier2"})
    pairs["human"] = np.where(pairs["sense1"] == pairs["sense2"], 4, 1)
    clusters = truth.rename(columns={"sense": "cluster"})
    scores = pd.Series({"bank": 1.0, "stock": 0.0, "post": 0.0})
    benchmark = Benchmark("toy", usages, clusters=clusters, gold=scores)

    is_sampled = usages["id"].str.fullmatch(r".*-[0-3]")
    senses = truth.assign(sense=truth["sense"].where(is_sampled, 9))
    judged = pairs.assign(judgment=graphs.sense_annotator(senses)(pairs))
    sorted_graphs = graphs.sorted_graphs(benchmark, senses)

    table = evaluation.score_on_sample(benchmark, judged, sorted_graphs, truth[is_sampled])
    assert table["pairs"].tolist() == [8 * 7 / 2] * 3
    assert table["ari"].tolist() == [1] * 3 and table["wic"].tolist() == pytest.approx([1] * 3)
    assert table.set_index("lemma")["score"].to_dict() == pytest.approx(scores.to_dict())
    assert evaluation.score_annotator(benchmark, judged, sorted_graphs)["ari"].max() < 1


@pytest.mark.filterwarnings("ignore::lscnb.LscnbWarning")
def test_the_recorded_senses_are_of_24_usages_from_each_period_of_each_word(released):
    benchmark = lscnb.load_benchmark("en")
    senses = graphs.recorded_assistant(benchmark)
    sizes = benchmark.usages.merge(senses).groupby(["lemma", "period"]).size()
    assert sizes.tolist() == [24] * 2 * 46
