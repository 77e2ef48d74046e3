"""Summaries of repeated word2vec runs."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from lscnb.papers.word2vec.analogies import analogy_accuracy
from lscnb.papers.word2vec.neighbours import agreement
from lscnb.papers.word2vec.skipgram import Run, epochs_trained, load, train_all
from lscnb.papers.word2vec.static_change import MEASURES, ranking_agreement, static_change

RANKS = [f"r@{n}" for n in range(1, 6)]
TOP = 50
ROW = ["protocol", "training", "texts"]


def summarise_runs(runs: Sequence[Run], epoch: int | None = None) -> dict[str, float]:
    """r@1 to r@5, and the mean and deviation of analogy accuracy."""
    models = [load(run, epoch) for run in runs]
    shares = agreement(models, range(1, 6))
    accuracies, asked = zip(*map(analogy_accuracy, models), strict=True)
    return dict(zip(RANKS, shares.mean(), strict=True)) | {
        "accuracy": float(np.mean(accuracies)),
        "deviation": float(np.std(accuracies, ddof=1)),
        "questions": round(np.mean(asked)),
        "words": len(shares),
        "epochs": epoch or max(map(epochs_trained, runs)),
    }


def reliability_by_word(runs: Mapping[str, Sequence[Run]]) -> pd.DataFrame:
    """Give each word's r@1 and frequency percentile, for the runs of each training method."""
    tables = []
    for method, replicates in runs.items():
        models = [load(run) for run in replicates]
        counts = pd.Series(models[0].expandos["count"], models[0].index_to_key)
        percentile = np.ceil(counts.rank(method="first", pct=True) * 100).astype(int)
        table = pd.DataFrame({"r@1": agreement(models)[1], "percentile": percentile})
        tables.append(table.reset_index(names="word").assign(training=method))
    return pd.concat(tables)


def mean_reliability(words: pd.DataFrame, column: str) -> pd.DataFrame:
    """Average the table of `reliability_by_word` for each method and value of a column.

    Examples
    --------
    >>> words = pd.DataFrame({"training": "negative", "percentile": [1, 1, 2], "r@1": [0, 1, 1]})
    >>> mean_reliability(words, "percentile")["r@1"].tolist()
    [0.5, 1.0]
    """
    means = words.groupby(["training", column])["r@1"].agg(**{"r@1": "mean", "words": "size"})
    return means.reset_index()


def summarise_each(
    runs: Mapping[tuple, Sequence[Run]], columns: Sequence[str], workers: int | None = None
) -> pd.DataFrame:
    """Train groups of runs, and give a row of `summarise_runs` for each, with its key in front."""
    train_all([run for group in runs.values() for run in group], workers)
    return pd.DataFrame(
        dict(zip(columns, key, strict=True)) | summarise_runs(group) for key, group in runs.items()
    )


def change_repeatability(
    runs: Mapping[tuple[str, str, int], Sequence[Run]], min_count: int, workers: int | None = None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """How well change rankings repeat across replicates; and each word's mean Procrustes distance.

    `runs` is keyed by method, periods ("real" or "shuffled") and side (0 earlier, 1 later).
    """
    train_all([run for group in runs.values() for run in group], workers)
    rows, distances = [], {}
    for method, periods in dict.fromkeys(key[:2] for key in runs):
        earlier, (first, *rest) = runs[method, periods, 0], runs[method, periods, 1]
        # An earlier model is paired with a later one of another seed, so that they start apart.
        pairs = zip(earlier, [*rest, first], strict=True)
        scores = [static_change(load(a), load(b), min_count) for a, b in pairs]
        mean = pd.concat(scores).groupby("word").mean()
        distances[method, periods] = mean["procrustes"]
        for measure, label in MEASURES.items():
            repeats = ranking_agreement([run_scores[measure] for run_scores in scores], TOP)
            with_count = mean[measure].corr(mean["count"], method="spearman")
            rows.append(
                (method, label, periods, len(mean), mean[measure].mean(), *repeats, with_count)
            )
    columns = ["training", "measure", "periods", "words", "mean score", "Spearman of runs"]
    table = pd.DataFrame(rows, columns=[*columns, f"top {TOP} in all runs", "Spearman with count"])
    words = pd.concat(distances, names=["training", "periods"]).unstack("periods").dropna()
    return table, words.round(4).reset_index()
