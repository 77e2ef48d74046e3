"""Summaries of single words, which the notebook on word2vec now computes in view."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from lscnb.word2vec.neighbours import agreement
from lscnb.word2vec.run_summaries import (
    RANKS as RANKS,
    ROW as ROW,
    change_repeatability as change_repeatability,
    summarise_runs as summarise_runs,
)
from lscnb.word2vec.skipgram import Run, load

# Words reported to have changed in the 20th century, as Kulkarni et al. (2015) list them.
CHANGED_WORDS = [
    "card",
    "sleep",
    "parent",
    "address",
    "gay",
    "mouse",
    "king",
    "checked",
    "check",
    "actually",
    "supposed",
    "guess",
    "cell",
    "headed",
    "ass",
    "mail",
    "toilet",
    "cock",
    "bloody",
    "nice",
    "guy",
]


def word_reliability(runs: Sequence[Run]) -> pd.DataFrame:
    """Each word's r@1 and frequency percentile, for runs on one text."""
    models = [load(run) for run in runs]
    counts = pd.Series(models[0].expandos["count"], index=models[0].index_to_key)
    percentile = np.ceil(counts.rank(method="first", pct=True) * 100).astype(int)
    table = pd.DataFrame({"r@1": agreement(models)[1], "percentile": percentile})
    return table.rename_axis("word").reset_index()


def mean_by(words: pd.DataFrame, column: str) -> pd.DataFrame:
    """The mean r@1 of the words, for each training method and value of a column."""
    means = words.groupby(["training", column])["r@1"].agg(["mean", "size"])
    return means.set_axis(["r@1", "words"], axis=1).reset_index()
