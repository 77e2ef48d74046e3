"""Tables become what the page shows: lines as plain data, and charts as the report draws them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import pandas as pd

from lscnb.annotation.occurrences import GROUP
from lscnb.annotation.provenance import cautions_by_period, of_periods
from lscnb.annotation.word import Word
from lscnb.corpus.sources import references
from lscnb.errors import NotApplicable, count
from lscnb.plots.charts import PER_MILLION, SCREEN_HEIGHT, SHARE, Chart, Line, line_chart
from lscnb.plots.linked_svg import linked_svg
from lscnb.plots.sense_plots import frequency_curve, sense_lines
from lscnb.senses.shares import table_shares
from lscnb.senses.table import BY_MODEL

FEWEST_YEARS = 8  # with fewer, periods make the clearer chart
MOST_GROUPS = 8  # whose names fit under a chart

Answer = dict[str, Any]  # of a request; JSON can hold it


def as_rows(table: pd.DataFrame) -> list[list[str]]:
    """Give the header, and then the rows."""
    cells = table.astype(object).fillna("")
    cells = cells.map(lambda cell: f"{cell:,}" if isinstance(cell, int) else str(cell))
    return [list(map(str, table)), *cells.to_numpy().tolist()]


def lines(word: Word, usages: pd.DataFrame, **columns: object) -> list[dict[str, Any]]:
    """Give each usage its `row`, its text in three parts, its source and place, and `columns`."""
    if usages.empty:
        return []
    spans = usages[["context", "start", "end"]].to_numpy()
    texts = [(text[:start], text[start:end], text[end:]) for text, start, end in spans]
    table = pd.DataFrame(texts, usages.index, ["left", "word", "right"])
    table = table.assign(row=usages.index, source=references(usages), **columns)
    if word.texts.corpus.targets is None:  # a table of usages has no more text to show
        table = table.assign(document=usages["document"], place=usages["place"])
    return table.astype(object).fillna("").to_dict("records")


def word_lines(word: Word, rows: pd.Index) -> list[dict[str, Any]]:
    """Add the id of each usage's `sense`, and its `label` if the scholar has read it."""
    if rows.empty:
        return []
    usages = word.usages(rows, guesses=True)
    if "decided_by" not in usages:
        return lines(word, usages)
    ids = usages["sense_id"]
    labels = ids.where(usages["decided_by"].isin(["label", "check"]))
    return lines(word, usages, label=labels, **usages[["decided_by", "word_class"]], sense=ids)


def rate_line(name: str, table: pd.DataFrame) -> Line:
    return Line(name, table.assign(value=table["per million"]), {"word": name})


def _counted_lines(shares: pd.DataFrame, word: Word, by: str = "period") -> list[Line]:
    """Make a line for each sense, whose points lead to just the usages that they count."""
    charted = sense_lines(shares, word.query, by)
    return [replace(line, filters={**line.filters, "counted": "yes"}) for line in charted]


def frequency_chart(word: Word) -> str:
    with suppress(NotApplicable):  # the texts have periods, and no years
        if len(years := word.occurrences.by_year()) >= FEWEST_YEARS and not years.attrs["left out"]:
            return linked_svg(frequency_curve(years, word=word.query, height=SCREEN_HEIGHT))
    return rates_chart([word])


def rates_chart(words: Sequence[Word]) -> str:
    charted = []
    for word in words:
        rates, sources = word.occurrences.by_period(), of_periods(word.occurrences)
        cautions = pd.Series(cautions_by_period(word.occurrences), rates.index, object).fillna("")
        sources = sources[["authors", "documents"]].reindex(rates.index, fill_value=0)
        charted.append(rate_line(word.query, rates.join(sources).assign(caution=cautions)))
    return linked_svg(line_chart(charted, words[0].texts.index.periods, PER_MILLION))


def senses_chart(word: Word, shares: pd.DataFrame) -> Chart:
    """Draw the senses' shares, without a legend, since their list stands below the chart."""
    periods = word.texts.index.periods
    return line_chart(_counted_lines(shares, word), periods, SHARE, has_legend=False)


def group_charts(word: Word, rates: pd.DataFrame, pair: list[str]) -> list[str]:
    """Chart the chosen groups and those that use the word most: its frequency, and its senses."""
    column, groups = str(rates.index.name), list(dict.fromkeys([*pair, *rates.index]))[:MOST_GROUPS]
    options: dict[str, Any] = {"key": GROUP + column, "groups_of": column}
    charts = [
        line_chart([rate_line(word.query, rates.loc[groups])], groups, PER_MILLION, **options)
    ]
    if word.is_sorted:
        table = word.table().assign(in_group=word.occurrences.groups(column))
        shares = table_shares(table, "in_group")
        if senses := _counted_lines(shares[shares["in_group"].isin(groups)], word, "in_group"):
            charts.append(line_chart(senses, groups, SHARE, **options))
    return list(map(linked_svg, charts))


def describe_unread(usages: pd.DataFrame) -> str:
    """Say how much the encoder had to sort, once the assistant has read a part."""
    unread = (usages["decided_by"] == BY_MODEL) & (usages["assistant"] == "")
    if not unread.any() or (usages["assistant"] == "").all():
        return ""
    return (
        f"The encoder sorted {count(unread.sum(), 'usage')} that the assistant has not read. "
        "Its next task lists more of them."
    )
