"""Says how many authors and documents some usages rest on, and whether one supplies most."""

from collections.abc import Mapping

import pandas as pd

from lscnb.annotation.occurrences import Occurrences
from lscnb.annotation.word import Word
from lscnb.errors import count
from lscnb.senses.shares import counted

FEWEST_DOMINATED = 5  # usages; of fewer, one source often has most by chance


def provenance(occurrences: Occurrences, groups: pd.Series) -> pd.DataFrame:
    """Describe each of the `groups`, which has a value for some of the hits.

    `authors` counts only those who are known. The source with the most usages is an author or,
    where none is known, a document. It is named in `most from`, and `writer` is its filter.
    """
    ranks = occurrences.hits["rank"][groups.index]
    sources = occurrences.sources.iloc[ranks].assign(group=groups.to_numpy(), rank=ranks.to_numpy())
    table = sources.groupby("group").agg(
        usages=("rank", "size"), authors=("author", "nunique"), documents=("document", "nunique")
    )
    writers = sources.groupby(["group", "writer"])["rank"].agg(["size", "first"]).reset_index()
    top = writers.sort_values("size", ascending=False, kind="stable").drop_duplicates("group")
    top = top.set_index("group").reindex(table.index)
    authors = occurrences.sources["author"].iloc[top["first"]].set_axis(table.index)
    table["most from"] = authors.fillna(occurrences.cited(top["first"]).set_axis(table.index))
    table["writer"], table["their usages"] = top["writer"], top["size"]
    is_most = 2 * table["their usages"] > table["usages"]
    return table.assign(is_dominated=is_most & (table["usages"] >= FEWEST_DOMINATED))


def of_periods(occurrences: Occurrences) -> pd.DataFrame:
    """Give the `provenance` of each period that has usages, in order of time."""
    table = provenance(occurrences, occurrences.hits["period"])
    return table.rename(index=occurrences.index.periods.__getitem__)


def describe_sources(row: pd.Series) -> str:
    by = f" by {count(row['authors'], 'author')}" if row["authors"] else ""
    return f"in {count(row['documents'], 'document')}{by}"


def describe_dominance(row: pd.Series, which: str = "") -> str:
    """Say who supplies most of the usages, if anyone does."""
    text = f"{row['most from']} supplies {row['their usages']:,} of the {row['usages']:,} usages"
    return f"{text} {which}".strip() if row["is_dominated"] else ""


def with_provenance(word: Word, shares: pd.DataFrame) -> pd.DataFrame:
    """Add `authors`, `documents` and a `caution` to a word's shares by period.

    The caution names a source that dominates the sense in that period, or else the period.
    """
    usages = counted(word.table())
    periods, cells = usages["period"].astype(str), []
    of_cells = provenance(word.occurrences, usages["sense_id"] + "\t" + periods)
    wholes = provenance(word.occurrences, periods)
    for sense, period in shares[["sense", "period"]].astype(str).to_numpy():
        if (key := f"{sense}\t{period}") in of_cells.index:
            caution = describe_dominance(wholes.loc[period], "that were sorted in this period")
            cell = of_cells.loc[key]
            caution = describe_dominance(cell, "of this sense in this period") or caution
            cells.append((cell["authors"], cell["documents"], caution))
        else:
            cells.append((0, 0, ""))
    return shares.join(pd.DataFrame(cells, shares.index, ["authors", "documents", "caution"]))


def cautions_by_period(occurrences: Occurrences) -> Mapping[str, str]:
    rows = of_periods(occurrences).query("is_dominated").iterrows()
    return {str(period): describe_dominance(row, f"in {period}") for period, row in rows}


def by_document(word: Word) -> pd.DataFrame:
    """List the documents that use a word, with their `usages`: first those that were left out."""
    occurrences = word.judged.in_all_documents
    ranks = occurrences.hits["rank"]
    sources = occurrences.sources.iloc[ranks].assign(rank=ranks.to_numpy())
    sources["period"] = occurrences.hits["period"].map(occurrences.index.periods.__getitem__).array
    table = sources.groupby("document", sort=False).agg(
        rank=("rank", "first"), period=("period", "first"), usages=("rank", "size")
    )
    table["is_counted"] = ~table.index.isin(word.judged.documents_left_out)
    return table.sort_values(["is_counted", "usages"], ascending=[True, False], kind="stable")
