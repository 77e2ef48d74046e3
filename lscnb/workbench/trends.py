"""How often a word is used: by year, and in groups of documents."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from lscnb.corpus.sources import column_named, find_column, years_of
from lscnb.discovery.shares import Z, sense_shares, smoothed
from lscnb.errors import LscnbError, NotApplicable, some

MILLION = 1e6

Groups = Mapping[str, tuple[str, Sequence[str]]]  # each one's column, and its values there


def frequency_by_year(usages: pd.DataFrame, documents: pd.DataFrame | None) -> pd.DataFrame:
    """One word's usages `per million` words in each year, and a smoothed curve with a 95% band.

    The band is Poisson's, widened by as much as the years scatter around the curve.

    Examples
    --------
    >>> documents = pd.DataFrame({"year": [1900, 1950], "words": [1000, 4000]})
    >>> frequency_by_year(pd.DataFrame({"year": [1900, 1950]}), documents)["per million"].tolist()
    [1000.0, 250.0]
    """
    years = None if documents is None else years_of(documents)
    if documents is None or years is None:
        raise NotApplicable("it needs a corpus that is dated in years")
    table = documents[["words"]].groupby(years).sum().query("words > 0")
    table["usages"] = usages["year"].value_counts().reindex(table.index, fill_value=0)
    words, rates = table["words"].to_numpy(float), (table["usages"] / table["words"]).to_numpy()
    curve, behind = smoothed(rates, words, table.index.to_numpy())
    scatter = max(1, np.mean(words * (rates - curve) ** 2 / curve.clip(min=1e-12)))
    reach = Z / 2 * np.sqrt(scatter / behind)  # of the square root, whose variance is constant
    low, high = (np.sqrt(curve) - reach).clip(min=0) ** 2, (np.sqrt(curve) + reach) ** 2
    columns = {"per million": rates, "smoothed": curve, "low": low, "high": high}
    return table.assign(**{name: MILLION * own for name, own in columns.items()}).reset_index()


def _members(table: pd.DataFrame, name: str, values: Sequence[str]) -> pd.DataFrame:
    column = column_named(table, name)
    return table[table[column].astype(str).isin(values)]


def by_group(usages: pd.DataFrame, documents: pd.DataFrame | None, groups: Groups) -> pd.DataFrame:
    """One word's senses in each group and period, as shares and per million of the group's words.

    Examples
    --------
    >>> documents = pd.DataFrame({"author": ["FRA", "USA", "IND"], "period": 1, "words": 500})
    >>> usages = documents[:1].assign(lemma="car", sense="motor", id="a")
    >>> by_group(usages, documents, {"West": ("author", ["FRA", "USA"])})["per million"].tolist()
    [1000.0]
    """
    tables, texts = [], usages if documents is None else documents
    for group, (column, values) in groups.items():
        members = _members(texts, column, values)
        if absent := set(values) - set(members[find_column(members, column)].astype(str)):
            raise LscnbError(f"The group {group}: no text has the {column} {some(sorted(absent))}.")
        cells = (
            members[["period"]]
            .drop_duplicates()
            .merge(usages[["sense"]].drop_duplicates(), "cross")
        )
        shares = sense_shares(_members(usages, column, values)).drop(columns="lemma")
        table = cells.merge(shares, "left").fillna({"usages": 0}).assign(group=group)
        if documents is not None:
            words = members.groupby("period", observed=True)["words"].sum()
            table["per million"] = MILLION * table["usages"] / words[table["period"]].to_numpy()
        tables.append(table.sort_values(["sense", "period"]))
    return pd.concat(tables, ignore_index=True)
