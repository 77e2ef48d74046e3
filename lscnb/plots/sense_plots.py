"""Figures of a word's senses through time, and of how well they can be trusted."""

from collections.abc import Sequence
from itertools import product

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from lscnb.plots import charts
from lscnb.plots.charts import PER_MILLION, SHARE, Chart, Line, Link, line_chart, looks
from lscnb.plots.style import GREY, PALETTE, label, panels, sense_colour, shared_legend, styled
from lscnb.senses.marks import OTHER
from lscnb.senses.verdict import CHANGED


def sense_lines(
    shares: pd.DataFrame, word: str = "", by: str = "period", link_by: str = "sense"
) -> list[Line]:
    """Make a line for each sense. With a column `name`, `sense` is an id that fixes the colour."""
    shares = shares.assign(value=shares["share"]).set_index(shares[by].astype(str).rename(None))
    lines = []
    for sense, rows in shares.groupby(shares["sense"].astype(str).to_numpy()):
        if rows["share"].any():  # checks share out the unsorted usages among the senses
            plain = f"sense {sense}" if sense.isdigit() else sense
            name = rows["name"].iloc[0] if "name" in rows else plain
            colour = sense_colour(sense) if "name" in rows or sense == OTHER else ""
            lines.append(Line(name, rows, {"word": word, "sense": rows[link_by].iloc[0]}, colour))
    return lines


def concept_chart(members: Sequence[Line], total: pd.Series, title: str, height: float) -> Chart:
    """Draw the rates of some senses of several words, and their sum."""
    whole = Line("together", total.to_frame("value"), colour="#222222")
    lines = [*members, whole] if len(members) > 1 else members
    return line_chart(lines, list(total.index), PER_MILLION, title, height=height)


def sense_timeline(
    shares: pd.DataFrame,
    frequency: pd.Series | None = None,
    title: str = "",
    *,
    word: str = "",
    groups_of: str = "",
) -> Chart:
    """One word's shares of senses by period, with their intervals, at print size.

    `frequency`, by period and named for its unit, adds a panel. On a page, each point leads to the
    usages of `word` whose sense has that name. With `groups_of`, the periods are a column's groups.
    """
    periods = shares["period"].unique() if frequency is None else frequency.index
    return line_chart(
        sense_lines(shares, word, link_by="name" if "name" in shares else "sense"),
        list(map(str, periods)),
        SHARE,
        title,
        groups_of=groups_of,
        frequency=frequency,
        height=charts.HEIGHT,
    )


@styled
def frequency_curve(
    years: pd.DataFrame, title: str = "", *, word: str = "", height: float = charts.HEIGHT
) -> Chart:
    """From what `Occurrences.by_year` returns: a point a year, and a smoothed curve and band."""
    chart = Chart(f"The frequency of {word} in each year")
    axes = chart.subplots()
    axes.plot(years["year"], years["per million"], ".", ms=4.5, color=GREY, mew=0, clip_on=False)
    axes.fill_between(
        years["year"], years["low"], years["high"], color=PALETTE[0], alpha=0.15, lw=0
    )
    axes.plot(years["year"], years["smoothed"], color=PALETTE[0])
    axes.set_xlabel("year")
    axes.xaxis.set_major_locator(MaxNLocator(charts.MOST_TICKS, integer=True, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter("{x:.0f}")
    charts.value_axis(axes, PER_MILLION)
    for year, usages, rate in years[["year", "usages", "per million"]].to_numpy():
        if usages:
            filters = {"word": word, "first_year": int(year), "last_year": int(year)}
            chart.points.append(((year, rate), Link(f"{year:.0f}: {usages:,.0f}", filters)))
    chart.lay_out(title, height, 2 * charts.ROW + charts.MARGIN)
    return chart


@styled
def group_curves(table: pd.DataFrame, title: str = "") -> Figure:
    """Draw `Word.shares_in_groups`: a row of panels for each sense, and a line for each group."""
    periods = [str(period) for period in table["period"].sort_values().unique()]
    is_sorted = (table["sense"] != OTHER).any()
    senses = table[(table["sense"] != OTHER) | (not is_sorted)].groupby("sense")
    values = ["share"] * int(is_sorted) + ["per million"] * ("per million" in table)
    width = (charts.WIDTH - 36) / max(1, len(values))
    figure, grid = panels(len(senses) * len(values), len(values), (width / 72, 2.1))
    look_of, handles = dict(zip(table["group"].unique(), looks(), strict=False)), {}
    for axes, ((sense, rows), value) in zip(grid, product(senses, values), strict=True):
        for group, own in rows.groupby("group", sort=False):
            places = own["period"].astype(str).map(periods.index).to_numpy(float)
            drawn = own[["low", "high"] * (value == "share")].assign(value=own[value])
            places = places + 0.05 * len(axes.lines)
            handles[group] = charts.draw_points(axes, places, Line(group, drawn), look_of[group])
        axes.set_title(charts.wrapped(sense, width - 36) if is_sorted else "")
        charts.period_axis(axes, periods, width - 36)
        charts.value_axis(axes, SHARE if value == "share" else PER_MILLION)
    figure.suptitle(title, fontsize=9.5)
    charts.add_legend(figure, [*handles.values()], [*map(str, handles)], "outside lower center")
    return figure


@styled
def accuracy_by_labels(table: pd.DataFrame) -> Figure:
    """A panel per model and a line per benchmark, from rows of `labels` and `accuracy`."""
    models = table.groupby("model", sort=False)
    look_of = dict(zip(table["benchmark"].unique(), looks(), strict=False))
    figure, grid = panels(len(models), size=(3.2, 2.6), sharey=True)
    for axes, (model, lines) in zip(grid, models, strict=True):
        for benchmark, line in lines.groupby("benchmark", sort=False):
            axes.plot(line["labels"], line["accuracy"], ms=4, label=benchmark, **look_of[benchmark])
        axes.set(
            title=label(model), xlabel="labels for each sense", xticks=lines["labels"].unique()
        )
        axes.grid(axis="y", alpha=0.3)
    grid[0].set_ylabel("balanced accuracy")
    shared_legend(figure, 6)
    return figure


@styled
def verdicts_against_gold(table: pd.DataFrame) -> Figure:
    """Each word's shift, in a row for the stable words and one for the changed ones."""
    table = table.dropna(subset="shift")
    table = table.assign(row=table["changed"] + np.resize([-0.15, 0, 0.15], len(table)))
    figure, (axes,) = panels(1, size=(6, 1.7))
    for verdict, line in table.groupby("verdict"):
        colour, marker = (PALETTE[5], "D") if verdict == CHANGED else (PALETTE[0], "o")
        axes.plot(line["shift"], line["row"], marker, color=colour, label=f"verdict: {verdict}")
    axes.set_yticks([0, 1], ["stable by gold", "changed by gold"])
    axes.set(xlabel="shift", ylim=(-0.5, 1.5))
    shared_legend(figure)
    return figure
