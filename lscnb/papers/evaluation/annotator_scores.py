"""How well an annotator's judgments, senses and change scores agree with people's."""

import math
from collections.abc import Iterable

import pandas as pd
from sklearn.metrics import adjusted_rand_score

from lscnb.corpus.benchmark import Benchmark
from lscnb.measures.graded import jsd
from lscnb.papers.evaluation.results import NOT_RUN, Result, summarise, with_values
from lscnb.papers.evaluation.statistics import purity, spearman
from lscnb.papers.graphs.annotators import pairs_within
from lscnb.papers.graphs.graphs import UsageGraph, gold_senses
from lscnb.text.periods import period_sides

RECORDED_GPT4, HUMANS = "gpt-4", "human-agreement"
RECORDED_ASSISTANT = "assistant"

# "wsi_purity" is the paper's name for its column, which holds inverse purity.
_SENSE_MEASURES = {"wsi_ari": "ari", "wsi_purity": "inverse_purity", "wsi_true_purity": "purity"}


def score_annotator(
    benchmark: Benchmark, judged: pd.DataFrame, graphs: dict[str, UsageGraph]
) -> pd.DataFrame:
    """A row per word. `wic` is pooled over the whole benchmark, and so the same in every row.

    The change `score` is the Jensen-Shannon distance of the periods' senses. Where people judged
    only pairs across periods, as in Russian, it is minus the mean judgment of those (COMPARE).

    Examples
    --------
    >>> graphs = lscnb.papers.graphs.model_graphs(benchmark, judged, workers=1)
    >>> round(score_annotator(benchmark, judged, graphs)["wic"].mean().item(), 3)
    1.0
    """
    usages = benchmark.usages
    side = period_sides(usages).set_axis(pd.MultiIndex.from_frame(usages[["lemma", "id"]]))
    first, second = (
        side.reindex(pd.MultiIndex.from_frame(judged[["lemma", column]])).to_numpy()
        for column in ("identifier1", "identifier2")
    )
    compare = judged[(first + second == 1)].groupby("lemma")["judgment"].mean()
    only_across = (first != second).all()
    rows = []
    for lemma, graph in graphs.items():
        own_side, senses = side[lemma][graph.usages["id"]].to_numpy(), graph.senses
        earlier, later = senses[own_side == 0], senses[own_side == 1]
        change = jsd(earlier, later) if len(earlier) and len(later) else math.nan
        row = {"lemma": lemma, "score": -compare.get(lemma, math.nan) if only_across else change}
        if (gold := gold_senses(benchmark, graph.usages)) is not None:
            row["ari"] = adjusted_rand_score(gold, senses)
            row["purity"], row["inverse_purity"] = purity(senses, gold), purity(gold, senses)
        rows.append(row | {"senses": senses.max() + 1})
    table = pd.DataFrame(rows, columns=["lemma", "score", "senses", *_SENSE_MEASURES.values()])
    return table.assign(
        gold=table["lemma"].map(benchmark.gold),
        pairs=table["lemma"].map(judged["lemma"].value_counts()),
        wic=spearman(judged["judgment"], judged["human"]),
    )


def score_on_sample(
    benchmark: Benchmark, judged: pd.DataFrame, graphs: dict[str, UsageGraph], sample: pd.DataFrame
) -> pd.DataFrame:
    """Do `score_annotator` on only the usages of a table of lemma and id, and their pairs."""
    words = sample.groupby("lemma")["id"]
    parts = {lemma: graphs[lemma].among(ids) for lemma, ids in words if lemma in graphs}
    return score_annotator(benchmark, pairs_within(judged, sample), parts)


def annotator_cells(
    results: Iterable[Result], layers: str, encoders: Iterable[str]
) -> pd.DataFrame:
    """The cells of Table 2. Only `encoders` have layers."""

    def summary(table: pd.DataFrame) -> list[dict]:
        words = {"words": len(table), "pairs": table["pairs"].sum()}
        cells = [{"measure": "wic", "value": table["wic"].iloc[0]} | words]
        for measure, column in _SENSE_MEASURES.items():
            lacking = {"status": NOT_RUN, "reason": "the benchmark has no gold clusters"}
            value = {"value": table[column].mean(), "words": table[column].count()}
            cells.append({"measure": measure} | (value if table[column].count() else lacking))
        scored = table.dropna(subset=["score", "gold"])
        if scored.empty:
            return [
                *cells,
                {"measure": "gcd", "status": NOT_RUN, "reason": "there are no gold scores"},
            ]
        value = {"value": spearman(scored["score"], scored["gold"]), "words": len(scored)}
        return [*cells, {"measure": "gcd"} | value]

    blanks = [{"measure": measure, "layers": ""} for measure in ("wic", *_SENSE_MEASURES, "gcd")]
    cells = summarise(results, lambda table: [{"layers": ""} | c for c in summary(table)], blanks)
    return cells.assign(layers=cells["model"].isin(list(encoders)).map({True: layers, False: ""}))


def annotator_table(results: Iterable[Result]) -> pd.DataFrame:
    """Give a row for each annotator of one benchmark, with its pairs and its scores."""
    cells = with_values(annotator_cells(results, "", []))
    table = cells.pivot_table("value", "model", "measure", sort=False).rename_axis(columns=None)
    table.insert(0, "pairs", cells.groupby("model")["pairs"].max().astype(int))
    return table.reset_index()


def agreement_cells(results: Iterable[Result]) -> pd.DataFrame:
    """Table 2's row for the people, from tables of `value` and `words`."""
    cell = {"measure": "wic", "layers": ""}
    return summarise(results, lambda table: [cell | table.to_dict("records")[0]], [cell])
