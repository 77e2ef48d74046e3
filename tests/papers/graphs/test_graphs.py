import io
import zipfile
from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cosine

from lscnb import embed, load_benchmark
from lscnb.corpus.benchmark import JUDGMENT_COLUMNS, Benchmark
from lscnb.corpus.usages import COLUMNS
from lscnb.corpus.wug import write_wug
from lscnb.errors import NotApplicable
from lscnb.papers.evaluation.annotator_scores import score_annotator
from lscnb.papers.graphs import graphs
from lscnb.papers.graphs.annotators import cosine_annotator, judged_pairs, recorded_gpt4


@pytest.fixture
def bench():
    """Usages a and b are earlier and of one sense; c and d are later and of another."""
    rows = [
        ("bank", period, id, f"{id} <bank>", 3, 7)
        for id, period in zip("abcd", "1122", strict=True)
    ]
    ratings = [
        "a b x 4",
        "a b y 0",
        "b a z 3",
        "b a y 4",
        "b c x 1",
        "c d x 4",
        "a d x 2",
        "d d x 4",
    ]
    judgments = [("bank", *rating.split()[:3], float(rating[-1])) for rating in ratings]
    clusters = pd.DataFrame({"lemma": "bank", "id": list("abcd"), "cluster": [0, 0, 1, 1]})
    usages = pd.DataFrame(rows, columns=COLUMNS)
    return Benchmark(
        "en",
        usages,
        pd.DataFrame(judgments, columns=JUDGMENT_COLUMNS),
        clusters,
        pd.Series({"bank": 1.0}),
    )


def test_pairs_are_ordered_and_undecided_is_a_choice(bench):
    assert judged_pairs(bench)["human"].tolist() == [4, 2, 3.5, 1, 4]
    assert judged_pairs(bench, keep_undecided=True)["human"][0] == 2


def test_human_weights_are_medians_around_the_scales_middle(bench):
    edges = graphs.human_graph(bench, "bank").edges()
    assert edges.to_numpy().tolist() == [[0, 1, 1.5], [0, 3, -0.5], [1, 2, -1.5], [2, 3, 1.5]]


def test_separate_pairs_make_no_graph_of_senses(bench):
    """As in the Russian benchmarks, where every usage would seem a sense of its own."""
    unclustered = replace(bench, clusters=bench.clusters[:0])
    assert graphs.human_graph(unclustered, "bank").senses.tolist() == [0, 0, 1, 1]
    separate = replace(unclustered, judgments=bench.judgments.iloc[[4, 6]])
    with pytest.raises(NotApplicable, match="in one pair only"):
        graphs.human_graph(separate, "bank")


def test_a_models_graph_and_its_scores(bench):
    judged = judged_pairs(bench).assign(judgment=[0.9, 0.3, 0.7, 0.1, 1.0])
    by_model = graphs.model_graphs(bench, judged)
    assert by_model["bank"].weights[0, 1] == pytest.approx((0.8 - 0.6) / np.std(judged["judgment"]))
    row = score_annotator(bench, judged, by_model).iloc[0]
    assert row[["score", "ari", "purity", "inverse_purity", "pairs"]].tolist() == [1, 1, 1, 1, 5]


def test_compare_is_used_where_only_pairs_across_periods_were_judged(bench):
    pairs = pd.DataFrame({"lemma": "bank", "identifier1": list("aab"), "identifier2": list("cdc")})
    judged = pairs.assign(human=[1, 2, 3], judgment=[0.1, 0.2, 0.6])
    assert score_annotator(bench, judged, graphs.model_graphs(bench, judged))["score"][
        0
    ] == pytest.approx(-0.3)


def test_an_encoder_judges_by_cosine(bench, model):
    vectors = embed(bench.usages, model)
    own = vectors.of("bank")[:, 1]
    assert cosine_annotator(vectors, 2)(judged_pairs(bench))[1] == pytest.approx(
        1 - cosine(own[0], own[3])
    )


def test_recorded_answers_follow_the_sorted_pairs(bench, tmp_path):
    (tmp_path / "data").mkdir()
    np.save(values := io.BytesIO(), np.array([4.0, 1, 3, 2, 4, 1]))  # ab ad ba bc cd dd
    with zipfile.ZipFile(tmp_path / "data/chatgpt_annotation.zip", "w") as archive:
        archive.writestr("chatgpt_annotation/dwug_en12/bank.npy", values.getvalue())
    assert recorded_gpt4(bench)(judged_pairs(bench)[::-1]).tolist() == [4, 2, 3, 1, 4]


def test_senses_take_the_numbers_of_those_they_overlap(bench):
    gold = graphs.human_graph(bench, "bank")
    assert graphs.matched(gold.with_senses(np.array([1, 1, 0, 2])), gold).senses.tolist() == [
        0,
        0,
        1,
        2,
    ]


def test_the_layout_is_seeded_and_keeps_senses_together(bench):
    gold = graphs.human_graph(replace(bench, clusters=bench.clusters[:0]), "bank")
    places = graphs.layout([gold], seed=1)
    assert places.equals(graphs.layout([gold], seed=1))
    distances = np.linalg.norm(places - places.loc["a"], axis=1)
    assert distances[1] < min(distances[2:])


def test_exports_are_read_by_others(bench, tmp_path):
    judged = judged_pairs(bench).assign(judgment=[0.9, 0.3, 0.7, 0.1, 1.0])
    by_model = graphs.model_graphs(bench, judged)
    graphs.write_graphml(by_model["bank"], tmp_path / "bank.graphml")
    network = nx.read_graphml(tmp_path / "bank.graphml")
    assert network.nodes["c"]["context"] == "c <bank>" and network["b"]["c"]["weight"] < 0
    write_wug(graphs.model_labelled(bench, judged, by_model, "bert"), "out")
    back = load_benchmark("out")
    assert back.judgments["judgment"].tolist() == judged["judgment"].tolist()
    assert back.clusters["cluster"].tolist() == [0, 0, 1, 1] and "model-labelled" in back.note
