"""The numbers that the two papers print, and ours beside them."""

import math
from collections.abc import Collection, Sequence
from importlib import resources
from pathlib import Path

import numpy as np
import pandas as pd

from lscnb.cache import write_text
from lscnb.errors import NotApplicable
from lscnb.files.table_writer import to_csv
from lscnb.papers.benchmarks.catalogue import BENCHMARKS

CELL = ["benchmark", "model", "measure", "layers"]
AVERAGE = "avg"
COMPUTED_TABLES = (1, 2, 4, 8)  # the first paper's other tables hold no results of its own


def _read(name: str) -> pd.DataFrame:
    with resources.files(__package__).joinpath("published", name).open() as file:
        return pd.read_csv(file, dtype={"layers": str})


def periti_tahmasebi(table: int) -> pd.DataFrame:
    """One of the first paper's tables: the CELL columns and `published`.

    Examples
    --------
    >>> table = periti_tahmasebi(1).set_index(["benchmark", "model", "measure"])
    >>> table["published"]["en", "xl-lexeme", "apd"].item()
    0.886
    """
    wide = _read("periti-tahmasebi-2024.csv").fillna({"layers": ""})
    wide = wide[wide["table"] == table].drop(columns="table")
    cells = wide.melt(CELL[1:], var_name="benchmark", value_name="published")
    return cells.dropna()[[*CELL, "published"]].reset_index(drop=True)


def hellrich_hahn() -> pd.DataFrame:
    """The second paper's Table 1."""
    return _read("hellrich-hahn-2016.csv")


def beside_published(cells: pd.DataFrame, *tables: int) -> pd.DataFrame:
    """Add `published`, from these of the first paper's tables, `difference` and `other_words`.

    That marks all of a model's cells on a benchmark if any is scored on other words than the
    paper's, as with a partial copy.

    Examples
    --------
    >>> ours = lscnb.papers.evaluation.correlate(results[:1], "last").assign(benchmark="en")
    >>> beside_published(ours, 1)[["published", "other_words"]].to_dict("records")
    [{'published': 0.563, 'other_words': True}]
    """
    cells = cells.merge(pd.concat(map(periti_tahmasebi, tables)), on=CELL, how="left")
    targets = cells["benchmark"].map({name: entry.targets for name, entry in BENCHMARKS.items()})
    differs = cells["value"].notna() & targets.notna() & (cells["words"] != targets)
    return cells.assign(
        difference=cells["value"] - cells["published"],
        other_words=differs.groupby([cells["benchmark"], cells["model"]]).transform("any"),
    )


def comparable(cells: pd.DataFrame) -> pd.DataFrame:
    """The cells that have our value and a published one, both for the same words."""
    both = cells[cells["difference"].notna() & ~cells["other_words"]]
    if both.empty:
        raise NotApplicable("the paper has no result for these benchmarks and models")
    return both


def averages(cells: pd.DataFrame) -> pd.DataFrame:
    """Average each row of a table over its computed benchmarks, weighted by their words.

    One scored on other words than the paper's stays out. Where there are published values, ours
    and those are averaged over the same benchmarks, which `covers` names.

    Examples
    --------
    >>> averages(cells)[["measure", "value", "covers"]].round(2)
      measure  value covers
    0     apd    1.0    toy
    1     prt    0.8    toy
    """
    rows = []
    for key, row in cells.dropna(subset="value").groupby(CELL[1:], sort=False):
        row = row[~row["other_words"].astype(bool)]
        if row["published"].notna().any():
            row = row[row["published"].notna()]
        if len(row):
            means = np.average(row[["value", "published"]], weights=row["words"], axis=0)
            rows.append((AVERAGE, *key, *means, row["words"].sum(), " ".join(row["benchmark"])))
    table = pd.DataFrame(rows, columns=[*CELL, "value", "published", "words", "covers"])
    return table.assign(difference=table["value"] - table["published"])


def published_means(cells: pd.DataFrame, measures: Sequence[str]) -> pd.Series:
    """Average each measure's published values, over the models and benchmarks that ran with all.

    As in `compare`, a benchmark is weighted by its words, however many models ran on it.
    """
    ran = cells.dropna(subset=["value", "published"])
    values = ran.pivot_table("published", ["benchmark", "model", "words"], "measure")
    values = values.reindex(columns=measures).dropna()
    if values.empty:
        return pd.Series(dtype=float)
    rows = values.index.to_frame(index=False)
    weights = rows["words"] / rows.groupby("benchmark")["model"].transform("size")
    return pd.Series(np.average(values, axis=0, weights=weights), measures)


def _read_results(path: Path) -> pd.DataFrame:
    types = {"table": int, "value": float} | dict.fromkeys(CELL, str)
    return pd.read_csv(path, dtype=types, keep_default_na=False)


def update_results(path: Path, cells: pd.DataFrame, table: int) -> None:
    """Merge our values for one of the first paper's tables into results.csv.

    An average is listed only if it covers all the benchmarks that the published one does.
    """
    published = periti_tahmasebi(table)
    printed = published[published["benchmark"] != AVERAGE].groupby(CELL[1:]).size()
    means = averages(cells)
    whole = [
        len(row.covers.split()) == printed.get((row.model, row.measure, row.layers), math.nan)
        for row in means.itertuples()
    ]
    ours = pd.concat([cells, means.loc[whole]]).dropna(subset="value").merge(published[CELL])
    ours = ours.assign(table=table)[["table", *CELL, "value"]]
    if path.exists():
        ours = pd.concat([_read_results(path), ours])
    ours = ours.drop_duplicates(["table", *CELL], keep="last")
    ordered = ours.sort_values(["table", *CELL], key=lambda column: column.astype(str).str.zfill(2))
    write_text(path, to_csv(ordered.astype({"value": float}), float_format="%.4f"))


def count_matches(path: Path, on_other_words: Collection[str] = ()) -> pd.DataFrame:
    """For each table and measure: the cells published, in results.csv, and matching.

    Those of the benchmarks that were scored `on_other_words` can neither match nor miss.
    """
    ours = _read_results(path)
    published = pd.concat(periti_tahmasebi(n).assign(table=n) for n in COMPUTED_TABLES)
    cells = published[published["benchmark"] != AVERAGE].merge(ours, "left")
    gaps = (cells["value"] - cells["published"]).abs().round(4)
    comparable = gaps.notna() & ~cells["benchmark"].isin(on_other_words)
    counted = {"published cells": 1, "computed": gaps.notna(), "on the paper's words": comparable}
    counted |= {f"within {limit}": comparable & (gaps <= limit) for limit in (0.01, 0.03)}
    groups = cells.assign(**counted).groupby(["table", "measure"], sort=False)
    return groups[list(counted)].sum().reset_index()
