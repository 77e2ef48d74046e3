"""The page's tables of counts. A cell is a text, or a number with the filters of its lines."""

import pandas as pd

from lscnb.annotation import provenance
from lscnb.annotation.occurrences import GROUP, Occurrences

Rows = list[list[object]]  # the header, and then the rows


def _largest_source(row: pd.Series, filters: dict[str, str]) -> list[object]:
    return [row["most from"], [row["their usages"], filters | {"writer": row["writer"]}]]


def periods_table(occurrences: Occurrences) -> Rows:
    """Say how many of each period's documents and authors use a word, and who does most."""
    used, sources = provenance.of_periods(occurrences), occurrences.sources_by_period()
    kinds = ["documents", "authors"] if sources["authors"].any() else ["documents"]
    header = ["period", "usages", *(f"{kind} with it" for kind in kinds)]
    rows: Rows = [[*header, "most from", "their usages"]]
    for period, totals in sources.iterrows():
        filters = {"period": str(period)}
        row = used.loc[period] if period in used.index else pd.Series(0, ["usages", *kinds])
        shares = (f"{row[kind]:,} of {totals[kind]:,}" for kind in kinds)
        largest = _largest_source(row, filters) if row["usages"] else ["", ""]
        rows.append([period, [row["usages"], filters], *shares, *largest])
    return rows


def groups_table(occurrences: Occurrences, rates: pd.DataFrame) -> Rows:
    """Lay out what `Occurrences.by_group` gives."""
    column = str(rates.index.name)
    used = provenance.provenance(occurrences, occurrences.groups(column))
    header = [column, "usages", "per million", "95% interval", "sources"]
    rows: Rows = [[*header, "most from", "their usages"]]
    for group, rate in rates.iterrows():
        filters = {GROUP + column: str(group)}
        interval = "" if pd.isna(rate["low"]) else f"{rate['low']:,.1f} to {rate['high']:,.1f}"
        cells = [group, [rate["usages"], filters], f"{rate['per million']:,.1f}", interval]
        if rate["usages"]:
            row = used.loc[group]
            rows.append([*cells, provenance.describe_sources(row), *_largest_source(row, filters)])
        else:
            rows.append([*cells, "", "", ""])
    return rows
