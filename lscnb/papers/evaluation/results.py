"""The results of a grid of benchmarks, models and measures, and their summary as cells."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import pandas as pd

from lscnb.errors import NotApplicable
from lscnb.papers.evaluation.published import CELL
from lscnb.papers.evaluation.statistics import spearman, spearman_interval

COMPUTED, STORED, NOT_RUN = "computed", "stored", "not run"
NOT_SELECTED = "not selected for this run, and no earlier result is stored"
REDUCED = "Embedded in bfloat16."


@dataclass(frozen=True, eq=False)
class Result:
    """What one model and measure gave on one benchmark. `table` is None if it did not run."""

    benchmark: str
    model: str
    measure: str
    table: pd.DataFrame | None
    status: str
    reason: str = ""
    footnote: str = ""  # a note to a line


def finished(results: Iterable[Result]) -> Iterator[tuple[Result, pd.DataFrame]]:
    """Each result that has a table, with that table."""
    return ((result, result.table) for result in results if result.table is not None)


def described(results: Iterable[Result]) -> pd.DataFrame:
    """A row per result, without its table: what notes are made from."""
    return pd.DataFrame(map(vars, results)).drop(columns="table")


def summarise(
    results: Iterable[Result], summary: Callable[[pd.DataFrame], list[dict]], blanks: list[dict]
) -> pd.DataFrame:
    """A row per cell of a paper's table: the CELL columns, value, words, status and reason.

    `summary` turns a result's table into cells; `blanks` are the cells of one that did not run.
    """
    rows = []
    for result in results:
        shared = {name: value for name, value in vars(result).items() if name != "table"}
        summed_up = blanks if result.table is None else summary(result.table)
        rows += [shared | {"value": float("nan"), "words": 0} | cell for cell in summed_up]
    if not rows:
        raise NotApplicable("the params name no model that this applies to")
    table = pd.DataFrame(rows)
    first = [*CELL, "value"]
    return table[[*first, *table.columns.drop(first)]]


def with_values(cells: pd.DataFrame) -> pd.DataFrame:
    """The cells that were computed or stored. Raises NotApplicable if there is none."""
    if cells["value"].isna().all():
        raise NotApplicable("no selected benchmark and model gave a result")
    return cells.dropna(subset="value")


def correlate(results: Iterable[Result], layers: str, seed: int = 0) -> pd.DataFrame:
    """Spearman with its interval, for results with a `score` and a `gold` column.

    Examples
    --------
    >>> correlate(results, "last")["value"].round(2).tolist()
    [1.0, 0.8]
    """

    def summary(table: pd.DataFrame) -> list[dict]:
        low, high = spearman_interval(table["score"], table["gold"], seed)
        value = spearman(table["score"], table["gold"])
        return [{"layers": layers, "value": value, "low": low, "high": high, "words": len(table)}]

    return summarise(
        results, summary, [{"layers": layers, "low": float("nan"), "high": float("nan")}]
    )
