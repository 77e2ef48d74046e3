"""Scores that the notebooks on validation and on one's own method now compute in view."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from sklearn.metrics import accuracy_score, adjusted_rand_score, f1_score

from lscnb.data.benchmark import Benchmark
from lscnb.errors import NotApplicable
from lscnb.evaluation.leaderboard import Tables, _systems
from lscnb.evaluation.validation_scores import with_gold_senses

USUAL_THRESHOLD = 0.5  # standard deviations above a system's mean score


THRESHOLDS = np.arange(-10, 21) / 10


def split_for_choosing(
    tables: Tables, choose_on: Sequence[str], seed: int
) -> tuple[Tables, Tables]:
    """The words for choosing, and those for reporting. "half" splits each benchmark at random."""
    choosing, reporting = {}, {}
    for name, table in tables.items():
        if name in choose_on:
            choosing[name] = table
        elif "half" in choose_on:
            choosing[name] = table.sample(frac=0.5, random_state=seed).sort_index()
            reporting[name] = table.drop(choosing[name].index)
        else:
            reporting[name] = table
    if not reporting:
        raise NotApplicable("all the benchmarks are for choosing, and none is left to report on")
    return choosing, reporting


def _calls(table: pd.DataFrame, system: str, changed: pd.Series) -> pd.DataFrame:
    scores = table[system]
    standardised = (scores - scores.mean()) / scores.std()
    return pd.DataFrame({"z": standardised, "changed": changed}).dropna()


def binary_scores(
    choosing: Tables, reporting: Tables, gold: Mapping[str, pd.Series]
) -> pd.DataFrame:
    """Accuracy and F1 of calling a word changed if its score is high among its benchmark's.

    The threshold is the one with the best F1 on the words for choosing, if they have `gold` labels.
    """

    def calls(tables: Tables, system: str) -> dict[str, pd.DataFrame]:
        labelled = (name for name, table in tables.items() if system in table and len(gold[name]))
        return {name: _calls(tables[name], system, gold[name]) for name in labelled}

    def f1(own: pd.DataFrame, threshold: float) -> float:
        return f1_score(own["changed"] == 1, own["z"] > threshold, zero_division=0)

    rows = []
    for system in _systems(reporting):
        threshold = USUAL_THRESHOLD
        if known := calls(choosing, system):
            pooled = pd.concat(known.values())
            threshold = THRESHOLDS[np.argmax([f1(pooled, value) for value in THRESHOLDS])]
        for name, own in calls(reporting, system).items():
            accuracy = accuracy_score(own["changed"] == 1, own["z"] > threshold)
            rows.append((system, name, threshold, accuracy, f1(own, threshold)))
    return pd.DataFrame(rows, columns=["system", "benchmark", "threshold", "accuracy", "F1"])


FEWEST_OF_A_SENSE = 8


def score_senses(usages: pd.DataFrame, benchmark: Benchmark) -> pd.DataFrame:
    """Each word's adjusted Rand index, beside that of putting all its usages in one sense."""
    rows = [
        (lemma, *(adjusted_rand_score(own["gold"], s) for s in (own["sense"], np.zeros(len(own)))))
        for lemma, own in with_gold_senses(usages, benchmark).groupby("lemma")
    ]
    return pd.DataFrame(rows, columns=["lemma", "ARI", "ARI of one sense"])


def with_few_labels(benchmark: Benchmark, labels: int, seed: int = 0) -> pd.DataFrame:
    """Usages with their `gold` sense, and with `sense` filled in for a few of each.

    Only senses with at least eight usages are kept, and only words with two such senses.
    """
    usages = with_gold_senses(benchmark.usages, benchmark)
    usages = usages[usages.groupby(["lemma", "gold"])["id"].transform("size") >= FEWEST_OF_A_SENSE]
    usages = usages[usages.groupby("lemma")["gold"].transform("nunique") > 1]
    if usages.empty:
        raise NotApplicable(f"no word of {benchmark.name} has two senses of some size")
    turn = usages.sample(frac=1, random_state=seed).groupby(["lemma", "gold"]).cumcount()
    return usages.assign(sense=usages["gold"].where(turn < labels, ""))


def score_sorting(usages: pd.DataFrame) -> pd.Series:
    """The balanced accuracy of the unlabelled usages' `sense`, averaged over words; and chance."""
    tested = usages[~usages["labelled"]]
    recall = (tested["sense"] == tested["gold"]).groupby([tested["lemma"], tested["gold"]]).mean()
    words = recall.groupby("lemma")
    return pd.Series(
        {"words": len(words), "accuracy": words.mean().mean(), "chance": (1 / words.size()).mean()}
    )
