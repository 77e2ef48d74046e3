"""Any systems side by side, on the same words: graded change, differences, and binary change."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial

import numpy as np
import pandas as pd
from sklearn.metrics import accuracy_score, f1_score

from lscnb.corpus.benchmark import Benchmark
from lscnb.errors import NotApplicable, count, unknown, warn
from lscnb.papers.evaluation.comparisons import compare
from lscnb.papers.evaluation.published import periti_tahmasebi
from lscnb.papers.evaluation.results import Result, finished

Tables = dict[str, pd.DataFrame]  # by benchmark: gold and a column for each system, by lemma
OVERALL = "average"
THRESHOLD = 0.5  # in standard deviations, where none is chosen
THRESHOLDS = np.arange(-10, 21) / 10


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


def split_words(tables: Tables, choose_on: Sequence[str], seed: int = 0) -> tuple[Tables, Tables]:
    """Part the words on which settings are chosen from those on which results are reported.

    `choose_on` names benchmarks for choosing. With "half", each of the others gives half its words.
    """
    choosing = {name: table for name, table in tables.items() if name in choose_on}
    reporting = {name: table for name, table in tables.items() if name not in choose_on}
    if not reporting:
        raise NotApplicable("all the benchmarks are for choosing, and none is left to report on")
    for name in reporting if "half" in choose_on else []:
        choosing[name] = tables[name].sample(frac=0.5, random_state=seed).sort_index()
        reporting[name] = tables[name].drop(choosing[name].index)
    return choosing, reporting


def describe_split(choosing: Tables, reporting: Tables) -> list[str]:
    """Give notes on the words that `split_words` put in each part."""

    def sizes(part: Tables) -> str:
        return ", ".join(f"{name} ({len(table)} words)" for name, table in part.items())

    chosen = [f"Layers and thresholds were chosen on {sizes(choosing)}."] if choosing else []
    return [f"Reported on {sizes(reporting)}.", *chosen]


def published_systems(
    models: Sequence[str], measures: Sequence[str], benchmarks: Sequence[str]
) -> pd.DataFrame:
    """Give cells of the paper's Table 1 as rows of system, benchmark and value.

    Examples
    --------
    >>> published_systems(["xl-lexeme"], ["apd"], ["en"]).to_dict("records")
    [{'system': 'xl-lexeme/apd', 'benchmark': 'en', 'value': 0.886}]
    """
    cells = periti_tahmasebi(1).rename(columns={"published": "value"})
    cells = cells.query("model in @models and measure in @measures and benchmark in @benchmarks")
    cells = cells.assign(system=cells["model"] + "/" + cells["measure"])
    return cells[["system", "benchmark", "value"]]


def with_best_layer(tables: Tables, system: str, sweeps: Tables, choosing: Tables) -> Tables:
    """Add a system: the layer of `sweeps` that does best on the words for choosing."""
    tried = {n: words[["gold"]].join(sweeps[n]) for n, words in choosing.items() if n in sweeps}
    if not tried:
        return tables
    best = correlations_of(tried).groupby("system")["value"].last().idxmax()
    return tables | {
        name: tables[name].assign(**{f"{system}, layer {best}": sweep[best]})
        for name, sweep in sweeps.items()
    }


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
    if not rows:
        raise NotApplicable(f"there is no other system to compare with {baseline}")
    return pd.DataFrame(rows, columns=["system", "benchmark", "value", "low", "high", "better"])


def _standardised(tables: Tables, benchmarks: Mapping[str, Benchmark]) -> pd.DataFrame:
    """A row for each benchmark, system and word that has a binary gold label."""
    rows = []
    for name, table in tables.items():
        scores = table.drop(columns="gold")
        long = ((scores - scores.mean()) / scores.std()).melt(ignore_index=False, var_name="system")
        rows.append(long.assign(benchmark=name, changed=long.index.map(benchmarks[name].binary)))
    return pd.concat(rows).dropna() if rows else pd.DataFrame(columns=["system"])


def _f1(words: pd.DataFrame, threshold: float) -> float:
    return f1_score(words["changed"] == 1, words["value"] > threshold, zero_division=0)


def binary_change(
    reporting: Tables, choosing: Tables, benchmarks: Mapping[str, Benchmark]
) -> pd.DataFrame:
    """Give each system's accuracy and F1, if it calls the words above a threshold changed.

    Scores are standardised in each benchmark. The threshold has the best F1 on `choosing`.
    """
    thresholds = {
        system: max(THRESHOLDS, key=partial(_f1, words))
        for system, words in _standardised(choosing, benchmarks).groupby("system")
    }
    rows, tested = [], _standardised(reporting, benchmarks)
    for (system, name), words in tested.groupby(["system", "benchmark"], sort=False):
        threshold = thresholds.get(system, THRESHOLD)
        accuracy = accuracy_score(words["changed"] == 1, words["value"] > threshold)
        rows.append((system, name, threshold, accuracy, _f1(words, threshold)))
    if not rows:
        raise NotApplicable("these benchmarks have no binary gold labels")
    return pd.DataFrame(rows, columns=["system", "benchmark", "threshold", "accuracy", "F1"])


def against_compare(tables: Tables, benchmarks: Mapping[str, Benchmark]) -> Tables:
    """Put negated COMPARE in the place of the gold scores, in the benchmarks that have it."""
    turned = {n: table.assign(gold=-benchmarks[n].compare).dropna() for n, table in tables.items()}
    if not any(map(len, turned.values())):
        raise NotApplicable("these benchmarks have no COMPARE scores")
    return {name: table for name, table in turned.items() if len(table)}
