"""Verdicts, senses and sorted usages meet the gold labels of a benchmark."""

from collections.abc import Iterable
from importlib import resources

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

from lscnb.data.benchmark import NOISE, Benchmark
from lscnb.errors import NotApplicable
from lscnb.evaluation.results import Result, finished

CHOSEN_ON = ["en", "no12", "no23"]
FEWEST_OF_A_SENSE = 8


def stacked(results: Iterable[Result]) -> pd.DataFrame:
    """The results' tables as one, with the columns benchmark and model.

    Examples
    --------
    >>> stacked(results)["benchmark"].value_counts().to_dict()
    {'toy': 8}
    """
    tables = [t.assign(benchmark=r.benchmark, model=r.model) for r, t in finished(results)]
    if not tables:
        raise NotApplicable("no selected benchmark and model gave a result for it")
    table = pd.concat(tables, ignore_index=True)
    return table[["benchmark", "model", *table.columns.drop(["benchmark", "model"])]]


def error_rates(words: pd.DataFrame) -> pd.Series:
    """From a row per word, with our `verdict` and whether it `changed` by the gold labels.

    Examples
    --------
    >>> words = pd.DataFrame({"verdict": ["changed"] * 2 + ["no evidence"] * 2})
    >>> error_rates(words.assign(changed=[1, 1, 1, 0])).round(2).to_dict()
    {'changed': 3.0, 'stable': 1.0, 'found': 0.67, 'false alarms': 0.0, 'precision': 1.0}
    """
    flagged, changed = words["verdict"] == "changed", words["changed"] == 1
    rates = {
        "changed": changed.sum(),
        "stable": (~changed).sum(),
        "found": flagged[changed].mean(),
        "false alarms": flagged[~changed].mean(),
        "precision": changed[flagged].mean(),
    }
    return pd.Series(rates)


def with_gold_senses(usages: pd.DataFrame, benchmark: Benchmark) -> pd.DataFrame:
    """Those of the usages that have a gold sense, with that in the column `gold`."""
    clusters = benchmark.clusters[benchmark.clusters["cluster"] != NOISE]
    if clusters.empty:
        raise NotApplicable(f"{benchmark.name} has no gold senses")
    gold = clusters.assign(gold="gold " + clusters["cluster"].astype(str))
    return usages.merge(gold[["lemma", "id", "gold"]], on=["lemma", "id"])


def score_senses(usages: pd.DataFrame, benchmark: Benchmark) -> pd.DataFrame:
    """Each word's adjusted Rand index, beside that of putting all its usages in one sense.

    Examples
    --------
    >>> score_senses(graph.usages, benchmark)[["ARI", "ARI of one sense"]]
       ARI  ARI of one sense
    0  1.0               0.0
    """
    rows = [
        (lemma, *(adjusted_rand_score(own["gold"], s) for s in (own["sense"], np.zeros(len(own)))))
        for lemma, own in with_gold_senses(usages, benchmark).groupby("lemma")
    ]
    return pd.DataFrame(rows, columns=["lemma", "ARI", "ARI of one sense"])


def with_few_labels(benchmark: Benchmark, labels: int, seed: int = 0) -> pd.DataFrame:
    """Usages with their `gold` sense, and with `sense` filled in for a few of each.

    Only senses with at least eight usages are kept, and only words with two such senses.

    Examples
    --------
    >>> usages = with_few_labels(lscnb.load_benchmark("planted"), 3)
    >>> set(usages[usages["sense"] != ""].groupby(["lemma", "sense"]).size())
    {3}
    """
    usages = with_gold_senses(benchmark.usages, benchmark)
    usages = usages[usages.groupby(["lemma", "gold"])["id"].transform("size") >= FEWEST_OF_A_SENSE]
    usages = usages[usages.groupby("lemma")["gold"].transform("nunique") > 1]
    if usages.empty:
        raise NotApplicable(f"no word of {benchmark.name} has two senses of some size")
    turn = usages.sample(frac=1, random_state=seed).groupby(["lemma", "gold"]).cumcount()
    return usages.assign(sense=usages["gold"].where(turn < labels, ""))


def score_sorting(usages: pd.DataFrame) -> pd.Series:
    """The balanced accuracy of the unlabelled usages' `sense`, averaged over words; and chance.

    Examples
    --------
    >>> usages = pd.DataFrame({"gold": list("aaab"), "sense": "a", "lemma": "x", "labelled": False})
    >>> score_sorting(usages).to_dict()
    {'words': 1.0, 'accuracy': 0.5, 'chance': 0.5}
    """
    tested = usages[~usages["labelled"]]
    recall = (tested["sense"] == tested["gold"]).groupby([tested["lemma"], tested["gold"]]).mean()
    words = recall.groupby("lemma")
    return pd.Series(
        {"words": len(words), "accuracy": words.mean().mean(), "chance": (1 / words.size()).mean()}
    )


def with_definitions(benchmark: Benchmark) -> tuple[pd.DataFrame, dict[str, dict[str, str]]]:
    """The usages of those gold senses for which lscnb has a definition, and the definitions.

    A language model wrote these, in English, after reading a few usages of each gold sense.

    Examples
    --------
    >>> with_definitions(benchmark)
    Traceback (most recent call last):
    lscnb.errors.NotApplicable: no definitions were written for this benchmark
    """
    with resources.files(__package__).joinpath("definitions.csv").open(encoding="utf-8") as file:
        table = pd.read_csv(file).query("benchmark == @benchmark.name")
    if table.empty:
        raise NotApplicable("no definitions were written for this benchmark")
    table["gold"] = "gold " + table["cluster"].astype(str)
    usages = with_gold_senses(benchmark.usages, benchmark).merge(table[["lemma", "gold"]])
    by_word = table.set_index("gold").groupby("lemma")["definition"]
    return usages, {lemma: own.to_dict() for lemma, own in by_word}
