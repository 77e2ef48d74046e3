"""Figures of a word's senses through time, and of how well they can be trusted."""

import math
from collections.abc import Iterator
from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from lscnb.discovery.induction import OTHER
from lscnb.discovery.verdicts import CHANGED
from lscnb.plots.style import GREY, MARKERS, PALETTE, label, panels, shared_legend, styled

PRINT_WIDTH = 6.3  # inches: the text of an A4 or letter page
MOST_TICKS = 8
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


def _sense_label(sense: str, company: str) -> str:
    if not sense.isdigit():
        return sense.replace("_", " ")
    return f"{sense}: {', '.join(company.split(', ')[:2])}" if company else f"sense {sense}"


@styled
def sense_timeline(shares: pd.DataFrame, frequency: pd.Series | None = None) -> Figure:
    """One word's shares of senses by period, with their intervals, at print size.

    `frequency`, by period and named for its unit, adds a panel.

    Examples
    --------
    >>> shares = lscnb.discovery.sense_shares(graph.usages)
    >>> sense_timeline(shares).savefig("senses.svg")
    """
    periods = [
        str(p) for p in (shares["period"].unique() if frequency is None else frequency.index)
    ]
    figure = Figure(figsize=(PRINT_WIDTH, 2.9), layout="constrained")
    widths = [1] if frequency is None else [2.2, 1]
    axes, *beside = figure.subplots(1, len(widths), width_ratios=widths, squeeze=False)[0]
    senses, looks = shares.groupby(shares["sense"].astype(str)), _looks()
    for number, (sense, own) in enumerate(senses):
        look = {"color": GREY, "marker": "x", "ls": ":"} if sense == OTHER else next(looks)
        aside = 0.05 * (number - (len(senses) - 1) / 2)  # so that no interval hides another
        places = np.array([periods.index(str(period)) for period in own["period"]]) + aside
        axes.vlines(places, own["low"], own["high"], color=look["color"], lw=0.8, alpha=0.6)
        name = _sense_label(sense, own["company"].iloc[0] if "company" in own else "")
        axes.plot(places, own["share"], ms=4.5, lw=1.4, label=name, clip_on=False, **look)
    axes.set(ylabel="share of usages", ylim=(0, 1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    _period_axis(axes, periods, 85 if frequency is None else 56)
    if frequency is not None:
        beside[0].bar(range(len(periods)), frequency, color=GREY)
        beside[0].set_ylabel(str(frequency.name))
        _period_axis(beside[0], periods, 24)
    longest = max(map(len, axes.get_legend_handles_labels()[1]), default=0)
    shared_legend(figure, 6 if longest < 8 else 3)
    return figure


@styled
def accuracy_by_labels(table: pd.DataFrame) -> Figure:
    """A panel per model and a line per benchmark, from rows of `labels` and `accuracy`.

    Examples
    --------
    >>> table = pd.DataFrame({"labels": [1, 3], "accuracy": [0.7, 0.8]})
    >>> accuracy_by_labels(table.assign(model="bert", benchmark="en")).axes[0].get_title()
    'BERT'
    """
    models = table.groupby("model", sort=False)
    look_of = dict(zip(table["benchmark"].unique(), _looks(), strict=False))
    figure, grid = panels(len(models), size=(3.2, 2.6), sharey=True)
    for axes, (model, lines) in zip(grid, models, strict=True):
        for benchmark, own in lines.groupby("benchmark", sort=False):
            axes.plot(own["labels"], own["accuracy"], ms=4, label=benchmark, **look_of[benchmark])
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
    for verdict, own in table.groupby("verdict"):
        colour, marker = (PALETTE[5], "D") if verdict == CHANGED else (PALETTE[0], "o")
        axes.plot(own["shift"], own["row"], marker, color=colour, label=f"verdict: {verdict}")
    axes.set_yticks([0, 1], ["stable by gold", "changed by gold"])
    axes.set(xlabel="shift", ylim=(-0.5, 1.5))
    shared_legend(figure)
    return figure
