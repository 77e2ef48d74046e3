"""Is one way of scoring words better than another? A paired bootstrap over words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lscnb.errors import NotApplicable
from lscnb.papers.evaluation.results import Result, finished
from lscnb.papers.evaluation.statistics import RESAMPLES, rank_correlations

Cells = dict[tuple[str, str], pd.DataFrame]  # by benchmark and model: gold and scores, by lemma


@dataclass(frozen=True, eq=False)
class Comparison:
    """Each way's average Spearman correlation with gold: as observed, and in each resample."""

    observed: pd.Series
    resampled: pd.DataFrame

    def difference(self, one: str, other: str) -> dict[str, float]:
        """How far `one` is above `other`, with a 95% interval."""
        gaps = (self.resampled[one] - self.resampled[other]).dropna()
        return {
            "difference": self.observed[one] - self.observed[other],
            "low": gaps.quantile(0.025),
            "high": gaps.quantile(0.975),
        }


def as_cells(results: Iterable[Result]) -> Cells:
    """From tables of lemma, gold and scores. A column `score` is named after its measure."""
    cells: Cells = {}
    for result, table in finished(results):
        scored = table.set_index("lemma").rename(columns={"score": result.measure}).sort_index()
        key = result.benchmark, result.model
        cells[key] = scored.combine_first(cells[key]) if key in cells else scored
    return cells


def compare(cells: Cells, ways: Sequence[str], seed: int = 0) -> Comparison:
    """Average over the cells that have all the ways, weighting each benchmark by its words.

    All ways and models meet the same resampled words, and so do benchmarks that share their
    words, as the Russian ones do.
    """
    cells = {key: table for key, table in cells.items() if set(ways) <= set(table)}
    if not cells:
        raise NotApplicable("there are no results to compare")
    rng, draws = np.random.default_rng(seed), {}
    models = pd.Series([benchmark for benchmark, _ in cells]).value_counts()
    values, weights = [], []
    for (benchmark, _), table in sorted(cells.items(), key=lambda item: item[0]):
        words = tuple(table.index)
        if words not in draws:
            resamples = rng.integers(len(words), size=(RESAMPLES, len(words)))
            draws[words] = np.vstack([np.arange(len(words)), resamples])
        gold = table["gold"].to_numpy()[draws[words]]
        values.append([rank_correlations(table[w].to_numpy()[draws[words]], gold) for w in ways])
        weights.append(len(words) / models[benchmark])
    means = pd.DataFrame(np.average(values, axis=0, weights=weights).T, columns=list(ways))
    return Comparison(means.iloc[0], means.iloc[1:])


def verdict(low: float, high: float) -> str:
    return "holds" if low > 0 else "reversed" if high < 0 else "not shown"


def judge_rankings(cells: Cells, pairs: Sequence[tuple[str, str]], seed: int = 0) -> pd.DataFrame:
    """For each claim that one way is above another: the difference, and whether the claim holds.

    Examples
    --------
    >>> table = judge_rankings(lscnb.papers.evaluation.as_cells(results), [("apd", "prt")])
    >>> table[["difference", "here"]].round(2).to_dict("records")
    [{'difference': 0.2, 'here': 'not shown'}]
    """
    rows = []
    for one, other in pairs:
        if any({one, other} <= set(table) for table in cells.values()):
            gap = compare(cells, [one, other], seed).difference(one, other)
            rows.append(
                {"above": one, "below": other} | gap | {"here": verdict(gap["low"], gap["high"])}
            )
    if not rows:
        raise NotApplicable("no two of them were computed on the same words")
    return pd.DataFrame(rows)
