"""Verdicts, senses and sorted usages meet the gold labels of a benchmark."""

from collections.abc import Iterable
from importlib import resources

import pandas as pd

from lscnb.corpus.benchmark import NOISE, Benchmark
from lscnb.errors import NotApplicable
from lscnb.papers.evaluation.results import Result, finished

CHOSEN_ON = ["en", "no12", "no23"]


def stacked(results: Iterable[Result]) -> pd.DataFrame:
    """The results' tables as one, with the columns benchmark and model."""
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


def with_definitions(benchmark: Benchmark) -> tuple[pd.DataFrame, dict[str, dict[str, str]]]:
    """The usages of those gold senses for which lscnb has a definition, and the definitions.

    A language model wrote these, in English, after reading a few usages of each gold sense.
    """
    with resources.files(__package__).joinpath("definitions.csv").open(encoding="utf-8") as file:
        table = pd.read_csv(file).query("benchmark == @benchmark.name")
    if table.empty:
        raise NotApplicable("no definitions were written for this benchmark")
    table["gold"] = "gold " + table["cluster"].astype(str)
    usages = with_gold_senses(benchmark.usages, benchmark).merge(table[["lemma", "gold"]])
    by_word = table.set_index("gold").groupby("lemma")["definition"]
    return usages, {lemma: texts.to_dict() for lemma, texts in by_word}
