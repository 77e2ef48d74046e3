"""Tables become what the page shows: lines as plain data, and charts as the report draws them."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import pandas as pd

from lscnb.annotation.rules import COLUMN
from lscnb.annotation.word import Word
from lscnb.corpus.sources import references
from lscnb.errors import NotApplicable
from lscnb.plots.charts import PER_MILLION, SCREEN_HEIGHT, SHARE, Line, line_chart
from lscnb.plots.linked_svg import linked_svg
from lscnb.plots.sense_plots import frequency_curve, sense_lines

FEWEST_YEARS = 8  # with fewer, periods make the clearer chart
MOST_GROUPS = 8  # whose names fit under a chart

Answer = dict[str, Any]  # of a request; JSON can hold it


def as_rows(table: pd.DataFrame) -> list[list[str]]:
    """Give the header, and then the rows."""
    cells = table.astype(object).map(lambda c: f"{c:,}" if isinstance(c, int) else str(c))
    return [list(map(str, table)), *cells.to_numpy().tolist()]


def lines(word: Word, usages: pd.DataFrame, **columns: pd.Series) -> list[dict[str, Any]]:
    """Give each usage its `row`, its text in three parts, its source and place, and `columns`."""
    spans = usages[["context", "start", "end"]].to_numpy()
    texts = [(text[:start], text[start:end], text[end:]) for text, start, end in spans]
    table = pd.DataFrame(texts, usages.index, ["left", "word", "right"])
    table = table.assign(row=usages.index, source=references(usages), **columns)
    if word.texts.corpus.targets is None:  # a table of usages has no more text to show
        table = table.assign(document=usages["document"], place=usages["place"])
    return table.astype(object).fillna("").to_dict("records")


def word_lines(word: Word, rows: pd.Index) -> list[dict[str, Any]]:
    """Add the id of each usage's `sense`, and its `label` if the scholar has read it."""
    usages = word.usages(rows, guesses=True)
    if "decided_by" not in usages:
        return lines(word, usages)
    ids = usages["sense_id"]
    labels = ids.where(usages["decided_by"].isin(["label", "check"]))
    return lines(word, usages, label=labels, **usages[["decided_by", "word_class"]], sense=ids)


def rate_line(name: str, table: pd.DataFrame, filters: Mapping[str, str] | None = None) -> Line:
    return Line(name, table.assign(value=table["per million"]), filters or {"word": name})


def frequency_chart(word: Word) -> str:
    with suppress(NotApplicable):  # the texts have periods, and no years
        if len(years := word.occurrences.by_year()) >= FEWEST_YEARS and not years.attrs["left out"]:
            return linked_svg(frequency_curve(years, word=word.query, height=SCREEN_HEIGHT))
    return rates_chart([word])


def rates_chart(words: Sequence[Word]) -> str:
    charted = [rate_line(word.query, word.occurrences.by_period()) for word in words]
    return linked_svg(line_chart(charted, words[0].texts.index.periods, PER_MILLION))


def senses_chart(word: Word) -> str:
    """It has no legend, since the list of senses stands below it."""
    charted, periods = sense_lines(word.shares(), word.query), word.texts.index.periods
    return linked_svg(line_chart(charted, periods, SHARE, has_legend=False))


def group_charts(word: Word, rates: pd.DataFrame, pair: list[str]) -> list[str]:
    """Chart the chosen groups and those that use the word most: its frequency, and its senses."""
    column, groups = str(rates.index.name), list(dict.fromkeys([*pair, *rates.index]))[:MOST_GROUPS]
    options: dict[str, Any] = {"key": COLUMN + column, "groups_of": column}
    charts = [
        line_chart([rate_line(word.query, rates.loc[groups])], groups, PER_MILLION, **options)
    ]
    if word.is_sorted:
        shares = word.shares(column)
        shares = shares[shares[column].astype(str).isin(groups)]
        if senses := sense_lines(shares, word.query, column):
            charts.append(line_chart(senses, groups, SHARE, **options))
    return list(map(linked_svg, charts))


def concept_chart(similar: pd.DataFrame, tokens: pd.Series, words: list[str]) -> str:
    """Chart how often each of these words carried the meaning."""
    charted = []
    for word in words:
        usages = similar[similar["lemma"] == word]
        counts = usages.groupby(usages["period"].astype(str))["stands_for"].agg(["size", "sum"])
        counts = counts.reindex(tokens.index, fill_value=0)
        rates = counts.assign(usages=counts["size"], value=1e6 * counts["sum"] / tokens.clip(1))
        charted.append(Line(word, rates, {"similar": word}))
    return linked_svg(line_chart(charted, list(tokens.index), f"{PER_MILLION}, in this meaning"))
