"""Figures of a word's senses through time, and of how well they can be trusted."""

import math
from collections.abc import Iterator
from itertools import cycle, product

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from lscnb.discovery.induction import OTHER
from lscnb.discovery.word_table import CHANGED
from lscnb.measures.proportions import smoothed, wilson
from lscnb.plots.style import (
    GREY,
    MARKERS,
    PALETTE,
    label,
    panels,
    sense_colour,
    shared_legend,
    styled,
)

PRINT_WIDTH = 6.3  # inches: the text of an A4 or letter page
MOST_TICKS = 8
MOST_POINTS = 15  # periods; more are drawn as a curve
LEGEND_WIDTH = 95  # characters
_LINES = ["-", "--", "-.", ":"]


def _looks() -> Iterator[dict]:
    """Marker and line differ as well as colour, so that a figure can be printed in grey."""
    return cycle(
        {"color": colour, "marker": marker, "ls": line}
        for colour, marker, line in zip(PALETTE, MARKERS, cycle(_LINES), strict=False)
    )


def _period_axis(axes: Axes, periods: list[str], room: int) -> None:
    step = math.ceil(len(periods) / MOST_TICKS)
    names = periods[::step]
    is_tight = sum(len(name) + 2 for name in names) > room
    slant: dict = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"} if is_tight else {}
    axes.set_xticks(range(0, len(periods), step), names, fontsize=8, **slant)
    axes.set(xlabel="period", xlim=(-0.5, len(periods) - 0.5))


def _curve(axes: Axes, places: np.ndarray, line: pd.DataFrame, name: str, look: dict) -> None:
    """With many short periods a single usage would make 100%, so the shares are smoothed."""
    weights = line["worth" if "worth" in line else "usages"].to_numpy(float).clip(min=1e-6)
    shares, worth = smoothed(line["share"].to_numpy(), weights, places)
    axes.fill_between(
        places, *wilson(shares.clip(0, 1), worth), color=look["color"], alpha=0.15, lw=0
    )
    axes.plot(places, shares, lw=1.4, label=name, color=look["color"], ls=look["ls"])


def _points(axes: Axes, places: np.ndarray, line: pd.DataFrame, name: str, look: dict) -> None:
    axes.vlines(places, line["low"], line["high"], color=look["color"], lw=0.8, alpha=0.6)
    axes.plot(places, line["share"], ms=4.5, lw=1.4, label=name, clip_on=False, **look)


def _share_axis(axes: Axes) -> None:
    axes.set(ylabel="share of usages", ylim=(0, 1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))


@styled
def sense_timeline(
    shares: pd.DataFrame, frequency: pd.Series | None = None, title: str = ""
) -> Figure:
    """One word's shares of senses by period, with their intervals, at print size.

    `frequency`, by period and named for its unit, adds a panel.
    """
    periods = [
        str(p) for p in (shares["period"].unique() if frequency is None else frequency.index)
    ]
    figure = Figure(figsize=(PRINT_WIDTH, 3.3), layout="constrained")
    widths = [1] if frequency is None else [2.2, 1]
    axes, *beside = figure.subplots(1, len(widths), width_ratios=widths, squeeze=False)[0]
    shares = shares[shares.groupby("sense", observed=True)["share"].transform("max") > 0]
    senses, looks = shares.groupby(shares["sense"].astype(str)), _looks()
    draw = _curve if len(periods) > MOST_POINTS else _points
    for number, (sense, line) in enumerate(senses):
        look = next(looks)
        if "name" in line or sense == OTHER:  # the sense is an id, which fixes the colour
            look = look | {"color": sense_colour(sense)}
        aside = 0.05 * (number - (len(senses) - 1) / 2)  # so that no interval hides another
        places = np.array([periods.index(str(period)) for period in line["period"]]) + aside
        name = f"sense {sense}" if sense.isdigit() else sense.replace("_", " ")
        draw(axes, places, line, line["name"].iloc[0] if "name" in line else name, look)
    _share_axis(axes)
    axes.set_title(title, loc="left")
    _period_axis(axes, periods, 85 if frequency is None else 56)
    if frequency is not None:
        beside[0].bar(range(len(periods)), frequency, color=GREY)
        beside[0].set_ylabel(str(frequency.name))
        _period_axis(beside[0], periods, 24)
    longest = max(map(len, axes.get_legend_handles_labels()[1]), default=1)
    shared_legend(figure, max(1, LEGEND_WIDTH // (longest + 8)), "lower")
    return figure


@styled
def frequency_curve(years: pd.DataFrame, title: str = "") -> Figure:
    """From what `Occurrences.by_year` returns: a point a year, and a smoothed curve and band."""
    figure = Figure(figsize=(PRINT_WIDTH, 2.6), layout="constrained")
    axes = figure.subplots()
    axes.plot(years["year"], years["per million"], ".", ms=3.5, color=GREY, clip_on=False)
    axes.fill_between(
        years["year"], years["low"], years["high"], color=PALETTE[0], alpha=0.15, lw=0
    )
    axes.plot(years["year"], years["smoothed"], color=PALETTE[0])
    axes.set(xlabel="year", ylabel="per million words", ylim=(0, None))
    axes.set_title(title, loc="left")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    return figure


@styled
def group_curves(table: pd.DataFrame, title: str = "") -> Figure:
    """Draw `Word.shares_in_groups`: a row of panels for each sense, and a line for each group."""
    periods = [str(period) for period in table["period"].sort_values().unique()]
    is_sorted = (table["sense"] != OTHER).any()
    senses = table[(table["sense"] != OTHER) | (not is_sorted)].groupby("sense")
    values = ["share"] * int(is_sorted) + ["per million"] * ("per million" in table)
    size = (PRINT_WIDTH - 0.5) / max(1, len(values)), 2.1
    figure, grid = panels(len(senses) * len(values), len(values), size)
    for axes, ((sense, rows), value) in zip(grid, product(senses, values), strict=True):
        for (group, line), look in zip(rows.groupby("group", sort=False), _looks(), strict=False):
            places = line["period"].astype(str).map(periods.index).to_numpy()
            if value == "share":
                _points(axes, places + 0.05 * len(axes.lines), line, group, look)
            else:
                axes.plot(places, line[value], ms=4.5, label=group, clip_on=False, **look)
        axes.set(title=sense if is_sorted else "", ylabel="per million words", ylim=(0, None))
        _period_axis(axes, periods, 85 // len(values) - 10)
        if value == "share":
            _share_axis(axes)
    figure.suptitle(title, fontsize=9.5)
    shared_legend(figure, 4, "lower")
    return figure


@styled
def accuracy_by_labels(table: pd.DataFrame) -> Figure:
    """A panel per model and a line per benchmark, from rows of `labels` and `accuracy`."""
    models = table.groupby("model", sort=False)
    look_of = dict(zip(table["benchmark"].unique(), _looks(), strict=False))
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
