"""Each layer's correlation with gold, the best combination, and what choosing one is worth."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from lscnb.corpus.benchmark import Benchmark
from lscnb.embedding.layers import last_four, layer_combinations
from lscnb.errors import NotApplicable, UndefinedResultWarning, count, warn
from lscnb.papers.benchmarks.catalogue import BENCHMARKS
from lscnb.papers.evaluation.comparisons import as_cells, judge_rankings
from lscnb.papers.evaluation.published import beside_published
from lscnb.papers.evaluation.results import Result, finished, summarise
from lscnb.papers.evaluation.statistics import rank_correlations, words_with_gold

BEST, LAST_FOUR = "best-combination", "sum-last-4"
PAPER_SIZES = [2, 3, 4]
SPLITS = 200


def correlations(scores: pd.DataFrame, benchmark: Benchmark) -> pd.DataFrame:
    """A sweep's scores become one Spearman correlation for each choice of layers.

    Examples
    --------
    >>> correlations(benchmark.gold.to_frame("12"), benchmark).round(3)
      layers  spearman  words
    0     12       1.0      6
    """
    words = words_with_gold(scores.index, benchmark)
    values = rank_correlations(scores.loc[words].T, benchmark.gold[words])
    if undefined := int(np.isnan(values).sum()):
        choices = count(undefined, "choice")
        warn(f"{benchmark.name}: all words tie for {choices} of layers.", UndefinedResultWarning)
    return pd.DataFrame({"layers": scores.columns, "spearman": values, "words": len(words)})


def layer_cells(results: Iterable[Result]) -> pd.DataFrame:
    """The cells of Table 4, from tables of lemma, gold and a column per layer."""

    def summary(table: pd.DataFrame) -> list[dict]:
        scores = table.drop(columns=["lemma", "gold"])
        values = rank_correlations(scores.T, table["gold"])
        pairs = zip(scores.columns, values, strict=True)
        return [{"layers": layer, "value": value, "words": len(table)} for layer, value in pairs]

    return summarise(results, summary, [{"layers": str(layer)} for layer in range(1, 13)])


def judge_layers(results: Sequence[Result], layers: Sequence[int], seed: int = 0) -> pd.DataFrame:
    """For each measure, test whether each of these layers ranks words better than layer 12."""
    claimed, tables = [(str(layer), "12") for layer in layers], {}
    for measure in dict.fromkeys(result.measure for result in results):
        cells = as_cells(result for result in results if result.measure == measure)
        tables[measure] = judge_rankings(cells, claimed, seed)
    if not tables:
        raise NotApplicable("there are no results to compare")
    return pd.concat(tables, names=["measure"]).reset_index("measure")


def _by_choice(table: pd.DataFrame) -> pd.Series:
    return table.set_index("layers")["spearman"]


def _last_layer(names: Iterable[str]) -> str:
    return str(max(int(name) for name in names if name.isdigit()))


def combined(table: pd.DataFrame) -> pd.Series:
    """The correlations of the combinations, without the single layers."""
    return _by_choice(table[~table["layers"].str.isdigit()]).dropna()


def landmarks(table: pd.DataFrame) -> dict[str, float]:
    """The correlations that the paper's figures mark: two thirds up, the last, the last four."""
    values, depth = _by_choice(table), int(_last_layer(table["layers"]))
    middle = max(1, round(depth * 2 / 3))
    return {
        f"layer {middle}": values[str(middle)],
        f"layer {depth} (last)": values[str(depth)],
        "sum of the last four": values[str(last_four(depth))],
    }


def spread(table: pd.DataFrame) -> tuple[pd.Series, dict[str, float]]:
    """What `plots.distributions` draws of one sweep: its combinations, and the values to mark."""
    return combined(table), landmarks(table)


def spreads(sweeps: Iterable[Result]) -> dict[tuple[str, str, str], tuple]:
    """The `spread` of each sweep, by benchmark, model and measure."""
    return {(r.benchmark, r.model, r.measure): spread(table) for r, table in finished(sweeps)}


def of_measures(results: Iterable[Result], *, clustering: bool) -> list[Result]:
    """The results of AP+JSD and WiDiD, or else those of all other measures."""
    return [r for r in results if (r.measure in ("ap_jsd", "widid")) == clustering]


def describe_sweep(sizes: Sequence[int], sample: int | None) -> str:
    """Which combinations a sweep tried, in words.

    Examples
    --------
    >>> describe_sweep([2, 3, 4], None)
    'All sums and concatenations of 2, 3 or 4 layers.'
    """
    *first, last = map(str, sorted(sizes))
    listed = f"{', '.join(first)} or {last}" if first else last
    which = f"Restricted to a random sample of {sample:,}" if sample else "All"
    if not sample and sorted(sizes) != PAPER_SIZES:
        which = "Restricted to the"
    return f"{which} sums and concatenations of {listed} layers."


def combination_cells(results: Iterable[Result]) -> pd.DataFrame:
    """The cells of Table 8 beside the published ones. A restricted sweep's best has none."""

    def summary(table: pd.DataFrame) -> list[dict]:
        values, shared = combined(table), {"words": table["words"].iloc[0]}
        *_, last, four = landmarks(table).values()
        best = {"value": values.max(), "chosen": values.idxmax()} if len(values) else {}
        papers = layer_combinations(int(_last_layer(table["layers"])), PAPER_SIZES)
        is_whole = {*table["layers"][~table["layers"].str.isdigit()]} == {*map(str, papers)}
        cells = [
            {"layers": BEST if is_whole else "best of those tried"} | best,
            {"layers": LAST_FOUR, "value": four},
        ]
        return [shared | cell for cell in [*cells, {"layers": "last", "value": last}]]

    blanks = [{"layers": name, "chosen": ""} for name in (BEST, LAST_FOUR, "last")]
    return beside_published(summarise(results, summary, blanks), 8, 1)


def choose_on_other_words(
    scores: pd.DataFrame, benchmark: Benchmark, seed: int = 0
) -> pd.DataFrame:
    """Choose the best combination on half of the words and test it on the rest, many times over.

    Returns one row: its mean correlation on the held-out halves, and the last layer's on them.
    """
    words = words_with_gold(scores.index, benchmark)
    last = scores.loc[words, _last_layer(scores.columns)].to_numpy()
    options = scores.loc[words, scores.columns.str.contains(":")].to_numpy().T
    gold, rng = benchmark.gold[words].to_numpy(), np.random.default_rng(seed)
    held_out = []
    for _ in range(SPLITS if len(words) >= 6 and len(options) else 0):
        choose, test = np.array_split(rng.permutation(len(words)), 2)
        best = np.nan_to_num(rank_correlations(options[:, choose], gold[choose]), nan=-2).argmax()
        held_out.append(rank_correlations([options[best, test], last[test]], gold[test]))
    return (
        pd.DataFrame(held_out, columns=["chosen", "last"], dtype=float).dropna().mean().to_frame().T
    )


def _language(benchmark: str) -> str:
    return BENCHMARKS[benchmark].language if benchmark in BENCHMARKS else benchmark


def worth_of_choosing(sweeps: Iterable[Result], on_other_words: Iterable[Result]) -> pd.DataFrame:
    """The best combination on the test words, beside one that was chosen without them.

    It is chosen on the other languages where the same model and measure ran on any, and on other
    words where not.
    """
    done = list(finished(sweeps))
    halves = {(r.benchmark, r.model, r.measure): t.iloc[0] for r, t in finished(on_other_words)}
    rows: list[tuple] = []
    for result, table in done:
        by_choice, key = combined(table), (result.benchmark, result.model, result.measure)
        others = {
            other.benchmark: combined(t).reindex(by_choice.index) * t["words"].iloc[0]
            for other, t in done
            if (other.model, other.measure) == key[1:]
            and _language(other.benchmark) != _language(result.benchmark)
        }
        totals = pd.DataFrame(others).dropna().sum(axis=1)
        if len(totals):
            choice, last = totals.idxmax(), _by_choice(table)[_last_layer(table["layers"])]
            rows.append((*key, by_choice.max(), " ".join(others), choice, by_choice[choice], last))
        elif key in halves:
            rows.append((*key, by_choice.max(), "half of its words", "varies", *halves[key]))
    if not rows:
        raise NotApplicable("no sweep gave a result")
    columns = ["best on the test words", "chosen on", "choice", "held-out score", "last layer"]
    table = pd.DataFrame(rows, columns=["benchmark", "model", "measure", *columns])
    return table.assign(gain=table["held-out score"] - table["last layer"])
