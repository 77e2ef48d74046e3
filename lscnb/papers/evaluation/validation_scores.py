"""Scores verdicts, senses and sorted usages against the gold labels of a benchmark."""

from collections.abc import Iterable
from importlib import resources

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

from lscnb.corpus.benchmark import NOISE, Benchmark
from lscnb.errors import NotApplicable
from lscnb.papers.benchmarks.catalogue import CHOSEN_ON, PLANTED
from lscnb.papers.evaluation.published import averages, periti_tahmasebi
from lscnb.papers.evaluation.results import Result, finished

FEWEST_USAGES = 8  # of a gold sense that is sorted from labels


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


def error_table(verdicts: pd.DataFrame) -> pd.DataFrame:
    """Give `error_rates` for each model and benchmark.

    Where several benchmarks were judged by people, further rows pool those that the settings were
    chosen on, and the others.
    """
    by_people = verdicts[verdicts["benchmark"] != PLANTED]
    parts = np.where(by_people["benchmark"].isin(CHOSEN_ON), "all chosen on", "all others")
    if by_people["benchmark"].nunique() > 1:
        verdicts = pd.concat([verdicts, by_people.assign(benchmark=parts)])
    rates = verdicts.groupby(["model", "benchmark"], sort=False).apply(error_rates)
    return rates.astype({"changed": int, "stable": int}).reset_index()


def with_gold_senses(usages: pd.DataFrame, benchmark: Benchmark) -> pd.DataFrame:
    """Those of the usages that have a gold sense, with that in the column `gold`."""
    clusters = benchmark.clusters[benchmark.clusters["cluster"] != NOISE]
    if clusters.empty:
        raise NotApplicable(f"{benchmark.name} has no gold senses")
    gold = clusters.assign(gold="gold " + clusters["cluster"].astype(str))
    return usages.merge(gold[["lemma", "id", "gold"]], on=["lemma", "id"])


def sense_agreement(usages: pd.DataFrame, benchmark: Benchmark) -> pd.DataFrame:
    """Give each word's ARI between the column `sense` and gold, and that of one sense for all."""
    words = with_gold_senses(usages, benchmark).assign(one="1").groupby("lemma")
    rows = [
        (lemma, *(adjusted_rand_score(word["gold"], word[column]) for column in ("sense", "one")))
        for lemma, word in words
    ]
    return pd.DataFrame(rows, columns=["lemma", "ARI", "ARI of one sense"])


def with_few_labels(benchmark: Benchmark, labels: int, seed: int = 0) -> pd.DataFrame:
    """Take the words with two sizeable gold senses, and fill in `sense` for a few of each."""
    every = with_gold_senses(benchmark.usages, benchmark)
    large = every[every.groupby(["lemma", "gold"])["id"].transform("size") >= FEWEST_USAGES]
    kept = large[large.groupby("lemma")["gold"].transform("nunique") > 1]
    if kept.empty:
        raise NotApplicable(f"no word of {benchmark.name} has two senses of some size")
    turn = kept.sample(frac=1, random_state=seed).groupby(["lemma", "gold"]).cumcount()
    return kept.assign(sense=kept["gold"].where(turn < labels, ""))


def score_sorting(usages: pd.DataFrame) -> pd.Series:
    """Give the balanced accuracy of `assign_senses` on the usages that had no label, and chance.

    Examples
    --------
    >>> usages = pd.DataFrame({"lemma": "car", "gold": [*"aaab"], "sense": "a", "labelled": False})
    >>> score_sorting(usages).to_dict()
    {'words': 1.0, 'accuracy': 0.5, 'chance': 0.5}
    """
    tested = usages.query("not labelled").eval("is_right = sense == gold")
    recalls = tested.groupby(["lemma", "gold"])["is_right"].mean().groupby("lemma")
    accuracy, chance = recalls.mean().mean(), (1 / recalls.size()).mean()
    return pd.Series({"words": len(recalls), "accuracy": accuracy, "chance": chance})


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


def beside_xl_lexeme(cells: pd.DataFrame) -> pd.DataFrame:
    """Average each model's APD cells: on the benchmarks chosen on, on the others, and on all.

    XL-LEXEME's published values are averaged over the same benchmarks.
    """
    rival = periti_tahmasebi(1).query("model == 'xl-lexeme' and measure == 'apd'")

    def average(part: pd.DataFrame) -> pd.DataFrame:
        ours = averages(part.assign(published=np.nan)).rename(columns={"value": "ours"})
        theirs = averages(part.drop(columns="published").merge(rival[["benchmark", "published"]]))
        published = ours["model"].map(theirs.set_index("model")["published"])
        return ours.assign(**{"XL-LEXEME, published": published})

    is_chosen_on = cells["benchmark"].isin(CHOSEN_ON)
    parts = {"chosen on": cells[is_chosen_on], "the others": cells[~is_chosen_on], "all": cells}
    table = pd.concat({name: average(part) for name, part in parts.items()}, names=["benchmarks"])
    columns = ["model", "benchmarks", "covers", "words", "ours", "XL-LEXEME, published"]
    return table.reset_index().infer_objects()[columns]
