"""Tables become what the page shows: lines as plain data, and charts as the report draws them."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from lscnb.corpus.sources import references
from lscnb.errors import NotApplicable
from lscnb.report.charts import Line, line_chart, sense_lines, year_chart
from lscnb.workbench.lookup import Lookup

PER_MILLION = "per million words"
FEWEST_YEARS = 8  # with fewer, periods make the clearer chart
MOST_GROUPS = 8  # whose names fit under a chart


def lines(usages: pd.DataFrame, **columns: pd.Series) -> list[dict[str, Any]]:
    """Each with its `row`, its text in three parts, its source and place, and any `columns`."""
    texts = [
        (text[:a], text[a:b], text[b:])
        for text, a, b in usages[["context", "start", "end"]].to_numpy()
    ]
    table = pd.DataFrame(texts, usages.index, ["left", "word", "right"])
    table = table.assign(row=usages.index, source=references(usages), id=usages["id"], **columns)
    return table.astype(object).fillna("").to_dict("records")


def rate_line(name: str, table: pd.DataFrame, filters: Mapping[str, str]) -> Line:
    return Line(name, table.assign(value=table["per million"]), filters)


def frequency_chart(lookup: Lookup) -> str:
    try:
        if len(years := lookup.by_year()) >= FEWEST_YEARS:
            return year_chart(years, lookup.word)
    except NotApplicable:  # the texts have periods, and no years
        pass
    line = rate_line(lookup.word, lookup.by_period(), {"word": lookup.word})
    return line_chart([line], lookup.index.periods, PER_MILLION)


def senses_chart(lookup: Lookup) -> str:
    return line_chart(
        sense_lines(lookup.shares(), lookup.word), lookup.index.periods, "share of usages"
    )


def group_charts(lookup: Lookup, column: str) -> list[str]:
    """For the groups that use the word most: its frequency, and its senses if those are known."""
    table = lookup.by_group(column)[:MOST_GROUPS]
    groups, line = list(table.index), rate_line(lookup.word, table, {"word": lookup.word})
    charts = [line_chart([line], groups, PER_MILLION, key=column, joined=False)]
    if lookup.sorted is not None:
        shares = lookup.shares(column)
        shares = sense_lines(shares[shares[column].astype(str).isin(groups)], lookup.word, column)
        charts += (
            [line_chart(shares, groups, "share of usages", key=column, joined=False)]
            if shares
            else []
        )
    return charts


def concept_chart(similar: pd.DataFrame, tokens: pd.Series, words: list[str]) -> str:
    """How often each of these words carried the meaning."""
    charted = []
    for word in words:
        own = similar[similar["lemma"] == word]
        by_period = own.groupby(own["period"].astype(str))["stands_for"].agg(["size", "sum"])
        by_period = by_period.reindex(tokens.index, fill_value=0)
        rates = by_period.assign(
            usages=by_period["size"], value=1e6 * by_period["sum"] / tokens.clip(lower=1)
        )
        charted.append(Line(word, rates, {"similar": word}))
    return line_chart(charted, list(tokens.index), f"{PER_MILLION}, in this meaning")
