"""Any systems side by side, on the same words: graded change, differences, and binary change."""

from collections.abc import Iterable, Sequence

import pandas as pd

from lscnb.errors import NotApplicable, count, unknown, warn
from lscnb.papers.evaluation.comparisons import compare
from lscnb.papers.evaluation.results import Result, finished

Tables = dict[str, pd.DataFrame]  # by benchmark: gold and a column for each system, by lemma
OVERALL = "average"


def side_by_side(results: Iterable[Result]) -> Tables:
    """A system is named model/measure. Only the words that all systems scored are kept."""
    columns: dict[str, dict[str, pd.Series]] = {}
    for result, table in finished(results):
        scored, system = (
            table.set_index("lemma"),
            "/".join(filter(None, [result.model, result.measure])),
        )
        columns.setdefault(result.benchmark, {"gold": scored["gold"]})[system] = scored["score"]
    if not columns:
        raise NotApplicable("no system scored any benchmark")
    tables = {name: pd.DataFrame(scored).sort_index() for name, scored in columns.items()}
    for name, table in tables.items():
        if lacking := int(table.isna().any(axis=1).sum()):
            warn(f"{name}: left out {count(lacking, 'word')} that not every system scored.")
    return {name: table.dropna() for name, table in tables.items()}


def _systems(tables: Tables) -> list[str]:
    return list(
        dict.fromkeys(name for table in tables.values() for name in table if name != "gold")
    )


def _scopes(tables: Tables, systems: Sequence[str]) -> dict[str, dict]:
    """Each benchmark that has these systems, and all together if none lacks them."""
    cells = {(name, ""): table for name, table in tables.items() if {*systems} <= {*table}}
    scopes = {key[0]: {key: table} for key, table in cells.items()}
    return scopes | ({OVERALL: cells} if len(cells) == len(tables) > 1 else {})


def correlations_of(tables: Tables, seed: int = 0) -> pd.DataFrame:
    """Each system's Spearman correlation with gold, with its interval: by benchmark, and overall.

    Examples
    --------
    >>> correlations_of(lscnb.papers.evaluation.side_by_side(results))["value"].round(2).tolist()
    [1.0, 0.8]
    """
    rows = []
    for system in _systems(tables):
        for scope, cells in _scopes(tables, [system]).items():
            found = compare(cells, [system], seed)
            interval = found.resampled[system].quantile([0.025, 0.975])
            rows.append((system, scope, found.observed[system], *interval))
    return pd.DataFrame(rows, columns=["system", "benchmark", "value", "low", "high"])


def differences_from(baseline: str, tables: Tables, seed: int = 0) -> pd.DataFrame:
    """How far each system's correlation is above the baseline's, with a paired 95% interval.

    Examples
    --------
    >>> table = differences_from("bert/prt", lscnb.papers.evaluation.side_by_side(results))
    >>> table[["system", "value", "better"]].round(2).to_dict("records")
    [{'system': 'bert/apd', 'value': 0.2, 'better': 'not shown'}]
    """
    if baseline not in _systems(tables):
        raise unknown("baseline", baseline, _systems(tables))
    rows = []
    for system in (name for name in _systems(tables) if name != baseline):
        for scope, cells in _scopes(tables, [system, baseline]).items():
            gap = compare(cells, [system, baseline], seed).difference(system, baseline)
            better = "yes" if gap["low"] > 0 else "no, worse" if gap["high"] < 0 else "not shown"
            rows.append((system, scope, *gap.values(), better))
    return pd.DataFrame(rows, columns=["system", "benchmark", "value", "low", "high", "better"])
